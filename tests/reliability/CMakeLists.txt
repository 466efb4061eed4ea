# Some parsers have private headers only.
target_include_directories(test_reliability PRIVATE ${PROJECT_SOURCE_DIR}/src)
