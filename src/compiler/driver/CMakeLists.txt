add_library(vulcu_driver STATIC
  command_line.cpp commands.cpp dependencies.cpp driver.cpp files.cpp help.cpp host_flags.cpp nvcc_reports.cpp
  nvidia_toolkit.cpp option_table.cpp plan.cpp process.cpp shadow_headers.cpp toolchain.cpp words.cpp)
target_link_libraries(vulcu_driver PUBLIC vulcu_base)
target_compile_definitions(vulcu_driver PRIVATE VULCU_VERSION="${PROJECT_VERSION}")
# It spends its time waiting for other programs.
target_compile_options(vulcu_driver PRIVATE -O0)
