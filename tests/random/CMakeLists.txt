include(../conformance/profiles.cmake)

set(seeds_per_file 15)
set(sources runner.cu ../conformance/harness.cu)
foreach(first RANGE 0 45 ${seeds_per_file})
  set(source "${CMAKE_CURRENT_BINARY_DIR}/seeds_${first}.cu")
  add_custom_command(OUTPUT "${source}"
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/generate.py" ${first} ${seeds_per_file} "${source}"
    DEPENDS generate.py expressions.py statements.py
    COMMENT "Generating random kernels from seed ${first}"
    VERBATIM)
  vulcu_add_cuda_object(object "${source}" FLAGS -O1 -std=c++17 -w "-I${CMAKE_CURRENT_SOURCE_DIR}")
  list(APPEND sources "${object}")
endforeach()
vulcu_add_cuda_program(random_kernels SOURCES ${sources} FLAGS -O1 -std=c++17
  OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

get_target_property(program random_kernels PROGRAM)
vulcu_add_device_test(random_kernels COMMAND "${program}" --no-skips)
vulcu_add_device_test(random_kernels_floor COMMAND "${program}" ENVIRONMENT ${VULCU_DEVICE_floor} LABELS full)
# Not with subgroups of 16, at which lavapipe's own compiler crashes on some of these kernels.
set(VULCU_WARP_PROFILE_warps_of_4 LP_NATIVE_VECTOR_WIDTH=256 VULCU_TEST_WARP_LANES=4)
foreach(profile subgroups_of_4 native_warps warps_of_4)
  vulcu_add_device_test(random_kernels_${profile} LABELS full COMMAND "${program}" --no-skips
    ENVIRONMENT ${VULCU_WARP_PROFILE_${profile}})
endforeach()
vulcu_add_device_test(random_kernels_many LABELS full
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.py" 1000 300
    --compiler "$<TARGET_FILE:vulcc>" --also-disable "${VULCU_PROFILE_floor_with_doubles}")
