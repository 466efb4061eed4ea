simweft_part(ship USES continuous)
