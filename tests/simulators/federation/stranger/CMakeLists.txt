# tests/cli/test_federations.py builds this folder against the RTI under test.
cmake_minimum_required(VERSION 3.16)
project(Stranger CXX)
include(../../../../src/hla/plugin/Rti.cmake)
add_executable(stranger stranger.cpp)
simweft_use_rti(stranger)
