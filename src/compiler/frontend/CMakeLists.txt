# A plugin of clang, which supplies every symbol that it uses.
add_library(vulcu_frontend MODULE
  asm_dialect.cpp execution_spaces.cpp fold_logarithms.cpp host_module.cpp lambdas.cpp leniency.cpp plugin.cpp
  relocatable_unit.cpp tokens.cpp variables.cpp host_managed.cpp ../ir/managed_uses.cpp)
target_include_directories(vulcu_frontend PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_include_directories(vulcu_frontend SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(vulcu_frontend PRIVATE vulcu_abi)
target_precompile_headers(vulcu_frontend PRIVATE clang_common.h)
target_compile_options(vulcu_frontend PRIVATE $<$<CONFIG:Release>:-O1>)
# clang's registries are templates, of which a hidden copy would be a second, unread one.
set_target_properties(vulcu_frontend PROPERTIES PREFIX "" OUTPUT_NAME frontend CXX_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/vulcu")
