find_package(Boost CONFIG REQUIRED)
pkg_check_modules(geographiclib REQUIRED IMPORTED_TARGET geographiclib)

simweft_part(federation USES fom hla resolution LIBRARIES Boost::headers PkgConfig::geographiclib)
