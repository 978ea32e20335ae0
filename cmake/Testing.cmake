if(NOT BUILD_TESTING)
  return()
endif()
find_package(GTest REQUIRED CONFIG)
find_library(VULCU_VALIDATION_LAYER VkLayer_khronos_validation REQUIRED)
find_path(VULCU_VALIDATION_LAYER_PATH VkLayer_khronos_validation.json
  PATH_SUFFIXES share/vulkan/explicit_layer.d vulkan/explicit_layer.d REQUIRED)
if(NOT VULCU_LAVAPIPE OR NOT VULCU_LOADER)
  message(FATAL_ERROR "The tests need the Vulkan loader and lavapipe 26 or later. Name them with -DVULCU_LOADER=FILE "
    "and -DVULCU_LAVAPIPE=FILE, or leave the tests out with -DBUILD_TESTING=OFF.")
endif()

# A packaged layer may need a newer C++ library than the one a test program has loaded by then, and the loader
# skips a layer that fails to load. So device tests start with the libraries that lie beside the layer.
set(VULCU_TEST_LIBRARY_PATH "${PROJECT_BINARY_DIR}/tests/lib")
block()
  file(MAKE_DIRECTORY "${VULCU_TEST_LIBRARY_PATH}")
  cmake_path(GET VULCU_VALIDATION_LAYER PARENT_PATH folder)
  foreach(library libVkLayer_khronos_validation.so libstdc++.so.6 libgcc_s.so.1)
    if(EXISTS "${folder}/${library}")
      file(CREATE_LINK "${folder}/${library}" "${VULCU_TEST_LIBRARY_PATH}/${library}" SYMBOLIC)
    endif()
  endforeach()
  file(CREATE_LINK "${VULCU_LOADER}" "${VULCU_TEST_LIBRARY_PATH}/libvulkan.so.1" SYMBOLIC)
endblock()

# For a test's ENVIRONMENT: a second name for the CPU driver's manifest gives a second device.
block(PROPAGATE VULCU_TWO_DEVICES)
  set(second_driver "${PROJECT_BINARY_DIR}/tests/second_device.json")
  file(CREATE_LINK "${VULCU_LAVAPIPE}" "${second_driver}" SYMBOLIC)
  set(VULCU_TWO_DEVICES "VK_DRIVER_FILES=${VULCU_LAVAPIPE}:${second_driver}")
endblock()

# vulcc's flags for a program that calls Vulkan itself. The folder of Vulkan's headers may hold much else.
block(PROPAGATE VULCU_VULKAN_FLAGS)
  get_target_property(headers Vulkan::Headers INTERFACE_INCLUDE_DIRECTORIES)
  list(GET headers 0 headers)
  set(links "${PROJECT_BINARY_DIR}/tests/vulkan")
  file(MAKE_DIRECTORY "${links}")
  foreach(folder vulkan vk_video)
    file(CREATE_LINK "${headers}/${folder}" "${links}/${folder}" SYMBOLIC)
  endforeach()
  set(VULCU_VULKAN_FLAGS -isystem "${links}" "-L${VULCU_TEST_LIBRARY_PATH}" -l:libvulkan.so.1)
endblock()

# vulcu_add_gtest(<name> SOURCES ... [LIBRARIES ...] [NO_TEST])
# A GoogleTest program, run as one CTest test. With NO_TEST the caller adds the tests, on a device for instance.
function(vulcu_add_gtest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_TEST" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  target_link_options(${name} PRIVATE LINKER:--allow-shlib-undefined)
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  if(NOT arg_NO_TEST)
    add_test(NAME ${name} COMMAND ${name})
  endif()
endfunction()

# vulcu_add_device_test(<name> COMMAND ... [ENVIRONMENT NAME=value ...] [LABELS ...])
# Runs on lavapipe alone, under the validation layer. A validation message fails the test: it is printed, and it
# stops the process in case nobody reads its output. ENVIRONMENT overrides what is set here. The label `full`
# keeps a test for `make test-full`. With VULCU_LAYER in ENVIRONMENT, tests/layer lies between validation and lavapipe.
function(vulcu_add_device_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;ENVIRONMENT;LABELS")
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set(layers VK_LAYER_KHRONOS_validation)
  if(arg_ENVIRONMENT MATCHES "VULCU_LAYER=")
    string(APPEND layers ":VK_LAYER_VULCU_test")
  endif()
  set(environment
    "VULCU_VULKAN_LOADER=${VULCU_LOADER}"
    "VK_DRIVER_FILES=${VULCU_LAVAPIPE}"
    "VK_LAYER_PATH=${VULCU_VALIDATION_LAYER_PATH}:${PROJECT_SOURCE_DIR}/tests/layer"
    "VK_INSTANCE_LAYERS=${layers}"
    "VK_LOADER_LAYERS_DISABLE=~implicit~"
    "VK_KHRONOS_VALIDATION_REPORT_FLAGS=error,warn"
    "VK_KHRONOS_VALIDATION_DEBUG_ACTION=VK_DBG_LAYER_ACTION_LOG_MSG,VK_DBG_LAYER_ACTION_BREAK"
    "LD_LIBRARY_PATH=${VULCU_TEST_LIBRARY_PATH}"
    "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache"
    # The runtime never destroys its device, and what the driver holds for it looks like a leak.
    "ASAN_OPTIONS=detect_leaks=0"
    "TSAN_OPTIONS=suppressions='${PROJECT_SOURCE_DIR}/tests/runtime/threads.supp'"
    ${arg_ENVIRONMENT})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${environment}"
    LABELS "device;${arg_LABELS}"
    FAIL_REGULAR_EXPRESSION "Validation (Error|Warning);VUID-"
    TIMEOUT 900)
endfunction()

# vulcu_build_before_test(<name>)
# For a test of `make test-full` whose program has the same name and is EXCLUDE_FROM_ALL: <name>_build builds it first.
function(vulcu_build_before_test name)
  add_test(NAME ${name}_build COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target ${name})
  set_tests_properties(${name}_build PROPERTIES LABELS full FIXTURES_SETUP ${name} RUN_SERIAL ON)
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED ${name})
endfunction()

# vulcc's flags for a program that uses built-ins. In the bundle, the library lies beside it.
set(VULCU_KERNELS_FLAGS -lvulcu_kernels "-Xlinker=-rpath=$ORIGIN")
