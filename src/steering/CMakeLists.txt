simweft_part(steering USES results)
