# tests/cli/test_hla.py builds this folder against the RTI under test.
cmake_minimum_required(VERSION 3.16)
project(Host CXX)
include(../../../src/hla/plugin/Rti.cmake)
add_executable(host host.cpp)
simweft_use_rti(host)
