simweft_part(mpi USES bus LIBRARIES ${CMAKE_DL_LIBS})

# Only this module links MPI, and only `--mpi` loads it. Without MPI the rest builds all the same.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(MPI_FOUND)
  add_library(simweft-mpi MODULE module/world.cpp)
  target_include_directories(simweft-mpi PRIVATE $<TARGET_PROPERTY:simweft_bus,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(simweft-mpi PRIVATE MPI::MPI_CXX)
  set_target_properties(simweft-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(simweft simweft-mpi)
  install(TARGETS simweft-mpi DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
