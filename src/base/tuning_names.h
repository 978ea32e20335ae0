// What vulcc's command line and its back end both know of `--without`.
#pragma once

#include <string_view>

namespace vulcu {

inline constexpr std::string_view kTuningNames =
    "unrolling|merged_accesses|shared_arithmetic|predicated_loads|read_only_loads|uniform_constants|"
    "narrow_barriers|barrier_rows|patient_spins|inlined_recursion|chain_breaks|all";

// This and a name are an attribute of each function, so that the choice lasts through a device link.
inline constexpr std::string_view kWithoutPrefix = "vulcu-without-";

}  // namespace vulcu
