simweft_part(devs USES core LIBRARIES ${CMAKE_DL_LIBS})
