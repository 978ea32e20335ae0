# The registry of built-in kernels.
include(../conformance/profiles.cmake)
set(programs "${PROJECT_BINARY_DIR}/tests/bin")
set(flags -O1 -std=c++20)
vulcu_add_cuda_object(harness ../conformance/harness.cu FLAGS -O1 -std=c++17)
vulcu_add_cuda_object(enqueue enqueue.cu FLAGS ${flags} -rdc=true)
vulcu_add_cuda_program(builtin_calls SOURCES calls.cu extending.cu functions.cu "${enqueue}" "${harness}"
  FLAGS ${flags} ${VULCU_KERNELS_FLAGS} OUTPUT_DIRECTORY "${programs}")
vulcu_add_device_test(builtin_calls_discrete COMMAND "${programs}/builtin_calls" --no-skips
  ENVIRONMENT ${VULCU_DEVICE_discrete} "${VULCU_TWO_DEVICES}")
vulcu_add_device_test(builtin_calls_floor COMMAND "${programs}/builtin_calls" ENVIRONMENT ${VULCU_DEVICE_floor})

# Building pipelines takes most of the time, so the quick run is of one type.
set(kernels $<TARGET_FILE:vulcu> kernels)
vulcu_add_device_test(builtin_conformance_f32 COMMAND ${kernels} test --quick .f32 .b32 .i4 bits.*.u32 .c64)
vulcu_add_device_test(builtin_conformance_floor_f32 COMMAND ${kernels} test --quick scan.*.f32 sort.sort.f32 gemm.f64
  ENVIRONMENT ${VULCU_DEVICE_floor})
foreach(device everything floor_with_doubles)
  foreach(families a-c d-r s-z)
    vulcu_add_device_test(builtin_conformance_${device}_${families} COMMAND ${kernels} test "vulcu.[${families}]"
      ENVIRONMENT ${VULCU_DEVICE_${device}} LABELS full)
  endforeach()
endforeach()
vulcu_add_device_test(builtin_bench COMMAND ${kernels} bench --mebibytes 1 .f32 .b8 LABELS full)

add_library(planted MODULE planted.cpp)
target_link_libraries(planted PRIVATE vulcu_kernels cudart)
vulcu_add_device_test(builtin_tool
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/tool_test.py" $<TARGET_FILE:vulcu> $<TARGET_FILE:planted>)
add_test(NAME builtin_definitions COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/definitions_test.py")

add_test(NAME builtin_with_gcc_builds COMMAND g++ -Wall -Wextra -Werror -std=c++20 -I "${PROJECT_BINARY_DIR}/include"
  "${CMAKE_CURRENT_SOURCE_DIR}/host_only.cpp" -L "${PROJECT_BINARY_DIR}/lib" -lvulcu_kernels_static -lcudart_static -o with_gcc)
vulcu_add_device_test(builtin_with_gcc COMMAND "${CMAKE_CURRENT_BINARY_DIR}/with_gcc")
set_tests_properties(builtin_with_gcc_builds PROPERTIES FIXTURES_SETUP builtin_with_gcc)
set_tests_properties(builtin_with_gcc PROPERTIES FIXTURES_REQUIRED builtin_with_gcc)
