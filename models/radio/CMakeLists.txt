simweft_part(radio USES devs)
