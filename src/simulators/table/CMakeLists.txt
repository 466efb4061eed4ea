simweft_part(table USES bus tables)
