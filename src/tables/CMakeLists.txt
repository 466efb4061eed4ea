find_package(simdjson REQUIRED)

simweft_part(tables USES core LIBRARIES simdjson::simdjson)
