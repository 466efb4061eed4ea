# simweft-ns3 is the only program that links ns-3, and like ns-3 it is under the GPL. Without ns-3 the rest
# builds all the same. Debian's pkg-config and CMake files for ns-3 name paths that need not exist.
find_path(NS3_INCLUDE_DIR ns3/half-duplex-ideal-phy.h)
find_library(NS3_CORE ns3-core)
if(NOT SIMWEFT_NS3 OR NOT NS3_INCLUDE_DIR OR NOT NS3_CORE)
  message(STATUS "ns-3 was not found or SIMWEFT_NS3 is off, so simweft-ns3 is left out")
  return()
endif()

add_executable(simweft-ns3 main.cpp network.cpp)
target_include_directories(simweft-ns3 SYSTEM PRIVATE ${NS3_INCLUDE_DIR})
target_link_libraries(simweft-ns3 PRIVATE simweft ${NS3_CORE})
foreach(module mobility network propagation spectrum)
  find_library(NS3_${module} ns3-${module} REQUIRED)
  target_link_libraries(simweft-ns3 PRIVATE ${NS3_${module}})
endforeach()
# The time goes into ns-3's own libraries, and optimising its headers takes long.
target_compile_options(simweft-ns3 PRIVATE -O0)
install(TARGETS simweft-ns3 COMPONENT ns3)
install(FILES COPYING DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/simweft-ns3 COMPONENT ns3)
