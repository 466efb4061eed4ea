# sample2.fmu and sample3.fmu, beside the test programs. The tests of the command line use them too.
add_library(sample_fmu MODULE sample/sample.cpp)
set_target_properties(sample_fmu PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(platform2 linux64)
set(platform3 ${CMAKE_SYSTEM_PROCESSOR}-linux)
foreach(version 2 3)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/sample${version})
  set(archive ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sample${version}.fmu)
  configure_file(sample/fmi${version}.xml ${folder}/modelDescription.xml COPYONLY)
  file(WRITE ${folder}/resources/greeting.txt "hello")
  add_custom_command(
    OUTPUT ${archive}
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:sample_fmu> binaries/${platform${version}}/sample.so
    COMMAND ${CMAKE_COMMAND} -E tar cf ${archive} --format=zip modelDescription.xml binaries resources
    DEPENDS sample_fmu ${folder}/modelDescription.xml
    WORKING_DIRECTORY ${folder})
  list(APPEND archives ${archive})
endforeach()

add_custom_target(sample_fmus ALL DEPENDS ${archives})
add_dependencies(test_simulators_fmu sample_fmus simweft-fmu-host)
target_compile_definitions(test_simulators_fmu PRIVATE SAMPLE_FMUS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
