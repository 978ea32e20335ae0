#include "compiler/footprint/find_footprint.h"

#include <llvm/Analysis/ConstantFolding.h>

#include <random>

#include "base/text.h"
#include "compiler/passes/kernel_arguments.h"
#include "ir_fixture.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

constexpr int64_t kBase = int64_t{1} << 40;
constexpr uint32_t kThreads = 8, kBlocks = 3;

struct Arguments {
  int64_t p = kBase;
  int32_t n = 20, m = 5;
};

// `body` has the arguments, the thread's number in its grid as %i, and the count of those as %all.
Ir kernelWith(const std::string& body) {
  return Ir(R"(@table = constant [4 x i32] zeroinitializer
      @variable = global i32 0
      declare void @unknown(ptr)
      define ptx_kernel void @f(ptr %p, i32 %n, i32 %m) {
      entry:
      %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
      %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
      %threads = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
      %blocks = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
      %all = mul i32 %blocks, %threads
      %first = mul i32 %block, %threads
      %i = add i32 %first, %tid
      )" + body +
            "\nret void }");
}

std::optional<std::vector<abi::Touch>> touchesOf(Ir& ir, Arguments arguments) {
  const abi::Kernel description = describeKernel(ir.function(), ir.diagnostics);
  const auto footprint = findFootprint(ir.function(), description);
  if (!footprint) return std::nullopt;
  EXPECT_TRUE(abi::isWellFormed(*footprint, description.argumentBytes));
  std::vector<abi::Touch> touches(footprint->spans.size());
  const abi::LaunchFacts facts{
      {kBlocks, 1, 1}, {kThreads, 1, 1}, std::as_bytes(std::span(&arguments, 1)), kBase + 1000, 24};
  if (!abi::evaluate(*footprint, facts, touches)) return std::nullopt;
  return touches;
}

// The bytes, counted from %p.
std::string touched(const std::string& body, Arguments arguments = {}) {
  Ir ir = kernelWith(body);
  const auto touches = touchesOf(ir, arguments);
  if (!touches) return "anything";
  std::string text;
  for (const auto [first, end, writes] : *touches)
    text += vulcu::concat(writes ? "w" : "r", static_cast<int64_t>(first - kBase), ":", end - kBase, " ");
  return text;
}

std::string storeAt(const std::string& index) {
  return "\n%at = getelementptr i32, ptr %p, i32 " + index + "\nstore i32 0, ptr %at\n";
}

TEST(Footprint, FollowsIndicesAndTheirGuards) {
  EXPECT_EQ(touched(storeAt("%i")), "w0:96 ");
  const std::string test = "%in = icmp slt i32 %i, %n\n",
                    rest = "\ndo:" + storeAt("%i") + "br label %end\nend:";
  EXPECT_EQ(touched(test + "br i1 %in, label %do, label %end" + rest), "w0:80 ");
  EXPECT_EQ(touched(test + "br i1 %in, label %end, label %do" + rest), "w80:96 ");
  EXPECT_EQ(touched(test + "br i1 %in, label %end, label %do\ndo: br label %end\nend:" + storeAt("%i")),
            "w0:96 ");
  EXPECT_EQ(touched("%v = load i64, ptr %p\n%j = sub i32 %i, %m" + storeAt("%j")), "r0:8 w-20:76 ");
}

TEST(Footprint, BoundsALoopThatRisesAndCannotWrap) {
  const std::string loop = "br label %loop\nloop: %j = phi i32 [%i, %entry], [%next, %loop]" + storeAt("%j") +
                           "%next = add i32 %j, %m\n%more = icmp slt i32 %next, %n\n"
                           "br i1 %more, label %loop, label %end\nend:";
  EXPECT_EQ(touched(loop, {.n = 100}), "w0:400 ");
  EXPECT_EQ(touched(loop, {.n = 1}), "w0:96 ");
  EXPECT_EQ(touched(loop, {.m = -1}), "anything");
  EXPECT_EQ(touched(loop, {.n = INT32_MAX}), "anything");
}

TEST(Footprint, KnowsTheModulesData) {
  EXPECT_EQ(touched("%v = load i32, ptr @table\n%own = alloca i32\nstore i32 %v, ptr %own"), "");
  EXPECT_EQ(touched("store i32 1, ptr @variable"), "w1000:1024 ");
}

