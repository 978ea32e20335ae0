include(../conformance/profiles.cmake)

# Each file takes seconds to compile, so there are few.
set(flags -O1 -std=c++17 --extended-lambda)
set(programs "${PROJECT_BINARY_DIR}/tests/bin")
vulcu_add_cuda_program(cccl SOURCES thrust.cu cub_blocks.cu libcudacxx.cu ../conformance/harness.cu
  FLAGS ${flags} OUTPUT_DIRECTORY "${programs}")
vulcu_add_cuda_program(cccl_algorithms SOURCES algorithms.cu ../conformance/harness.cu
  FLAGS ${flags} OUTPUT_DIRECTORY "${programs}" EXCLUDE_FROM_ALL)

# Every test here finds a libcuda.so.1 that ends the process which opens it.
add_library(cuda_tripwire SHARED tripwire.cpp)
set_target_properties(cuda_tripwire PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
set(tripwire "LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}:${VULCU_TEST_LIBRARY_PATH}")
vulcu_add_device_test(cccl_never_opens_libcuda ENVIRONMENT "${tripwire}"
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/libcuda_test.py" "${VULCU_CCCL}")

vulcu_add_device_test(cccl COMMAND "${programs}/cccl" --no-skips ENVIRONMENT "${tripwire}")
vulcu_add_device_test(cccl_without_block_progress COMMAND "${programs}/cccl" --no-skips thrust.scan between_blocks
  ENVIRONMENT "${tripwire}" VULCU_DISABLE=block_progress)
vulcu_add_device_test(cccl_without_a_clock COMMAND "${programs}/cccl" --no-skips libcudacxx.barrier libcudacxx.semaphore
  ENVIRONMENT "${tripwire}" VULCU_DISABLE=shader_clock)
vulcu_add_device_test(cccl_floor COMMAND "${programs}/cccl" LABELS full
  ENVIRONMENT "${tripwire}" "VULCU_DISABLE=${VULCU_PROFILE_floor_with_doubles}")

vulcu_add_device_test(cccl_algorithms COMMAND "${programs}/cccl_algorithms" LABELS full
  ENVIRONMENT "${tripwire}")
vulcu_build_before_test(cccl_algorithms)
