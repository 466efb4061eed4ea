simweft_part(bus USES core)
