include(../conformance/profiles.cmake)
set(programs "${PROJECT_BINARY_DIR}/tests/bin")

add_executable(layer_probe layer_probe.cpp)
target_link_libraries(layer_probe PRIVATE vulcu_vk)
target_compile_options(layer_probe PRIVATE -O0)
set_target_properties(layer_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${programs}")

set(profiles "")
foreach(name everything floor floor_with_doubles discrete ${VULCU_WARP_PROFILES})
  string(JOIN " " profile ${name} ${VULCU_DEVICE_${name}} ${VULCU_WARP_PROFILE_${name}})
  list(APPEND profiles "${profile}")
endforeach()
list(JOIN VULCU_GPU_TESTS " " gpu_tests)
vulcu_add_device_test(profiles ENVIRONMENT VULCU_LAYER=
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/profiles_test.py" $<TARGET_FILE:vulcu> $<TARGET_FILE:layer_probe>
    "${VULCU_PROFILE_floor}" "${gpu_tests}" ${profiles})

set(flags -O1 -std=c++17)
vulcu_add_cuda_object(scenes scenes.cu FLAGS ${flags} -rdc=true)
vulcu_add_shaders(glsl ../native/shaders/mix.comp ../native/shaders/picture.comp)
vulcu_add_shaders(hlsl ../native/shaders/pair.hlsl TARGET vulkan1.0 FLAGS -D -S comp -e add)
vulcu_add_cuda_object(native_scenes native_scenes.cu DEPENDS ${glsl} ${hlsl} FLAGS ${flags} "-I${CMAKE_CURRENT_BINARY_DIR}")
vulcu_add_cuda_program(faults
  SOURCES "${scenes}" "${native_scenes}" graph_scenes.cu memory_scenes.cu sweep.cu misuse.cu weak_devices.cu ../conformance/harness.cu ../conformance/gate.cu
  FLAGS ${flags} OUTPUT_DIRECTORY "${programs}")
# Free memory is then exact. Narrow warps bring in the probe of the lanes.
set(swept VULCU_LAYER=discrete,queues,hide=VK_EXT_memory_budget,allocation_mib=260 VULCU_LOG=off LP_NATIVE_VECTOR_WIDTH=256 VULCU_TEST_WARP_LANES=8)
# The validation layer hangs if one thread's wait succeeds while another thread learns of a loss.
set(unvalidated VK_INSTANCE_LAYERS=VK_LAYER_VULCU_test)
set(functions "${PROJECT_SOURCE_DIR}/src/vk/functions.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${functions}")
file(READ "${functions}" functions)
string(REGEX MATCHALL "vk(Allocate|Bind|Create|Flush|Invalidate|Map)[A-Za-z0-9]+" allocating "${functions}")
list(FILTER allocating EXCLUDE REGEX DebugUtils)
list(JOIN allocating " " allocating)
vulcu_add_device_test(faults_exhaustion COMMAND "${programs}/faults" exhaustion. scenes.
  ENVIRONMENT ${swept} "ALLOCATING_FUNCTIONS=${allocating}")
vulcu_add_device_test(faults_loss COMMAND "${programs}/faults" loss.
  ENVIRONMENT ${swept} ${unvalidated} "${VULCU_TWO_DEVICES}")
vulcu_add_device_test(faults_one_failure LABELS full COMMAND "${programs}/faults" one_failure. ENVIRONMENT ${swept})
vulcu_add_device_test(faults_other_losses LABELS full COMMAND "${programs}/faults" recording. silence.
  ENVIRONMENT ${swept} ${unvalidated})
vulcu_add_device_test(misuse COMMAND "${programs}/faults" misuse. start.
  ENVIRONMENT "VULCU_LAYER=${VULCU_LAYER_floor},threads=128" VULCU_LOG=errors)
# The validation layer crashes when a forked child exits.
vulcu_add_device_test(forks COMMAND "${programs}/faults" forked. ENVIRONMENT VULCU_LOG=errors VK_INSTANCE_LAYERS=)
vulcu_add_device_test(weak_devices COMMAND "${programs}/faults" weak. cache.
  ENVIRONMENT VULCU_LAYER=gpu,discrete,heap_mib=512,timestamp_bits=36,pipeline_cache)

# A sanitizer has its own operator new, and holds on to freed memory.
if(NOT VULCU_SANITIZE)
  set(flat_memory flat_memory.cu)
  vulcu_add_device_test(flat_memory COMMAND "${programs}/endurance" flat_memory. ENVIRONMENT VK_INSTANCE_LAYERS=)
endif()
vulcu_add_cuda_program(endurance SOURCES endurance.cu ${flat_memory} ../conformance/harness.cu
  FLAGS ${flags} OUTPUT_DIRECTORY "${programs}")
vulcu_add_device_test(endurance COMMAND "${programs}/endurance" endurance. ENVIRONMENT VULCU_LAYER=discrete,queues)
vulcu_add_device_test(endurance_whole LABELS full COMMAND "${programs}/endurance" ENVIRONMENT ENDURANCE=full VK_INSTANCE_LAYERS=)
set_tests_properties(endurance_whole PROPERTIES TIMEOUT 3600)

# A sanitized build has no tests/conformance, and takes just the topics about the runtime.
if(VULCU_SANITIZE)
  list(TRANSFORM VULCU_RUNTIME_TOPICS REPLACE "(.+)" "../conformance/\\1.cu" OUTPUT_VARIABLE sources)
  vulcu_add_cuda_program(runtime_topics SOURCES ${sources} ../conformance/harness.cu ../conformance/gate.cu
    FLAGS ${flags} OUTPUT_DIRECTORY "${programs}")
  vulcu_add_device_test(runtime_topics COMMAND "${programs}/runtime_topics" ENVIRONMENT VULCU_LAYER=discrete,queues)
endif()
