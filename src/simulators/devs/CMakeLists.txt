simweft_part(simulator_devs USES bus devs tables)
