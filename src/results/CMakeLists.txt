find_package(SQLite3 REQUIRED)
find_package(Boost REQUIRED)

simweft_part(results USES bus LIBRARIES SQLite::SQLite3 Boost::headers)
