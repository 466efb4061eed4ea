simweft_part(resolution USES adapter tables)
