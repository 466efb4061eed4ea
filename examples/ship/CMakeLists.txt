# torpedo.fmu, for the variant `motion = "fmu"`. It knows nothing of Simweft.
add_library(torpedo MODULE torpedo/torpedo.cpp)
simweft_pack_fmu(${CMAKE_CURRENT_BINARY_DIR}/torpedo.fmu LIBRARY torpedo VERSION 3
                 DESCRIPTION torpedo/modelDescription.xml)
add_custom_target(torpedo_fmu ALL DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/torpedo.fmu)
add_dependencies(simweft_cli torpedo_fmu)
