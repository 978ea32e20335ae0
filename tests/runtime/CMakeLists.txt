vulcu_add_gtest(runtime_unit_test
  SOURCES launch_order_test.cpp memory_test.cpp pipeline_cache_test.cpp plan_test.cpp ring_reader_test.cpp scheduler_test.cpp
    clock_keeper_test.cpp early_starts_test.cpp launch_forecast_test.cpp steady_words_test.cpp
  LIBRARIES vulcu_runtime)

vulcu_add_gtest(graph_commands_test SOURCES graph_commands_test.cpp LIBRARIES vulcu_runtime NO_TEST)
vulcu_add_device_test(graph_commands COMMAND graph_commands_test)

set(programs "${PROJECT_BINARY_DIR}/tests/bin")

vulcu_add_cuda_object(children children.cu FLAGS -O1 -std=c++17 -rdc=true)
vulcu_add_cuda_program(runtime_behaviour
  SOURCES behaviour.cu graphs.cu images.cu services.cu "${children}" ../conformance/harness.cu ../conformance/gate.cu
  FLAGS -O1 -std=c++17 OUTPUT_DIRECTORY "${programs}")
vulcu_add_device_test(runtime_behaviour COMMAND "${programs}/runtime_behaviour" --no-skips ENVIRONMENT "${VULCU_TWO_DEVICES}")

vulcu_add_cuda_program(large_allocation SOURCES large_allocation.cu OUTPUT_DIRECTORY "${programs}")
vulcu_add_device_test(large_allocation COMMAND "${programs}/large_allocation" ENVIRONMENT VULCU_LOG=info)
set_tests_properties(large_allocation PROPERTIES PASS_REGULAR_EXPRESSION "has dedicated memory.*the kernel wrote 5")
# This GPU's addresses are the host's own, so dedicated memory is given back for the ordinary kind.
vulcu_add_device_test(large_allocation_at_host_addresses COMMAND "${programs}/large_allocation" ENVIRONMENT VULCU_LOG=info VULCU_LAYER=gpu)
vulcu_add_device_test(large_allocation_not_dedicated COMMAND "${programs}/large_allocation"
  ENVIRONMENT VULCU_LOG=info VULCU_DISABLE=dedicated_memory)
set_tests_properties(large_allocation_at_host_addresses large_allocation_not_dedicated PROPERTIES PASS_REGULAR_EXPRESSION "the kernel wrote 5"
  FAIL_REGULAR_EXPRESSION "has dedicated memory;Validation (Error|Warning);VUID-")

vulcu_add_cuda_object(harness ../conformance/harness.cu FLAGS -O1 -std=c++17)
vulcu_add_cuda_program(demoted_doubles SOURCES demoted_doubles.cu "${harness}"
  FLAGS -O1 -std=c++17 --demote-doubles OUTPUT_DIRECTORY "${programs}")
vulcu_add_device_test(demoted_doubles COMMAND "${programs}/demoted_doubles" ENVIRONMENT VULCU_DISABLE=float64)

vulcu_add_cuda_program(plain_lockstep SOURCES plain_lockstep.cu OUTPUT_DIRECTORY "${programs}")
vulcu_add_device_test(plain_lockstep COMMAND "${programs}/plain_lockstep")

vulcu_add_cuda_program(runtime_report SOURCES report.cu OUTPUT_DIRECTORY "${programs}")
vulcu_add_device_test(runtime_environment
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/environment_test.py" $<TARGET_FILE:vulcu> "${programs}/runtime_report"
    ${VULCU_LINK_FLAGS}
  ENVIRONMENT "${VULCU_TWO_DEVICES}")

# Only a program that can make streams pays for all of a device's queues.
foreach(case "none;1;-DNO_STREAMS" "made;6;-DMAKES_STREAMS" "per_thread;6;--default-stream=per-thread")
  list(POP_FRONT case name count)
  vulcu_add_cuda_program(queues_${name} SOURCES queue_count.cu FLAGS ${case} OUTPUT_DIRECTORY "${programs}")
  vulcu_add_device_test(queues_${name} COMMAND "${programs}/queues_${name}" ENVIRONMENT VULCU_LAYER=discrete,queues VULCU_LOG=info)
  set_tests_properties(queues_${name} PROPERTIES PASS_REGULAR_EXPRESSION "queues: ${count}.*the kernel wrote 5")
endforeach()

# A probe waits for the device, so a kernel that needs one is not built ahead.
foreach(case "0;fourth[^\n]* is built ahead;fmaFloat" "1;the kernels made 7;fmaFloat|is built ahead")
  list(POP_FRONT case fuses expected forbidden)
  set(name built_ahead_${fuses})
  vulcu_add_cuda_program(${name} SOURCES built_ahead.cu FLAGS -DFUSES=${fuses} OUTPUT_DIRECTORY "${programs}")
  vulcu_add_device_test(${name} COMMAND "${programs}/${name}" ENVIRONMENT VULCU_LAYER=gpu VULCU_LOG=info VULCU_CACHE_DIR=)
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}"
    FAIL_REGULAR_EXPRESSION "${forbidden};Validation (Error|Warning);VUID-")
endforeach()

# Large kernels are built ahead from the first launch on, but only if that is of the file's first kernel.
vulcu_add_cuda_program(built_ahead_large SOURCES built_ahead_large.cu OUTPUT_DIRECTORY "${programs}")
foreach(case "0;second[^\n]* is built ahead.*right results;building second" "1;right results;is built ahead")
  list(POP_FRONT case start expected forbidden)
  vulcu_add_device_test(built_ahead_large_${start} COMMAND "${programs}/built_ahead_large" ${start}
    ENVIRONMENT VULCU_LAYER=gpu VULCU_LOG=info VULCU_CACHE_DIR=)
  set_tests_properties(built_ahead_large_${start} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}"
    FAIL_REGULAR_EXPRESSION "${forbidden};Validation (Error|Warning);VUID-")
endforeach()

# One state a process: the second plugin hides its copy of the runtime, and the first exports its own.
foreach(step 1 20)
  vulcu_add_cuda_object(object linking/plugin.cu FLAGS -DSTEP=${step} -Xcompiler -fPIC)
  add_library(runtime_plugin_${step} MODULE "${object}")
  if(VULCU_SANITIZE STREQUAL "thread")
    target_sources(runtime_plugin_${step} PRIVATE linking/own_atexit.cpp)
  endif()
  set_target_properties(runtime_plugin_${step} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(runtime_plugin_${step} PRIVATE cudart_static)
endforeach()
target_link_options(runtime_plugin_20 PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections)

foreach(runtime none cudart_static cudart)
  set(host runtime_linking_${runtime})
  add_executable(${host} linking/host.cpp)
  set_target_properties(${host} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${programs}")
  target_include_directories(${host} PRIVATE "${PROJECT_SOURCE_DIR}/include/cuda")
  target_link_libraries(${host} PRIVATE ${CMAKE_DL_LIBS})
  if(TARGET ${runtime})
    target_compile_definitions(${host} PRIVATE HAS_RUNTIME)
    target_link_libraries(${host} PRIVATE ${runtime})
  endif()
  vulcu_add_device_test(${host} COMMAND ${host} $<TARGET_FILE:runtime_plugin_1> $<TARGET_FILE:runtime_plugin_20>)
endforeach()

get_property(tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT
  "LSAN_OPTIONS=print_suppressions=0:suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp'")
