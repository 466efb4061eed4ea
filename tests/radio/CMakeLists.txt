if(TARGET simweft-ns3)
  add_dependencies(test_radio simweft-ns3)
endif()
