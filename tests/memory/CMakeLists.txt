set(programs "${PROJECT_BINARY_DIR}/tests/bin")
set(flags -O1 -std=c++17)
vulcu_add_cuda_object(defining variables.cu FLAGS ${flags} -rdc=true)
vulcu_add_cuda_object(declaring variables_elsewhere.cu FLAGS ${flags} -rdc=true)
vulcu_add_cuda_program(memory_behaviour
  SOURCES allocations.cu host_memory.cu peers.cu "${defining}" "${declaring}" ../conformance/harness.cu ../conformance/gate.cu
  FLAGS ${flags} OUTPUT_DIRECTORY "${programs}")
set(command "${programs}/memory_behaviour" --no-skips)

set(gpus gpu,discrete,two_addresses)

# Two names for one GPU, which can share its memory.
vulcu_add_device_test(memory_direct COMMAND ${command} peers. direct.
  ENVIRONMENT "${VULCU_TWO_DEVICES}" VULCU_LAYER=${gpus},free_addresses)
# Two GPUs, which count their addresses from the same start.
vulcu_add_device_test(memory_staged COMMAND ${command} peers. host. one_address.
  ENVIRONMENT "${VULCU_TWO_DEVICES}" VULCU_LAYER=${gpus},queues,free_addresses,same_addresses VULCU_DISABLE=external_memory)
vulcu_add_device_test(memory_unshared COMMAND ${command} any_peers. unshared.
  ENVIRONMENT "${VULCU_TWO_DEVICES}" VULCU_LAYER=${gpus} VULCU_DISABLE=external_memory,host_import,sparse_binding)
vulcu_add_device_test(memory_two_addresses COMMAND ${command} peers. host. two_addresses.
  ENVIRONMENT "${VULCU_TWO_DEVICES}" VULCU_LAYER=${gpus},taken_addresses VULCU_DISABLE=external_memory)
set(small ${gpus},queues,heap_mib=512,allocation_mib=16)
vulcu_add_device_test(memory_sizes COMMAND ${command} sizes. ENVIRONMENT VULCU_LAYER=${small})
vulcu_add_device_test(memory_sizes_without_budget COMMAND ${command} sizes.free
  ENVIRONMENT VULCU_LAYER=${small},hide=VK_EXT_memory_budget)

vulcu_add_gtest(interop_test SOURCES interop_test.cpp LIBRARIES vulcu_vk cudart NO_TEST)
vulcu_add_device_test(interop COMMAND interop_test ENVIRONMENT VULCU_LAYER=${gpus},semaphore_files)
vulcu_add_gtest(common_calls_test SOURCES common_calls_test.cpp LIBRARIES cudart ${CMAKE_DL_LIBS})
target_include_directories(common_calls_test PRIVATE "${PROJECT_SOURCE_DIR}/src")
