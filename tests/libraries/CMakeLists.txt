# Only the libraries' public calls, so that these build with nvcc too, and NVIDIA's libraries vouch for them.
include(../conformance/profiles.cmake)
set(programs "${PROJECT_BINARY_DIR}/tests/bin")
file(GLOB sources CONFIGURE_DEPENDS *.cu)
vulcu_add_cuda_object(harness ../conformance/harness.cu FLAGS -O1 -std=c++17)
vulcu_add_cuda_program(libraries SOURCES ${sources} "${harness}"
  FLAGS -O1 -std=c++17 -lcublas -lcublasLt -lcufft -lcurand "-Xlinker=-rpath=$ORIGIN" OUTPUT_DIRECTORY "${programs}")
vulcu_add_device_test(libraries COMMAND "${programs}/libraries" _single _once)
vulcu_add_device_test(libraries_whole COMMAND "${programs}/libraries" --no-skips LABELS full)
vulcu_add_device_test(libraries_floor COMMAND "${programs}/libraries" ENVIRONMENT ${VULCU_DEVICE_floor} LABELS full)

add_test(NAME libraries_in_c COMMAND gcc -std=c99 -Wall -Wextra -Werror -I "${PROJECT_BINARY_DIR}/include"
  "${CMAKE_CURRENT_SOURCE_DIR}/plain.c" -L "${PROJECT_BINARY_DIR}/lib" -lcublasLt_static -lcufft_static -lcurand_static
  -lcudart_static -lstdc++ -lm -o in_c)

# A program of its own, since it replaces operator new.
vulcu_add_cuda_program(libraries_no_memory SOURCES no_memory.cpp
  FLAGS -O1 -std=c++17 -lcublas -lcurand "-Xlinker=-rpath=$ORIGIN" OUTPUT_DIRECTORY "${programs}")
add_test(NAME libraries_no_memory COMMAND "${programs}/libraries_no_memory")
