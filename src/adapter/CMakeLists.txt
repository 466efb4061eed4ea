simweft_part(adapter USES bus)
