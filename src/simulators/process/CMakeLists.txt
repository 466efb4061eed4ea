simweft_part(process USES bus LIBRARIES ${CMAKE_DL_LIBS})
