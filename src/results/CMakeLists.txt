pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
find_package(Boost CONFIG REQUIRED)

simweft_part(results USES bus LIBRARIES PkgConfig::sqlite Boost::headers)
