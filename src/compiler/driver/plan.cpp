#include "compiler/driver/plan.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "compiler/driver/commands.h"
#include "compiler/driver/dependencies.h"
#include "compiler/driver/host_flags.h"

namespace vulcu::driver {
namespace {

namespace fs = std::filesystem;

// To a compiler, a word that starts with @ is a file of more arguments.
std::string asOperand(const std::string& path) { return path.starts_with('@') ? "./" + path : path; }

bool hasOutputForEachSource(Phase phase) { return phase >= Phase::kCompile; }

class Planner {
 public:
  Planner(const Options& options, const Toolchain& toolchain, const std::string& temporaryDirectory)
      : options_(options), toolchain_(toolchain), temporaryDirectory_(temporaryDirectory) {}

  Result<Plan> plan() {
    VULCU_TRY(check());
    if (std::ranges::count(options_.inputs, Language::kCuda, &Input::language) != 0) {
      plan_.warnings = translateHostFlags(options_.hostFlags).warnings;
    }
    Words objects;
    for (const Input& input : options_.inputs) {
      if (isSource(input)) {
        objects.push_back(addSource(input));
      } else if (hasOutputForEachSource(options_.phase)) {
        plan_.warnings.push_back("'" + input.path + "' is not used, since nothing is linked");
      } else {
        objects.push_back(asOperand(input.path));
      }
    }
    if (!hasOutputForEachSource(options_.phase)) addLastStep(objects);
    VULCU_TRY(checkOutputsDiffer());
    return std::move(plan_);
  }

 private:
  Status check() const {
    if (options_.inputs.empty()) return Error{"no input files; see vulcc --help"};
    const auto sources = std::ranges::count_if(options_.inputs, isSource);
    if (hasOutputForEachSource(options_.phase) && sources == 0) return Error{"no source files to compile"};
    if (hasOutputForEachSource(options_.phase) && sources > 1 && !options_.output.empty()) {
      return Error{"-o names one file, but each of the " + std::to_string(sources) +
                   " sources makes its own"};
    }
    if (writesRules() && sources > 1 && !options_.dependencies.file.empty()) {
      return Error{"-MF names one file, but each of the " + std::to_string(sources) +
                   " sources makes its own"};
    }
    for (const Input& input : options_.inputs) {
      if (options_.phase == Phase::kDeviceModule && input.language != Language::kCuda) {
        return Error{"-fatbin needs CUDA sources, and '" + input.path + "' is not one"};
      }
    }
    return {};
  }

  Status checkOutputsDiffer() const {
    std::set<fs::path> outputs;
    for (const Step& step : plan_.steps) {
      const bool isFile = !step.output.empty() && step.output != "/dev/null";
      if (isFile && !outputs.insert(fs::path(step.output).lexically_normal()).second) {
        return Error{"two outputs would both be named '" + step.output + "'"};
      }
    }
    return {};
  }

  bool writesRules() const {
    return options_.phase == Phase::kDependencies || options_.dependencies.withCompile;
  }

  std::string inOutputDirectory(const std::string& name) const {
    return asOperand(fs::path(options_.outputDirectory) / name);
  }

  std::string outputOr(const std::string& name) const {
    return options_.output.empty() ? inOutputDirectory(name) : asOperand(options_.output);
  }

  std::string textOutput() const { return options_.output == "-" ? "" : asOperand(options_.output); }

  // The start of the names of a source's intermediate files. Sources in several folders may share a name.
  std::string newPrefix(const std::string& stem) {
    std::string name = stem;
    for (int copy = 2; !prefixes_.insert(name).second; ++copy) name = stem + "-" + std::to_string(copy);
    return fs::path(options_.keep ? fs::path(".") / options_.keepDirectory : fs::path(temporaryDirectory_)) /
           name;
  }

  void run(Words command, const Words& arguments, const std::string& output) {
    append(command, arguments);
    if (!output.empty()) append(command, {"-o", output});
    plan_.steps.push_back({RunTool{std::move(command)}, output});
  }

  // One run of a compiler over a source, which also notes the files that it reads.
  void compile(Words command, const Words& mode, const Input& source, const std::string& output) {
    if (writesRules()) {
      ruleFiles_.push_back(temporaryDirectory_ + "/" + std::to_string(plan_.steps.size()) + ".d");
      const std::string headers = options_.dependencies.systemHeaders ? "-M" : "-MM";
      append(command, {options_.phase == Phase::kDependencies ? headers : headers + "D", "-MF",
                       ruleFiles_.back(), "-MT", std::string(kPlaceholderTarget)});
    }
    append(command, mode);
    run(std::move(command), {asOperand(source.path)}, output);
  }

  // Two objects of one program may have the same device code, and each must keep its own static variables.
  std::string saltOf(const std::string& prefix) const {
    Words words = hostPassCommand(options_, toolchain_);
    append(words, {options_.output, options_.outputDirectory, fs::path(prefix).filename()});
    return std::to_string(std::hash<std::string>()(quoteWords(words)));
  }

  void compileDeviceCode(const Input& source, const std::string& prefix, const std::string& module) {
    compile(devicePassCommand(options_, toolchain_), {"-emit-llvm", "-c"}, source, prefix + ".bc");
    Words backend = backendCommand(options_, toolchain_);
    if (options_.keep) backend.push_back("--keep=" + prefix);
    if (options_.relocatable) backend.push_back("--relocatable=" + saltOf(prefix));
    run(std::move(backend), {prefix + ".bc"}, module);
  }

