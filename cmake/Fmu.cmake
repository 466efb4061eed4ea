# simweft_pack_fmu(ARCHIVE LIBRARY target DESCRIPTION file VERSION 2|3 [RESOURCES file...])
#
# Adds the rule that packs a module library into an FMU. The description's modelIdentifier is the target's name.
function(simweft_pack_fmu archive)
  cmake_parse_arguments(PARSE_ARGV 1 fmu "" "LIBRARY;DESCRIPTION;VERSION" "RESOURCES")
  set(platform2 linux64)
  set(platform3 ${CMAKE_SYSTEM_PROCESSOR}-linux)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${fmu_LIBRARY}${fmu_VERSION}.unpacked)
  set_target_properties(${fmu_LIBRARY} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  configure_file(${fmu_DESCRIPTION} ${folder}/modelDescription.xml COPYONLY)
  set(contents modelDescription.xml)
  foreach(resource IN LISTS fmu_RESOURCES)
    cmake_path(GET resource FILENAME name)
    configure_file(${resource} ${folder}/resources/${name} COPYONLY)
    list(APPEND contents resources/${name})
  endforeach()
  list(TRANSFORM contents PREPEND ${folder}/ OUTPUT_VARIABLE copies)
  set(binary binaries/${platform${fmu_VERSION}}/${fmu_LIBRARY}.so)
  add_custom_command(
    OUTPUT ${archive}
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:${fmu_LIBRARY}> ${binary}
    COMMAND ${CMAKE_COMMAND} -E tar cf ${archive} --format=zip ${contents} ${binary}
    DEPENDS ${fmu_LIBRARY} ${copies}
    WORKING_DIRECTORY ${folder})
endfunction()
