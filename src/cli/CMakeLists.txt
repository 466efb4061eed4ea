find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(simweft_cli ${sources})
set_target_properties(simweft_cli PROPERTIES OUTPUT_NAME simweft)
target_link_libraries(simweft_cli PRIVATE simweft CLI11::CLI11 fmt::fmt Threads::Threads)
# It only reads flags and prints, and optimising CLI11 takes long.
target_compile_options(simweft_cli PRIVATE -O0)
install(TARGETS simweft_cli)

foreach(file CMakeLists.txt models.cpp scenario.toml)
  simweft_embed(simweft_cli starter/${file} starter/${file})
endforeach()
# Only so that the linters know how it is compiled.
simweft_add_plugin(starter_models EXCLUDE_FROM_ALL starter/models.cpp)
