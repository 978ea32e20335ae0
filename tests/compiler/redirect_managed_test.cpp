#include "compiler/passes/redirect_managed.h"

#include "abi/managed.h"
#include "ir_fixture.h"

namespace vulcu::compiler {
namespace {

std::string moduleWith(const std::string& other) {
  return fill(R"(@counter = addrspace(1) global i32 7, section "$SECTION"
    $OTHER
    define ptx_kernel void @f() {
      store i32 1, ptr addrspacecast (ptr addrspace(1) @counter to ptr)
      ret void })",
              {{"SECTION", std::string(abi::kManagedSection)}, {"OTHER", other}});
}

TEST(RedirectManaged, CodeReachesTheVariableThroughItsPointer) {
  Ir ir(moduleWith(""));
  redirectManagedVariables(ir.module(), ir.diagnostics);
  EXPECT_TRUE(ir.diagnostics.empty());
  EXPECT_EQ(ir.count("@counter"), 1);
  EXPECT_EQ(ir.count(std::string(abi::kManagedPointerSuffix)), 1);
}

TEST(RedirectManaged, ItsAddressCannotBeAnInitialValue) {
  Ir ir(moduleWith("@holder = addrspace(1) global ptr addrspace(1) @counter"));
  redirectManagedVariables(ir.module(), ir.diagnostics);
  EXPECT_EQ(occurrences(ir.diagnostics.text(), "holder"), 1);
}

}  // namespace
}  // namespace vulcu::compiler
