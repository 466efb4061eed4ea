cmake_minimum_required(VERSION 3.22)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug")
project(MyModels LANGUAGES CXX)

# Finds the Simweft that is on PATH or CMAKE_PREFIX_PATH, or else the one that made this project.
find_package(Simweft REQUIRED PATHS [==[@PREFIX@]==])

simweft_add_plugin(models models.cpp)
