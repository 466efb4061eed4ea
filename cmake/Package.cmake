# The CMake package, both in the build tree and installed. An installation holds no absolute path of its own,
# so it can be moved.

include(CMakePackageConfigHelpers)
set(package_built ${PROJECT_BINARY_DIR}/lib/cmake/Simweft)
set(package_installed ${CMAKE_INSTALL_LIBDIR}/cmake/Simweft)

foreach(file SimweftConfig.cmake Plugin.cmake)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${file} ${package_built}/${file} COPYONLY)
endforeach()
write_basic_package_version_file(${package_built}/SimweftConfigVersion.cmake COMPATIBILITY SameMinorVersion)
export(TARGETS simweft NAMESPACE Simweft:: FILE ${package_built}/SimweftTargets.cmake)

install(TARGETS simweft EXPORT SimweftTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT SimweftTargets NAMESPACE Simweft:: DESTINATION ${package_installed})
install(FILES ${package_built}/SimweftConfig.cmake ${package_built}/SimweftConfigVersion.cmake
              ${package_built}/Plugin.cmake DESTINATION ${package_installed})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/simweft)
# The notices of the libraries that are compiled in, from where Debian and Ubuntu keep them.
foreach(package libcli11-dev libjs-chart.js libnanoflann-dev libsimdjson-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/simweft/notices
          RENAME ${package} OPTIONAL)
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/simweft
        REGEX "\\.(db|db-shm|db-wal|html|png|class)$|/(__pycache__|build|workshop)$" EXCLUDE)
