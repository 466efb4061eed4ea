simweft_part(wargame USES devs)
