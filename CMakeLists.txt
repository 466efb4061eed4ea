cmake_minimum_required(VERSION 3.22)
project(Simweft VERSION 0.1.0 DESCRIPTION "A system-of-systems simulator" LANGUAGES CXX)

option(SIMWEFT_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SIMWEFT_WERROR "Treat warnings as errors" OFF)

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Parts.cmake)

add_subdirectory(src)
simweft_add_subdirectories(models)
if(SIMWEFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
