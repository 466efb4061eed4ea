# The extension simweft._core. pip builds it with the rest of Simweft, unless the variable SIMWEFT_BUILD names a
# finished build tree: then this folder is the whole project, and the wheel takes the rest from that tree.
if(NOT TARGET simweft)
  cmake_minimum_required(VERSION 3.22)
  project(SimweftPython LANGUAGES CXX)
  cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH checkout)
  file(REAL_PATH $ENV{SIMWEFT_BUILD} built BASE_DIRECTORY ${checkout})
  include(${built}/lib/cmake/Simweft/SimweftConfig.cmake)
  include(GNUInstallDirs)
  include(${checkout}/cmake/Toolchain.cmake)
  install(CODE "execute_process(COMMAND \"${CMAKE_COMMAND}\" --install \"${built}\" --prefix \"\${CMAKE_INSTALL_PREFIX}\"
                                --strip COMMAND_ERROR_IS_FATAL ANY)")
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
# A run's options are read by the command line's own code.
set(cli ${CMAKE_CURRENT_SOURCE_DIR}/../src/cli)
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS ${sources}
                    ${cli}/command.cpp ${cli}/precedent.cpp ${cli}/steering_flags.cpp)
target_include_directories(_core PRIVATE ${cli})
target_link_libraries(_core PRIVATE Simweft::simweft fmt::fmt)
set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 INSTALL_RPATH $ORIGIN/lib)
# The time goes into Python itself, and optimising further takes long.
target_compile_options(_core PRIVATE -O1)
target_compile_options(nanobind-static PRIVATE -O1 -w)
install(TARGETS _core DESTINATION .)
file(GLOB notice ${nanobind_ROOT}/../../nanobind-*.dist-info/licenses/LICENSE)
install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/simweft/notices RENAME nanobind)
