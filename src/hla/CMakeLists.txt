simweft_part(hla USES fom mpi process resolution LIBRARIES ${CMAKE_DL_LIBS})

# Only the plug-in links an RTI, and only `--rti` loads it. Its source is installed too, to be built later.
install(DIRECTORY plugin/ DESTINATION ${CMAKE_INSTALL_DATADIR}/simweft/rti-plugin)
if(SIMWEFT_RTI_ROOT OR NOT "$ENV{SIMWEFT_RTI_ROOT}" STREQUAL "")
  add_subdirectory(plugin)
  add_dependencies(simweft simweft-rti)
endif()
