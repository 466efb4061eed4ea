pkg_check_modules(geos REQUIRED IMPORTED_TARGET geos)
find_path(NANOFLANN_INCLUDE_DIR nanoflann.hpp REQUIRED)

simweft_part(network USES devs LIBRARIES PkgConfig::geos)
target_include_directories(simweft_network SYSTEM PRIVATE ${NANOFLANN_INCLUDE_DIR})
