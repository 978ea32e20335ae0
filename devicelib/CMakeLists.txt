# devicelib.bc: the device's math, intrinsics and atomics, as nvptx64 bitcode that vulcc links into kernels.
foreach(tool llvm-dis llvm-link opt)
  find_program(VULCU_${tool} ${tool} PATHS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)
endforeach()
find_file(VULCU_OCML ocml.bc PATH_SUFFIXES lib/amdgcn/bitcode amdgcn/bitcode REQUIRED)

set(flags --no-default-config --target=nvptx64-nvidia-cuda -std=c++20 -nostdlibinc -fno-exceptions
  -fno-convergent-functions -fno-math-errno -ffp-contract=off -fno-ident -O2 -Wall -Wextra
  "-I${PROJECT_SOURCE_DIR}/src" "-I${PROJECT_SOURCE_DIR}/include/cuda")
if(CMAKE_COMPILE_WARNING_AS_ERROR)
  list(APPEND flags -Werror)
endif()

# In the order of the link. atomics.ll is generated, and each of the others comes from the .cpp of its name.
set(own expansions.bc float_intrinsics.bc integer_intrinsics.bc math_api.bc strings.bc
  "${CMAKE_CURRENT_BINARY_DIR}/atomics.ll" checks.bc device_runtime.bc error_names.bc heap.bc services.bc
  matrices.bc narrow_floats.bc simd_intrinsics.bc pitched_textures.bc surfaces.bc textures.bc)
set(compiled ${own} ocml_support.bc)
list(FILTER compiled INCLUDE REGEX "\\.bc$")
foreach(bitcode IN LISTS compiled)
  cmake_path(GET bitcode STEM name)
  add_custom_command(OUTPUT ${name}.bc
    COMMAND "${VULCU_CLANG}" ${flags} -Xclang -disable-llvm-passes -emit-llvm -c
      "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp" -o ${name}.bc -MD -MF ${name}.d
    DEPENDS ${name}.cpp
    DEPFILE ${name}.d
    VERBATIM)
endforeach()

include(atomics.cmake)
vulcu_write_atomics("${CMAKE_CURRENT_BINARY_DIR}/atomics.ll")

add_custom_command(OUTPUT ocml.ll
  COMMAND "${VULCU_llvm-dis}" "${VULCU_OCML}" -o ocml_amdgcn.ll
  COMMAND "${CMAKE_COMMAND}" -DINPUT=ocml_amdgcn.ll -DOUTPUT=ocml.ll -P "${CMAKE_CURRENT_SOURCE_DIR}/port_ocml.cmake"
  DEPENDS "${VULCU_OCML}" port_ocml.cmake
  VERBATIM)

# Every function comes out whole, with no helper left to call. Vectors would only have to be taken apart again.
set(library "${PROJECT_BINARY_DIR}/lib/vulcu/devicelib.bc")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib/vulcu")
add_custom_command(OUTPUT "${library}"
  COMMAND "${VULCU_llvm-link}" --suppress-warnings ${own} -o own.bc
  COMMAND "${VULCU_llvm-link}" --suppress-warnings --only-needed --internalize own.bc ocml.ll ocml_support.bc -o linked.bc
  COMMAND "${VULCU_opt}" linked.bc -o optimized.bc -force-attribute=alwaysinline
    "-passes=forceattrs,always-inline,function(scalarizer),default<O2>" -vectorize-slp=false -vectorize-loops=false
    -disable-vector-combine -disable-loop-unrolling
  COMMAND "${VULCU_opt}" optimized.bc -o "${library}" -passes=forceattrs,strip -force-remove-attribute=alwaysinline
  DEPENDS ${own} ocml.ll ocml_support.bc
  COMMENT "Linking devicelib.bc"
  VERBATIM)
add_custom_target(devicelib ALL DEPENDS "${library}")
