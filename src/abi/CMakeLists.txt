add_library(vulcu_abi STATIC module_format.cpp consistency.cpp features.cpp footprint.cpp)
target_link_libraries(vulcu_abi PUBLIC vulcu_base)
