# What VULCU_DISABLE is in each profile of the bundle, which has no layer. The floor names every optional capability.
set(VULCU_PROFILE_everything "")
string(JOIN "," VULCU_PROFILE_floor_with_doubles
  explicit_shared_layout float_atomic_add fused_fma large_push_constants large_uniform_buffer
  shared_int64_atomics double_atomic_add block_progress warp_progress large_shared_memory
  saturating_conversions accurate_exp2 native_warps host_import memory_budget timestamps
  shader_clock exits_release_barriers launch_overlap steady_arguments builds_ahead coherent_cache
  dedicated_memory threaded_copies streaming_stores gathered_launches
  sparse_binding external_memory external_semaphores
  textures surfaces border_colors cube_edges
  several_queues transfer_queue subgroup_operations subgroup_size_control ray_tracing ray_queries pipeline_statistics
  float16 integer_dot_product half_matrices bfloat16_matrices)
set(VULCU_PROFILE_floor "float64,int64_atomics,${VULCU_PROFILE_floor_with_doubles}")

# Lavapipe's subgroups have 8 lanes on most machines and never 32, so it takes the native path with narrower warps.
set(VULCU_WARP_PROFILES subgroups_of_4 subgroups_of_16 native_warps two_warps_a_subgroup)
set(VULCU_WARP_PROFILE_subgroups_of_4 LP_NATIVE_VECTOR_WIDTH=128)
set(VULCU_WARP_PROFILE_subgroups_of_16 LP_NATIVE_VECTOR_WIDTH=512)
set(VULCU_WARP_PROFILE_native_warps LP_NATIVE_VECTOR_WIDTH=256 VULCU_TEST_WARP_LANES=8)
set(VULCU_WARP_PROFILE_two_warps_a_subgroup LP_NATIVE_VECTOR_WIDTH=512 VULCU_TEST_WARP_LANES=8)

# The devices that tests/layer makes of lavapipe, each as a test's ENVIRONMENT. docs/testing.md describes them.
string(JOIN "," VULCU_LAYER_floor vulkan_minor=2 bare push_bytes=128 shared_bytes=16384 uniform_bytes=16384
  allocations=4096 allocation_mib=1024 timestamp_bits=0 two_addresses)
# What no device reports, no layer can hide.
string(JOIN "," VULCU_UNREPORTED VULCU_DISABLE=fused_fma block_progress exits_release_barriers launch_overlap coherent_cache
  dedicated_memory threaded_copies streaming_stores gathered_launches)
set(VULCU_DEVICE_everything "")
set(VULCU_DEVICE_floor "VULCU_LAYER=${VULCU_LAYER_floor}" "${VULCU_UNREPORTED}")
set(VULCU_DEVICE_floor_with_doubles
  "VULCU_LAYER=${VULCU_LAYER_floor},keep=shaderFloat64,keep=shaderBufferInt64Atomics" "${VULCU_UNREPORTED}")
set(VULCU_DEVICE_discrete
  "VULCU_LAYER=gpu,discrete,queues,two_addresses,free_addresses,semaphore_files,statistics,timestamp_bits=36,allocations=4096")

# The files of this folder that are about the runtime rather than the compiler, and the names of the tests in them.
set(VULCU_RUNTIME_TOPICS
  arrays errors events failures graph_capture graph_capture_errors graph_memory graph_nodes graph_random launch_chains
  managed memory pitched pools queues registered repeated_launches streams surfaces texture_objects threads)
set(VULCU_RUNTIME_TESTS "")
foreach(topic IN LISTS VULCU_RUNTIME_TOPICS)
  file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/${topic}.cu" lines REGEX "^TEST\\(")
  string(REGEX MATCHALL "TEST\\([a-z0-9_]+" names "${lines}")
  list(TRANSFORM names REPLACE "TEST\\((.*)" "\\1.")
  list(APPEND VULCU_RUNTIME_TESTS ${names})
endforeach()
list(REMOVE_DUPLICATES VULCU_RUNTIME_TESTS)

# The capabilities that lavapipe lacks, each with a test of the bundle that takes it on a GPU.
set(VULCU_GPU_TESTS
  fused_fma=floats.explicit_fma_rounds_once
  saturating_conversions=floats.conversions_to_integers_clamp
  accurate_exp2=math_tests
  double_atomic_add=wide_atomics.doubles_in_every_space
  bfloat16_matrices=wmma.bfloat16_16x16
  warp_progress=locks.a_volatile_flag_within_a_block
  large_shared_memory=shared.static_variables_up_to_cudas_limit)
