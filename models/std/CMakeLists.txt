simweft_part(std USES devs)
