set(programs "${PROJECT_BINARY_DIR}/tests/bin")

get_target_property(solvers double_slit_objects SOLVERS)
vulcu_add_cuda_program(double_slit_physics SOURCES kernels.cu physics.cu ../conformance/harness.cu ${solvers}
  FLAGS -O1 -std=c++20 "-I${PROJECT_SOURCE_DIR}/apps/double-slit" OUTPUT_DIRECTORY "${programs}")
add_dependencies(double_slit_physics double_slit_objects)
vulcu_add_device_test(double_slit_physics COMMAND "${programs}/double_slit_physics" --no-skips small.)
vulcu_add_device_test(double_slit_physics_full COMMAND "${programs}/double_slit_physics" --no-skips full. LABELS full)

get_target_property(mpirun double-slit MPIRUN)
foreach(topic config docs outputs ranks)
  vulcu_add_device_test(double_slit_${topic} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${topic}_test.py"
    ENVIRONMENT "DOUBLE_SLIT=$<TARGET_FILE:double-slit>" "DOUBLE_SLIT_PLAIN=${programs}/double-slit-plain"
      "MPIRUN=$<$<BOOL:${mpirun}>:${mpirun}>" "FFMPEG=$<$<BOOL:${VULCU_FFMPEG}>:${VULCU_FFMPEG}>")
endforeach()
