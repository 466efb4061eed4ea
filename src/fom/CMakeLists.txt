find_package(pugixml REQUIRED)

simweft_part(fom USES adapter LIBRARIES pugixml::pugixml)
