file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(simweft-bench ${sources})
target_link_libraries(simweft-bench PRIVATE simweft fmt::fmt ${SUNDIALS_CVODE})
