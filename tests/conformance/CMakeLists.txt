include(profiles.cmake)

set(flags -O1 -std=c++17 --extended-lambda)
file(GLOB sources CONFIGURE_DEPENDS *.cu)
list(FILTER sources EXCLUDE REGEX "/per_thread_stream\\.cu$")
vulcu_add_cuda_object(per_thread per_thread_stream.cu FLAGS ${flags} --default-stream per-thread)
vulcu_add_cuda_object(from_c from_c.c)
list(APPEND sources narrow_from_cpp.cpp)
vulcu_add_cuda_program(conformance SOURCES ${sources} "${per_thread}" "${from_c}" FLAGS ${flags}
  OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

get_target_property(program conformance PROGRAM)
vulcu_add_device_test(conformance COMMAND "${program}" --no-skips)
vulcu_add_device_test(conformance_floor COMMAND "${program}" ENVIRONMENT ${VULCU_DEVICE_floor})
# The tests that the floor skips for want of doubles.
vulcu_add_device_test(conformance_floor_with_doubles COMMAND "${program}" --no-skips double
  ENVIRONMENT ${VULCU_DEVICE_floor_with_doubles})
vulcu_add_device_test(conformance_discrete COMMAND "${program}" ${VULCU_RUNTIME_TESTS} ENVIRONMENT ${VULCU_DEVICE_discrete})
vulcu_add_device_test(conformance_discrete_whole LABELS full COMMAND "${program}" ENVIRONMENT ${VULCU_DEVICE_discrete})
vulcu_add_device_test(conformance_steady_arguments COMMAND "${program}" repeated_launches.
  ENVIRONMENT VULCU_LAYER=gpu VULCU_LOG=info)
set_tests_properties(conformance_steady_arguments PROPERTIES
  PASS_REGULAR_EXPRESSION "rowSums[^\n]* has its steady arguments built in.*\n0 of 2 tests failed")
# The lock that stands in for shared 64-bit atomics, beside global ones and with shared memory of every width.
vulcu_add_device_test(conformance_locked_atomics COMMAND "${program}" --no-skips wide_atomics
  ENVIRONMENT "VULCU_DISABLE=shared_int64_atomics,double_atomic_add")
foreach(profile IN LISTS VULCU_WARP_PROFILES)
  vulcu_add_device_test(conformance_${profile} COMMAND "${program}" --no-skips warps. locks.
    ENVIRONMENT ${VULCU_WARP_PROFILE_${profile}})
endforeach()
# Only cooperative matrices can pass here: the portable code needs warps of 32.
vulcu_add_device_test(conformance_native_matrices COMMAND "${program}" --no-skips wmma_tiles.
  ENVIRONMENT ${VULCU_WARP_PROFILE_native_warps})

# A program of its own, in which some objects are relocatable and the harness is not.
set(objects "")
file(GLOB sources CONFIGURE_DEPENDS relocatable/*.cu)
foreach(source IN LISTS sources)
  vulcu_add_cuda_object(object "${source}" FLAGS ${flags} -rdc=true)
  list(APPEND objects "${object}")
endforeach()
vulcu_add_cuda_program(relocatable SOURCES ${objects} harness.cu gate.cu FLAGS ${flags}
  OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
get_target_property(program relocatable PROGRAM)
vulcu_add_device_test(conformance_relocatable COMMAND "${program}" --no-skips)
vulcu_add_device_test(conformance_relocatable_floor COMMAND "${program}" --no-skips ENVIRONMENT ${VULCU_DEVICE_floor})
vulcu_add_device_test(conformance_relocatable_discrete LABELS full COMMAND "${program}" --no-skips
  ENVIRONMENT ${VULCU_DEVICE_discrete})
