find_package(Boost CONFIG REQUIRED)
find_package(pugixml REQUIRED)

simweft_part(fom USES adapter LIBRARIES Boost::headers pugixml::pugixml)
