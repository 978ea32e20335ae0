file(GLOB sources CONFIGURE_DEPENDS *.cpp calls/*.cpp footprint/*.cpp images/*.cpp ir/*.cpp link/*.cpp matrices/*.cpp memory/*.cpp
  optimize/*.cpp passes/*.cpp ptx/*.cpp sanitize/*.cpp spirv/*.cpp structurize/*.cpp warps/*.cpp)
add_library(vulcu_compiler STATIC ${sources})
target_link_libraries(vulcu_compiler PUBLIC vulcu_abi PRIVATE vulcu_llvm SPIRV-Headers::SPIRV-Headers SPIRV-Tools)
# The time goes into LLVM and SPIRV-Tools, not into our passes, which build much faster this way.
target_compile_options(vulcu_compiler PRIVATE $<$<CONFIG:Release>:-O1>)
target_precompile_headers(vulcu_compiler PRIVATE llvm_common.h)
# std::stable_sort of libstdc++ 12 calls a function that the same library deprecates.
target_compile_options(vulcu_compiler PRIVATE -Wno-deprecated-declarations)