TEST(Footprint, GivesUpInDoubt) {
  for (const std::string& body : std::initializer_list<std::string>{
           "%q = load ptr, ptr %p\nstore i32 0, ptr %q", "%j = load i32, ptr %p" + storeAt("%j"),
           "store volatile i32 0, ptr %p", "%old = atomicrmw add ptr %p, i32 1 monotonic", "fence seq_cst",
           "call void @llvm.nvvm.membar.gl()", "call void @unknown(ptr %p)",
           "call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 %n, i1 false)",
           "%j = mul i32 %i, 1000000000" + storeAt("%j")}) {
    EXPECT_EQ(touched(body), "anything") << body;
  }
}

std::string randomIndex(std::mt19937& random) {
  std::vector<std::string> values = {"%i", "%tid", "%block", "%n", "%m", "%all"};
  const auto pick = [&](const auto& list) {
    return std::string(std::data(list)[random() % std::size(list)]);
  };
  const auto operand = [&] {
    return random() % 4 != 0 ? pick(values)
                             : pick(std::array{"1", "2", "7", "31", "-3", "255", "2147483647", "1048575"});
  };
  std::string text;
  for (uint32_t step = 0, steps = 1 + random() % 4; step < steps; ++step) {
    const std::string a = step != 0 ? values.back() : pick(values), b = operand(),
                      name = vulcu::concat("%v", step);
    const uint32_t form = random() % 6;
    text += fill(form == 0   ? "$vt = trunc i32 $a to i8\n$v = $cast i8 $vt to i32\n"
                 : form == 1 ? "$v = call i32 @llvm.$extreme.i32(i32 $a, i32 $b)\n"
                             : "$v = $op i32 $a, $b\n",
                 {{"cast", pick(std::array{"sext", "zext"})},
                  {"extreme", pick(std::array{"smin", "smax", "umin", "umax"})},
                  {"op", pick(std::array{"add", "sub", "mul", "shl", "lshr", "ashr", "and", "sdiv", "udiv",
                                         "srem", "urem"})},
                  {"a", a},
                  {"b", b},
                  {"v", name}});
    values.push_back(name);
  }
  const std::string predicate = pick(std::array{"slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"});
  const std::string left = pick(values);
  return vulcu::concat(text, "%in = icmp ", predicate, " i32 ", left, ", ", operand(),
                       "\nbr i1 %in, label %do, label %end\ndo:", storeAt(values.back()),
                       "br label %end\nend:");
}

// By LLVM's constant folder. None if the thread stores nothing, or its arithmetic is undefined.
std::optional<int64_t> indexOfThread(Function& kernel, Arguments arguments, uint32_t thread) {
  Type* word = Type::getInt32Ty(kernel.getContext());
  StringMap<Constant*> known;
  for (const auto& [name, value] :
       std::initializer_list<std::pair<const char*, int64_t>>{{"n", arguments.n},
                                                              {"m", arguments.m},
                                                              {"tid", thread % kThreads},
                                                              {"block", thread / kThreads},
                                                              {"threads", kThreads},
                                                              {"blocks", kBlocks}})
    known[name] = ConstantInt::getSigned(word, value);
  const auto valueOf = [&](Value* value) {
    return isa<Constant>(value) ? cast<Constant>(value) : known[value->getName()];
  };
  for (Instruction& instruction : kernel.getEntryBlock()) {
    if (instruction.isTerminator() || known.contains(instruction.getName())) continue;
    Constant* result = ConstantFoldInstOperands(
        &instruction, map_to_vector(instruction.operand_values(), valueOf), kernel.getDataLayout());
    if (!isa_and_nonnull<ConstantInt>(result)) return std::nullopt;
    known[instruction.getName()] = result;
  }
  if (known["in"]->isZeroValue()) return std::nullopt;
  return cast<ConstantInt>(valueOf(instructionsOf<GetElementPtrInst>(kernel).front()->getOperand(1)))
      ->getSExtValue();
}

TEST(Footprint, HoldsEveryAccessOfRandomKernels) {
  std::mt19937 random(1);
  int checked = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    const std::string body = randomIndex(random);
    constexpr std::array kNumbers = {0, 1, 3, 17, 200, -1, -40, INT32_MAX, INT32_MIN};
    const Arguments arguments{.n = kNumbers[random() % 9], .m = kNumbers[random() % 5]};
    Ir ir = kernelWith(body);
    const auto touches = touchesOf(ir, arguments);
    for (uint32_t thread = 0; touches && thread < kThreads * kBlocks; ++thread) {
      const auto index = indexOfThread(ir.function(), arguments, thread);
      if (!index) continue;
      const uint64_t address = kBase + 4 * *index;
      ASSERT_TRUE(touches->at(0).first <= address && address + 4 <= touches->at(0).end) << trial << "\n"
                                                                                        << body;
      ++checked;
    }
  }
  EXPECT_GT(checked, 10000);
}

}  // namespace
}  // namespace vulcu::compiler
