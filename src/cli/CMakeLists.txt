find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(simweft_cli ${sources})
set_target_properties(simweft_cli PROPERTIES OUTPUT_NAME simweft INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
target_link_libraries(simweft_cli PRIVATE simweft CLI11::CLI11 fmt::fmt Threads::Threads)
# It only reads flags and prints, and optimising CLI11 takes long.
target_compile_options(simweft_cli PRIVATE -O0)
install(TARGETS simweft_cli)
