#include <llvm/IR/ValueSymbolTable.h>

#include "compiler/calls/dispatch_pointers.h"
#include "compiler/calls/flatten_recursion.h"
#include "compiler/calls/private_addresses.h"
#include "compiler/memory/origins.h"
#include "compiler/passes/inline_calls.h"
#include "ir_fixture.h"

namespace vulcu::compiler {
namespace {

// What the passes leave to devicelib and the runtime, so that the host can run their output.
std::string forTheHost(std::string text) {
  for (const auto& [from, to] : std::initializer_list<std::pair<std::string, std::string>>{
           {"ptx_kernel ", ""},
           {"declare void @__vulcu_fail(i32)", "define void @__vulcu_fail(i32) { unreachable }\n;"},
           {"declare i32 @vulcu.built_in(i32)", "define i32 @vulcu.built_in(i32) { ret i32 4096 }\n;"},
           {"declare ptr @vulcu.stack_base()",
            "@stack = global [4096 x i8] zeroinitializer, align 16\n"
            "define ptr @vulcu.stack_base() { ret ptr @stack }\n;"}}) {
    if (const size_t at = text.find(from); at != std::string::npos) text.replace(at, from.size(), to);
  }
  return text;
}

TEST(DispatchPointers, SwitchesOverTheFunctionsOfTheCallsType) {
  const std::string source = R"(
    @table = constant [3 x ptr] [ptr @twice, ptr @negate, ptr @other]
    define i32 @twice(i32 %x) { %y = shl i32 %x, 1  ret i32 %y }
    define i32 @negate(i32 %x) { %y = sub i32 0, %x  ret i32 %y }
    define i32 @neverTaken(i32 %x) { ret i32 %x }
    define void @other() { ret void }
    define void @f(ptr %p) {
      %x = load i32, ptr %p
      %which = and i32 %x, 1
      %slot = getelementptr ptr, ptr @table, i32 %which
      %callee = load ptr, ptr %slot
      %y = call i32 %callee(i32 %x)
      store i32 %y, ptr %p
      ret void
    })";
  const Ir ir(source);
  EXPECT_TRUE(dispatchPointers(ir.module()));
  EXPECT_EQ(ir.count("call i32 @"), 2);
  EXPECT_EQ(ir.count("@__vulcu_fail(i32 718)"), 1);
  expectSameBehaviour(source, forTheHost(ir.text()));
}

TEST(FlattenRecursion, KeepsValuesAndArraysOfEachCall) {
  const std::string source = R"(
    define i64 @walk(i32 %depth, ptr byval(i64) %seed) {
      %own = alloca i64
      %value = load i64, ptr %seed
      %done = icmp eq i32 %depth, 0
      br i1 %done, label %leaf, label %inner
    leaf:
      store i64 0, ptr %seed
      ret i64 %value
    inner:
      %mixed = mul i64 %value, 31
      store i64 %mixed, ptr %own
      %less = sub i32 %depth, 1
      %left = call i64 @walk(i32 %less, ptr byval(i64) %own)
      %right = call i64 @step(i32 %less, ptr %own, i64 %left)
      %kept = load i64, ptr %own
      %a = xor i64 %left, %value
      %b = add i64 %right, %kept
      %c = mul i64 %a, %b
      ret i64 %c
    }
    define i64 @step(i32 %depth, ptr %outer, i64 %change) {
      %inner = call i64 @walk(i32 %depth, ptr byval(i64) %outer)
      %sum = add i64 %inner, %change
      store i64 %sum, ptr %outer
      ret i64 %inner
    }
    define ptx_kernel void @f(ptr %p) {
      %x = load i32, ptr %p
      %depth = urem i32 %x, 5
      %y = call i64 @walk(i32 %depth, ptr byval(i64) %p)
      store i64 %y, ptr %p
      ret void
    })";
  const Ir ir(source);
  EXPECT_TRUE(flattenRecursion(ir.module()));
  inlineCalls(ir.module());
  EXPECT_EQ(ir.count("call i64 @"), 0);
  expectSameBehaviour(forTheHost(source), forTheHost(ir.text()));
}

TEST(FlattenRecursion, AlignsArraysMoreThanFramesWhereTheyAskForIt) {
  const std::string source = R"(
    define i64 @walk(i32 %depth, i64 %seed) {
           %own = alloca [8 x i64], align 64
           %last = getelementptr i64, ptr %own, i64 7
           store i64 %seed, ptr %last
           %number = ptrtoint ptr %own to i64
           %excess = and i64 %number, 63
           %done = icmp eq i32 %depth, 0
           br i1 %done, label %leaf, label %inner
    leaf:  ret i64 %excess
    inner: %less = sub i32 %depth, 1
           %left = call i64 @walk(i32 %less, i64 1)
           %right = call i64 @walk(i32 %less, i64 2)
           %kept = load i64, ptr %last
           %below = add i64 %left, %right
           %here = add i64 %excess, %kept
           %sum = add i64 %below, %here
           ret i64 %sum }
    define ptx_kernel void @f(ptr %p) {
      %x = load i32, ptr %p
      %depth = urem i32 %x, 5
      %y = call i64 @walk(i32 %depth, i64 3)
      store i64 %y, ptr %p
      ret void })";
  const Ir ir(source);
  EXPECT_TRUE(flattenRecursion(ir.module()));
  inlineCalls(ir.module());
  expectSameBehaviour(forTheHost(source), forTheHost(ir.text()));
}

