add_dependencies(test_ship torpedo_fmu)
target_compile_definitions(test_ship PRIVATE TORPEDO_FMU="${PROJECT_BINARY_DIR}/examples/ship/torpedo.fmu")
