simweft_part(ode USES continuous simulator_devs)
