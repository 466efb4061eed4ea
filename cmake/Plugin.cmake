# simweft_add_plugin(NAME source...)
#
# Builds NAME.so, a library of models for a scenario's `plugins` key.
function(simweft_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "")
  target_link_libraries(${name} PRIVATE Simweft::simweft)
endfunction()
