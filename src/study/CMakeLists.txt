simweft_part(study USES scenario LIBRARIES ${CMAKE_DL_LIBS})
