simweft_add_subdirectories(${CMAKE_CURRENT_SOURCE_DIR})
simweft_add_subdirectories(${CMAKE_CURRENT_SOURCE_DIR}/simulators)
