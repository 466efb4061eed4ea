# The plug-in through which Simweft calls an IEEE 1516-2010 RTI. It needs nothing of Simweft, so this folder also
# builds by itself.
cmake_minimum_required(VERSION 3.16)
project(SimweftRti CXX)
include(GNUInstallDirs)
include(${CMAKE_CURRENT_SOURCE_DIR}/Rti.cmake)

add_library(simweft-rti MODULE plugin.cpp)
simweft_use_rti(simweft-rti)
set_target_properties(simweft-rti PROPERTIES CXX_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON
                                             BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS simweft-rti DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT rti)
