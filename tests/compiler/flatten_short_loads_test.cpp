#include "compiler/structurize/flatten_short_loads.h"

#include "ir_fixture.h"

namespace vulcu::compiler {
namespace {

bool flattens(const std::string& body) {
  Ir ir(fill(R"(define void @f(ptr %p, i1 %c) {
      entry: br i1 %c, label %then, label %done
      then:  $BODY
             br label %done
      done:  %x = phi i32 [0, %entry], [%v, %then]
             store i32 %x, ptr %p
             ret void })",
             {{"BODY", body}}));
  Structure structure = structurize(ir.function(), ir.diagnostics);
  flattenShortLoads(structure);
  return llvm::any_of(structure, [](const auto& entry) { return entry.second.flattens; });
}

TEST(FlattenShortLoads, TakesOnlyALoadWithLittleElse) {
  const std::string load = "%v = load i32, ptr %p\n";
  EXPECT_TRUE(flattens(load));
  EXPECT_FALSE(flattens("%v = ptrtoint ptr %p to i32"));
  EXPECT_FALSE(flattens("%v = load volatile i32, ptr %p"));
  EXPECT_FALSE(flattens(load + "store i32 1, ptr %p"));
  std::string longer = load;
  for (int i = 0; i < 20; ++i) longer += "%w" + std::to_string(i) + " = load i32, ptr %p\n";
  EXPECT_FALSE(flattens(longer));
}

}  // namespace
}  // namespace vulcu::compiler
