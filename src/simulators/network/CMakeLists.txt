find_package(simdjson REQUIRED)

simweft_part(simulator_network USES network simulator_devs LIBRARIES simdjson::simdjson)
