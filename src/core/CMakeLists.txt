find_package(simdjson REQUIRED)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_library(UDUNITS_LIBRARY udunits2 REQUIRED)

simweft_part(core
  LIBRARIES simdjson::simdjson PkgConfig::muparser PkgConfig::utf8proc PkgConfig::xxhash ${UDUNITS_LIBRARY})

configure_file(version.hpp.in include/simweft/core/version.hpp)
target_include_directories(simweft_core PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/include)
target_include_directories(simweft INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/include/ TYPE INCLUDE)
