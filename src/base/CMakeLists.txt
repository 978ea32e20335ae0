add_library(vulcu_base STATIC environment.cpp log.cpp notes.cpp os.cpp shared_copy.cpp streaming_copy.cpp text.cpp)
target_include_directories(vulcu_base PUBLIC "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(vulcu_base PUBLIC ${CMAKE_DL_LIBS})
