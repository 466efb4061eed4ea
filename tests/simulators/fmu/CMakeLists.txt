# sample2.fmu and sample3.fmu, beside the test programs. The tests of the command line use them too.
add_library(sample MODULE sample/sample.cpp)
foreach(version 2 3)
  set(archive ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sample${version}.fmu)
  simweft_pack_fmu(${archive} LIBRARY sample VERSION ${version} DESCRIPTION sample/fmi${version}.xml
                   RESOURCES sample/greeting.txt)
  list(APPEND archives ${archive})
endforeach()

add_custom_target(sample_fmus ALL DEPENDS ${archives})
add_dependencies(test_simulators_fmu sample_fmus simweft-fmu-host)
target_compile_definitions(test_simulators_fmu PRIVATE SAMPLE_FMUS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
