# The C++ API.
include(../conformance/profiles.cmake)
set(programs "${PROJECT_BINARY_DIR}/tests/bin")
vulcu_add_shaders(glsl shaders/mix.comp shaders/picture.comp)
vulcu_add_shaders(hlsl shaders/pair.hlsl TARGET vulkan1.0 FLAGS -D -S comp -e add)
add_custom_target(native_shaders DEPENDS ${glsl} ${hlsl})

set(flags -O1 -std=c++20 "-I${CMAKE_CURRENT_BINARY_DIR}")
vulcu_add_cuda_object(harness ../conformance/harness.cu FLAGS -O1 -std=c++17)
vulcu_add_cuda_object(gate ../conformance/gate.cu FLAGS -O1 -std=c++17)
vulcu_add_cuda_program(native
  SOURCES basics.cu devices.cu groups.cu images.cu launches.cu memory.cu order.cu rays.cu shaders.cu "${harness}" "${gate}"
  DEPENDS ${glsl} ${hlsl} FLAGS ${flags} OUTPUT_DIRECTORY "${programs}")

vulcu_add_device_test(native_discrete COMMAND "${programs}/native" --no-skips ENVIRONMENT ${VULCU_DEVICE_discrete} "${VULCU_TWO_DEVICES}")
vulcu_add_device_test(native_floor COMMAND "${programs}/native" ENVIRONMENT ${VULCU_DEVICE_floor})
vulcu_add_device_test(native_group COMMAND "${programs}/native" groups. ENVIRONMENT VULCU_LAYER=discrete,one_group "${VULCU_TWO_DEVICES}")
vulcu_add_device_test(native_wide_subgroups COMMAND "${programs}/native" subgroups.
  ENVIRONMENT LP_NATIVE_VECTOR_WIDTH=512 VULCU_DISABLE=subgroup_size_control)

vulcu_add_cuda_program(inside_vulkan SOURCES inside_vulkan.cu "${harness}"
  DEPENDS ${glsl} ${hlsl} FLAGS ${flags} ${VULCU_VULKAN_FLAGS} OUTPUT_DIRECTORY "${programs}")
vulcu_add_device_test(inside_vulkan COMMAND "${programs}/inside_vulkan")

vulcu_add_gtest(shader_reader_test SOURCES shader_reader_test.cpp LIBRARIES vulcu_runtime SPIRV-Tools)
target_include_directories(shader_reader_test PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(shader_reader_test native_shaders)
add_test(NAME shader_reader_fuzz COMMAND shader_reader_test)
set_tests_properties(shader_reader_fuzz PROPERTIES LABELS full ENVIRONMENT FUZZ_TRIALS=500000)

if(NOT VULCU_SANITIZE)
  set(gcc g++ -Wall -Wextra -Werror -I "${PROJECT_BINARY_DIR}/include")
  add_test(NAME native_with_gcc_builds COMMAND ${gcc} -std=c++20 "${CMAKE_CURRENT_SOURCE_DIR}/host_only.cpp"
    -L "${PROJECT_BINARY_DIR}/lib" -lcudart_static -DCUDA_API_PER_THREAD_DEFAULT_STREAM -o native_with_gcc)
  add_test(NAME vuda_builds COMMAND ${gcc} -std=c++17 -I . "${CMAKE_CURRENT_SOURCE_DIR}/vuda.cpp" -lpthread -o vuda)
  foreach(test native_with_gcc vuda)
    vulcu_add_device_test(${test} COMMAND "${CMAKE_CURRENT_BINARY_DIR}/${test}")
    set_tests_properties(${test}_builds PROPERTIES FIXTURES_SETUP ${test})
    set_tests_properties(${test} PROPERTIES FIXTURES_REQUIRED ${test})
  endforeach()
endif()
