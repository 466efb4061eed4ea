pkg_check_modules(tomlplusplus REQUIRED IMPORTED_TARGET tomlplusplus)

simweft_part(
  scenario
  USES results
       resolution
       mpi
       ode
       hla
       process
       federation
       fmu
       builtin
       simulator_devs
       simulator_network
       steering
       table
  LIBRARIES PkgConfig::tomlplusplus)
