#pragma once

namespace llvm {
class PassBuilder;
}

namespace vulcu::frontend {

// Works out the logarithms of long double constants in host code, as GCC does and LLVM does not. libstdc++
// takes two for each number that a distribution of <random> draws.
void addLogarithmFolding(llvm::PassBuilder& builder);

}  // namespace vulcu::frontend
