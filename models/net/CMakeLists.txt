simweft_part(net USES network)