TEST(FlattenRecursion, InlinesTheOutermostLevelOfAFunctionWithOneCall) {
  const std::string source = R"(
    define i32 @walk(i32 %depth, ptr %outer) {
           %own = alloca i32
           %value = load i32, ptr %outer
           %done = icmp eq i32 %depth, 0
           br i1 %done, label %leaf, label %inner
    leaf:  ret i32 %value
    inner: %mixed = mul i32 %value, 31
           store i32 %mixed, ptr %own
           %less = sub i32 %depth, 1
           %below = call i32 @walk(i32 %less, ptr %own)
           %kept = load i32, ptr %own
           store i32 %below, ptr %outer
           %sum = add i32 %below, %kept
           ret i32 %sum }
    define ptx_kernel void @f(ptr %p) {
      %x = load i32, ptr %p
      %depth = urem i32 %x, 5
      %y = call i32 @walk(i32 %depth, ptr %p)
      store i32 %y, ptr %p
      ret void })";
  const Ir ir(source);
  EXPECT_TRUE(flattenRecursion(ir.module()));
  EXPECT_EQ(ir.count("mul i32"), 1);
  inlineCalls(ir.module());
  expectSameBehaviour(forTheHost(source), forTheHost(ir.text()));
}

TEST(PrivateAddresses, AreNotedUnlessOneCanReachMemory) {
  for (const auto& [use, noted] : std::initializer_list<std::pair<std::string, bool>>{
           {"store i32 1, ptr %next", true},
           {"store ptr %p, ptr %next", true},
           {"%same = icmp eq ptr %next, %p", true},
           {"call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %next, i64 4, i1 false)", true},
           {"store ptr %next, ptr %p", false},
           {"store ptr %own, ptr %outer", false},
           {"store ptr %copy, ptr %p", false},
           {"%old = atomicrmw xchg ptr %p, ptr %next monotonic", false},
           {"%number = ptrtoint ptr %next to i64", false},
           {"%pair = insertvalue {ptr, ptr} poison, ptr %next, 0", false},
           {"%back = call ptr @identity(ptr %next)", false},
           {"call void @unknown(ptr %next)", false}}) {
    const Ir ir(fill(R"(
      declare void @unknown(ptr)
      define ptr @identity(ptr %x) { ret ptr %x }
      define void @walk(ptr %p, ptr %outer, ptr byval(i32) %copy) {
        %own = alloca [2 x i32]
        %next = getelementptr i32, ptr %outer, i64 1
        $use
        call void @walk(ptr %p, ptr %own, ptr byval(i32) %p)
        ret void }
      define ptx_kernel void @f(ptr %p) {
        call void @walk(ptr %p, ptr %p, ptr byval(i32) %p)
        ret void })",
                     {{"use", use}}));
    notePrivateAddresses(ir.function());
    EXPECT_EQ(onlyFramesHoldPrivateAddresses(ir.function()), noted) << use;
  }
}

TEST(PrivateAddresses, ComeOnlyFromFramesOnceNoted) {
  const Ir ir(R"(
    @root = global ptr null
    declare ptr @vulcu.stack_base()
    define ptx_kernel void @f() {
      %own = alloca i32
      %frame = call ptr @vulcu.stack_base()
      %head = load ptr, ptr @root
      %second = load ptr, ptr %head
      %kept = load ptr, ptr %frame
      %beyond = load ptr, ptr %kept
      %either = select i1 poison, ptr %second, ptr %kept
      ret void })");
  const auto named = [&](const char* name) { return ir.function().getValueSymbolTable()->lookup(name); };
  const auto mayBePrivate = [&](const char* name) {
    return !Origins(ir.function()).of(named(name)).arrays.empty();
  };
  llvm::IRBuilder<> b(llvm::cast<llvm::Instruction>(named("head")));
  llvm::StoreInst* spill = b.CreateStore(named("own"), named("frame"));
  EXPECT_TRUE(mayBePrivate("second"));
  spill->eraseFromParent();
  notePrivateAddresses(ir.function());
  b.CreateStore(named("own"), named("frame"));
  EXPECT_FALSE(mayBePrivate("second"));
  for (const char* name : {"kept", "beyond", "either"}) EXPECT_TRUE(mayBePrivate(name)) << name;
}

}  // namespace
}  // namespace vulcu::compiler
