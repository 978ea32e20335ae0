# Each optimization that vulcc --without names can be turned off, and results are the same without them.
set(programs "${PROJECT_BINARY_DIR}/tests/bin")
set(flags -O1 -std=c++17 --extended-lambda)

add_test(NAME tuning_switches COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/switches_test.py" $<TARGET_FILE:vulcc>)

vulcu_add_cuda_object(harness ../conformance/harness.cu FLAGS ${flags})
vulcu_add_cuda_object(untuned_kernels kernels.cu FLAGS ${flags} --without all)
vulcu_add_cuda_program(tuned SOURCES kernels.cu "${harness}" FLAGS ${flags} OUTPUT_DIRECTORY "${programs}")
vulcu_add_cuda_program(untuned SOURCES "${untuned_kernels}" "${harness}" OUTPUT_DIRECTORY "${programs}")
foreach(name tuned untuned)
  vulcu_add_device_test(${name} COMMAND "${programs}/${name}" --no-skips)
endforeach()

set(topics barrier_exits barriers calls control_flow fences local_memory locks shared_memory variables vectors warps_apart wmma_tiles harness)
list(TRANSFORM topics REPLACE "(.+)" "../conformance/\\1.cu")
vulcu_add_cuda_program(conformance_untuned SOURCES ${topics} kernels.cu FLAGS ${flags} --without all
  OUTPUT_DIRECTORY "${programs}" EXCLUDE_FROM_ALL)
vulcu_add_device_test(conformance_untuned COMMAND "${programs}/conformance_untuned" --no-skips LABELS full)
vulcu_build_before_test(conformance_untuned)
