# SUNDIALS' own CMake package asks for MPI and PETSc, which the serial solver does not need.
find_library(SUNDIALS_CVODE sundials_cvode REQUIRED)

simweft_part(continuous USES devs LIBRARIES ${SUNDIALS_CVODE})
