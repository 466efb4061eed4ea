# find_package(Simweft) gives the library Simweft::simweft and the function simweft_add_plugin.
include(${CMAKE_CURRENT_LIST_DIR}/SimweftTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Plugin.cmake)
