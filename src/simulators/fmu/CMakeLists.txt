find_package(pugixml REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)

simweft_part(fmu USES continuous process LIBRARIES pugixml::pugixml PkgConfig::libzip ${CMAKE_DL_LIBS})

# The child process of an isolated FMU.
add_executable(simweft-fmu-host host/main.cpp)
target_link_libraries(simweft-fmu-host PRIVATE simweft)
install(TARGETS simweft-fmu-host)
if(TARGET simweft_cli)
  add_dependencies(simweft_cli simweft-fmu-host)
endif()
