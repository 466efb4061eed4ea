# `cpack` in the build tree makes the package simweft, and one for each optional part that was built. Only those
# depend on MPI or ns-3. The plug-in for an RTI is left out, since no package can bring the RTI.

set(SIMWEFT_MAINTAINER "Simweft developers" CACHE STRING "The Maintainer field of the Debian packages")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME simweft)
set(CPACK_PACKAGE_CONTACT ${SIMWEFT_MAINTAINER})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

set(CPACK_COMPONENTS_ALL core)
set(CPACK_DEBIAN_CORE_PACKAGE_NAME simweft)
set(CPACK_DEBIAN_CORE_DESCRIPTION "The simweft command, its library and headers, and the examples.")
set(CPACK_DEBIAN_CORE_PACKAGE_RECOMMENDS python3)
set(CPACK_DEBIAN_CORE_PACKAGE_SUGGESTS "simweft-mpi, simweft-ns3, cmake, g++")

if(TARGET simweft-mpi)
  list(APPEND CPACK_COMPONENTS_ALL mpi)
  set(CPACK_DEBIAN_MPI_DESCRIPTION "The module that spreads runs and studies over the ranks of mpirun.")
  set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "simweft (= ${PROJECT_VERSION})")
  set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS openmpi-bin)
endif()
if(TARGET simweft-ns3)
  list(APPEND CPACK_COMPONENTS_ALL ns3)
  set(CPACK_DEBIAN_NS3_DESCRIPTION "The radio network on ns-3. Like ns-3, it is under GPL-2.0-only.")
  set(CPACK_DEBIAN_NS3_PACKAGE_DEPENDS "simweft (= ${PROJECT_VERSION})")
endif()

include(CPack)
