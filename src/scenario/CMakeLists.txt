pkg_check_modules(tomlplusplus REQUIRED IMPORTED_TARGET tomlplusplus)

simweft_part(
  scenario
  USES results
       resolution
       mpi
       ode
       process
       federation
       fmu
       builtin
       simulator_devs
       table
  LIBRARIES PkgConfig::tomlplusplus)
