# vulcc --sanitize finds each kind of bad access, and nothing in correct programs.
include(../conformance/profiles.cmake)
set(programs "${PROJECT_BINARY_DIR}/tests/bin")

vulcu_add_cuda_object(children children.cu FLAGS --sanitize -rdc=true)
vulcu_add_cuda_program(bad_accesses SOURCES global.cu variables.cu cases.cu "${children}" FLAGS --sanitize OUTPUT_DIRECTORY "${programs}")
foreach(case "everything;" "discrete;full" "floor;full")
  list(POP_FRONT case device)
  vulcu_add_device_test(sanitize_${device} ENVIRONMENT ${VULCU_DEVICE_${device}} LABELS ${case}
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/reports_test.py" "${programs}/bad_accesses")
endforeach()

set(topics arguments atomics barrier_exits barriers calls classes graph_nodes grid_sync groups heap local_memory
  locks managed pointer_spaces pointers pools printf ptx_memory shared_memory variables vectors warps warps_apart
  wmma_tiles harness gate)
list(TRANSFORM topics REPLACE "(.+)" "../conformance/\\1.cu")
set(flags -O1 -std=c++17 --extended-lambda --sanitize)
vulcu_add_cuda_object(launches ../conformance/relocatable/children.cu FLAGS ${flags} -rdc=true)
vulcu_add_cuda_object(parts ../conformance/relocatable/parts.cu FLAGS ${flags} -rdc=true)
# With checks, the CPU driver takes minutes to build a pipeline for recursive virtual calls.
vulcu_add_cuda_program(conformance_sanitized SOURCES ${topics} "${launches}" "${parts}"
  FLAGS ${flags} -DHARNESS_TEST_SECONDS=600 OUTPUT_DIRECTORY "${programs}" EXCLUDE_FROM_ALL)
vulcu_add_device_test(conformance_sanitized COMMAND "${programs}/conformance_sanitized" LABELS full)
vulcu_build_before_test(conformance_sanitized)
set_tests_properties(conformance_sanitized PROPERTIES TIMEOUT 1800)
