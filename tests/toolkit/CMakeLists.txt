# The toolkit as a user meets it: in other projects' builds, installed, and through its tools.
find_program(VULCU_OLD_CMAKE cmake HINTS "${PROJECT_SOURCE_DIR}/.toolchain/old-cmake/bin" NO_CMAKE_PATH REQUIRED DOC "CMake 3.25")
find_program(VULCU_PKG_CONFIG pkg-config HINTS "${PROJECT_SOURCE_DIR}/.toolchain/old-cmake/bin" REQUIRED)
set(tools "TOOLKIT=${PROJECT_BINARY_DIR}" "NEW_CMAKE=${CMAKE_COMMAND}" "OLD_CMAKE=${VULCU_OLD_CMAKE}" "NINJA=${CMAKE_MAKE_PROGRAM}"
  "PKG_CONFIG=${VULCU_PKG_CONFIG}")

function(toolkit_test name script)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ENVIRONMENT;LABELS")
  vulcu_add_device_test(${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${arg_UNPARSED_ARGUMENTS}
    ENVIRONMENT ${tools} ${arg_ENVIRONMENT} LABELS ${arg_LABELS})
endfunction()

toolkit_test(projects_new_cmake_ninja cmake_test.py ENVIRONMENT PROJECT_CMAKE=new PROJECT_GENERATOR=Ninja)
toolkit_test(projects_old_cmake_make cmake_test.py ENVIRONMENT PROJECT_CMAKE=old "PROJECT_GENERATOR=Unix Makefiles")
toolkit_test(projects_new_cmake_make cmake_test.py ENVIRONMENT PROJECT_CMAKE=new "PROJECT_GENERATOR=Unix Makefiles" LABELS full)
toolkit_test(projects_old_cmake_ninja cmake_test.py ENVIRONMENT PROJECT_CMAKE=old PROJECT_GENERATOR=Ninja LABELS full)
toolkit_test(projects_make make_test.py)

toolkit_test(install_moves install_test.py Installed)
toolkit_test(install_by_fetch_content install_test.py Fetched LABELS full)
toolkit_test(install_by_conda install_test.py Packaged LABELS full)
set_tests_properties(install_by_fetch_content install_by_conda PROPERTIES TIMEOUT 3600 RUN_SERIAL ON)

include(../conformance/profiles.cmake)
set(programs "${PROJECT_BINARY_DIR}/tests/bin")
vulcu_add_cuda_program(profiled SOURCES profiled.cu nvtx_from_c.c FLAGS -O1 OUTPUT_DIRECTORY "${programs}")
toolkit_test(tool_profile profile_test.py)
toolkit_test(tool_profile_discrete profile_test.py ENVIRONMENT ${VULCU_DEVICE_discrete})
toolkit_test(tool_commands commands_test.py)

vulcu_add_gtest(nvml_test NO_TEST SOURCES nvml_test.cpp LIBRARIES vulcu_nvml cudart_static)
vulcu_add_device_test(nvml COMMAND nvml_test)

add_test(NAME chart_is_current COMMAND Python3::Interpreter -B "${PROJECT_SOURCE_DIR}/scripts/benchmark_chart.py" --check)
add_test(NAME api_page_is_current COMMAND Python3::Interpreter -B "${PROJECT_SOURCE_DIR}/scripts/api_page.py" --check "${PROJECT_BINARY_DIR}")
