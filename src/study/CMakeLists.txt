simweft_part(study USES scenario)
