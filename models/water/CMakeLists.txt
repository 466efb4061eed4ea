simweft_part(water USES devs network)