  void compileObject(const Input& source, const std::string& prefix, const std::string& object) {
    if (source.language != Language::kCuda) {
      compile(hostCompilerCommand(options_, toolchain_, source.language), {"-c"}, source, object);
      return;
    }
    const std::string module = prefix + ".fatbin";
    compileDeviceCode(source, prefix, module);
    compile(hostPassCommand(options_, toolchain_),
            {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", module, "-c"}, source, object);
  }

  void preprocess(const Input& source, const Words& mode, const std::string& output) {
    compile(source.language == Language::kCuda ? devicePassCommand(options_, toolchain_)
                                               : hostCompilerCommand(options_, toolchain_, source.language),
            mode, source, output);
  }

  void writeRule(const std::string& product, const std::string& defaultFile) {
    const DependencyOptions& dependencies = options_.dependencies;
    std::string target = dependencies.targets.empty() ? escapeForMake(product) : "";
    for (const std::string& name : dependencies.targets) target += (target.empty() ? "" : " ") + name;
    const std::string& file = dependencies.file.empty() ? defaultFile : dependencies.file;
    plan_.steps.push_back(
        {WriteRule{target, ruleFiles_, dependencies.phonyTargets}, file == "-" ? "" : file});
  }

  // Returns what the source is made into.
  std::string addSource(const Input& source) {
    const std::string stem = fs::path(source.path).stem();
    const std::string prefix = newPrefix(stem);
    std::string product = inOutputDirectory(stem + ".o");
    ruleFiles_.clear();
    switch (options_.phase) {
      case Phase::kDependencies:
        preprocess(source, {}, "");
        if (source.language == Language::kCuda)
          compile(hostPassCommand(options_, toolchain_), {}, source, "");
        writeRule(product, textOutput());
        return product;
      case Phase::kPreprocess:
        preprocess(source, {"-E"}, textOutput());
        break;
      case Phase::kDeviceModule:
        product = outputOr(stem + ".fatbin");
        compileDeviceCode(source, prefix, product);
        break;
      case Phase::kCompile:
        product = outputOr(stem + ".o");
        compileObject(source, prefix, product);
        break;
      default:
        compileObject(source, prefix, prefix + ".o");
        if (writesRules()) {
          const bool isAlone =
              std::ranges::count_if(options_.inputs, isSource) == 1 && !options_.output.empty();
          writeRule(lastOutput(), fs::path(isAlone ? lastOutput() : product).replace_extension(".d"));
        }
        return prefix + ".o";
    }
    if (writesRules()) writeRule(product, fs::path(product).replace_extension(".d"));
    return product;
  }

  std::string lastOutput() const {
    if (options_.phase == Phase::kArchive) return outputOr("a.a");
    return outputOr(options_.phase == Phase::kDeviceLink ? "a_dlink.o" : "a.out");
  }

  bool mayHaveRelocatableCode() const {
    return options_.relocatable || !std::ranges::all_of(options_.inputs, isSource) ||
           !options_.libraries.empty() || !forwardedLinkInputs(options_).empty();
  }

  // Returns the object, which has no code if each file's own will do.
  std::string linkDeviceCode(const Words& objects, const std::optional<std::string>& output) {
    const std::string prefix = newPrefix(fs::path(lastOutput()).stem().string() + "_dlink");
    run(deviceLinkCommand(options_, toolchain_, objects), options_.keep ? Words{"--keep=" + prefix} : Words{},
        prefix + ".s");
    run({toolchain_.hostCompiler}, {"-c", prefix + ".s"}, output.value_or(prefix + ".o"));
    return plan_.steps.back().output;
  }

  void addLastStep(Words objects) {
    const std::string output = lastOutput();
    if (options_.phase == Phase::kArchive) {
      // q, since r would keep only one of two objects with the same name.
      Words command = {options_.archiver, "qcs"};
      for (const Words& words : {options_.archiverFlags, Words{output}, objects}) append(command, words);
      plan_.steps.push_back({RunTool{.command = std::move(command), .updatesOutput = true}, output});
    } else if (options_.phase == Phase::kDeviceLink) {
      linkDeviceCode(objects, output);
    } else {
      // First, so that no archive is searched for what it defines.
      if (options_.deviceLink && mayHaveRelocatableCode())
        objects.insert(objects.begin(), linkDeviceCode(objects, std::nullopt));
      run(linkCommand(options_, toolchain_, objects), {}, output);
    }
    if (options_.phase == Phase::kRun) {
      plan_.program = {fs::path(".") / output};
      append(plan_.program, options_.runArguments);
    }
  }

  const Options& options_;
  const Toolchain& toolchain_;
  const std::string& temporaryDirectory_;
  Plan plan_;
  std::set<std::string> prefixes_;
  Words ruleFiles_;  // of the current source
};

}  // namespace

Result<Plan> makePlan(const Options& options, const Toolchain& toolchain,
                      const std::string& temporaryDirectory) {
  return Planner(options, toolchain, temporaryDirectory).plan();
}

}  // namespace vulcu::driver
