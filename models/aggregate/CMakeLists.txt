simweft_part(aggregate USES devs)
