// Makes clang read CUDA as nvcc does, where no flag can. This file only connects clang's hooks.
#include <clang/AST/ASTMutationListener.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/SemaConsumer.h>

#include "compiler/frontend/asm_dialect.h"
#include "compiler/frontend/execution_spaces.h"
#include "compiler/frontend/fold_logarithms.h"
#include "compiler/frontend/host_module.h"
#include "compiler/frontend/lambdas.h"
#include "compiler/frontend/leniency.h"
#include "compiler/frontend/tokens.h"
#include "compiler/frontend/variables.h"

namespace vulcu::frontend {
namespace {

using namespace clang;

constexpr const char* kHookName = "vulcu_declaration";

// One pass over one file.
class Hooks {
 public:
  explicit Hooks(Sema& sema) : sema_(sema), tokens_(sema.PP), leniency_(sema) {
    // As if by `#pragma clang attribute`, which is the one hook between the making of a declaration and its
    // comparison with earlier ones.
    IdentifierInfo* name = sema.PP.getIdentifierInfo(kHookName);
    ParsedAttr* hook =
        attributes_.create(name, {}, AttributeScopeInfo(), nullptr, 0, ParsedAttr::Form::GNU());
    const Sema::PragmaAttributeEntry entry{
        {}, hook, {attr::SubjectMatchRule_function, attr::SubjectMatchRule_variable_is_global}, true};
    sema.PragmaAttributeStack.push_back({{}, name, {entry}});
    sema.PP.setTokenWatcher([this](const Token& token) { onToken(const_cast<Token&>(token)); });
  }

  void onDeclaration(Decl& declaration) {
    if (auto* function = dyn_cast<FunctionDecl>(&declaration)) {
      reconcileExecutionSpaces(sema_, *function);
      compileOnlyIfUsed(sema_, *function);
      leniency_.noteFunction(*function);
    } else {
      keepForHost(cast<VarDecl>(declaration));
    }
  }

  void onLambda(CXXRecordDecl& closure) {
    lambdaNumbers_.assign(closure);
    describeExtendedLambda(sema_, closure);
  }

  void onShared(VarDecl& variable) { shared_.declare(sema_, variable); }
  void onParsed() { shared_.settle(sema_); }

 private:
  void onToken(Token& token) {
    if (tokens_.isLookingAhead()) return;
    tokens_.rewrite(token);
    if (sema_.getLangOpts().CUDAIsDevice) assembly_.rewrite(token);
    leniency_.noteToken(token);
    if (token.is(tok::eof) && sema_.PP.getCurrentFileLexer() == nullptr) {
      llvm::erase_if(sema_.PragmaAttributeStack, [](const Sema::PragmaAttributeGroup& group) {
        return group.Namespace != nullptr && group.Namespace->getName() == kHookName;
      });
    }
  }

  Sema& sema_;
  AttributeFactory factory_;
  AttributePool attributes_{factory_};
  TokenRewriter tokens_;
  AsmDialect assembly_{sema_.PP};
  Leniency leniency_;
  SharedVariables shared_;
  LambdaNumbers lambdaNumbers_;
};

// For the attributes, which clang makes once for the process.
Hooks* hooks = nullptr;

class Consumer : public SemaConsumer, public ASTMutationListener {
 public:
  void InitializeSema(Sema& sema) override { hooks = &hooks_.emplace(sema); }
  ASTMutationListener* GetASTMutationListener() override { return this; }

  bool HandleTopLevelDecl(DeclGroupRef /*declarations*/) override {
    hooks_->onParsed();
    return true;
  }

  // For the instances of variable templates too.
  void HandleCXXStaticMemberVarInstantiation(VarDecl* variable) override { keepForHost(*variable); }

  void CompletedTagDefinition(const TagDecl* tag) override {
    const auto* record = dyn_cast<CXXRecordDecl>(tag);
    if (record != nullptr && record->isLambda()) hooks_->onLambda(const_cast<CXXRecordDecl&>(*record));
  }

  void AddedStaticLocalNumbers(const Decl* variable, unsigned /*number*/) override {
    SharedVariables::instantiate(const_cast<VarDecl&>(cast<VarDecl>(*variable)));
  }

 private:
  std::optional<Hooks> hooks_;
};

class Action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }
  bool ParseArgs(const CompilerInstance& compiler, const std::vector<std::string>& /*arguments*/) override {
    return compiler.getLangOpts().CUDA;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef /*file*/) override {
    if (compiler.getLangOpts().CUDAIsDevice) {
      allowLongDouble(compiler.getTarget());
    } else {
      compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(addHostModulePass);
      compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(addLogarithmFolding);
    }
    return std::make_unique<Consumer>();
  }
};

struct DeclarationHook : ParsedAttrInfo {
  static constexpr Spelling kSpelling{ParsedAttr::AS_GNU, kHookName};
  DeclarationHook() { Spellings = kSpelling; }

  AttrHandling handleDeclAttribute(Sema& /*sema*/, Decl* declaration,
                                   const ParsedAttr& /*self*/) const override {
    if (isa<FunctionDecl, VarDecl>(declaration)) hooks->onDeclaration(*declaration);
    return AttributeApplied;
  }
};

// __shared__, without the limits of clang's own attribute.
struct SharedAttribute : ParsedAttrInfo {
  static constexpr Spelling kSpelling{ParsedAttr::AS_GNU, "vulcu_shared"};
  SharedAttribute() { Spellings = kSpelling; }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration, const ParsedAttr& self) const override {
    if (auto* variable = dyn_cast<VarDecl>(declaration)) {
      hooks->onShared(*variable);
    } else {
      sema.Diag(self.getLoc(), diag::warn_attribute_ignored) << "'__shared__'";
    }
    return AttributeApplied;
  }
};

// passes/specialize_arguments.h takes it from here.
struct SpecializedAttribute : ParsedAttrInfo {
  static constexpr Spelling kSpelling{ParsedAttr::AS_CXX11, "vulcu::specialized"};
  SpecializedAttribute() { Spellings = kSpelling; }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration, const ParsedAttr& self) const override {
    if (!isa<ParmVarDecl>(declaration)) {
      sema.Diag(self.getLoc(), sema.Diags.getCustomDiagID(DiagnosticsEngine::Error,
                                                          "only a kernel's parameter can be specialized"));
    } else if (sema.getLangOpts().CUDAIsDevice) {
      declaration->addAttr(
          AnnotateAttr::Create(sema.Context, "vulcu.specialized", nullptr, 0, self.getRange()));
    }
    return AttributeApplied;
  }
};

const FrontendPluginRegistry::Add<Action> action("vulcu", "CUDA as nvcc reads it");
const ParsedAttrInfoRegistry::Add<DeclarationHook> declarationHook(kHookName, "");
const ParsedAttrInfoRegistry::Add<SharedAttribute> sharedAttribute("vulcu_shared", "");
const ParsedAttrInfoRegistry::Add<SpecializedAttribute> specializedAttribute("vulcu_specialized", "");

}  // namespace
}  // namespace vulcu::frontend
