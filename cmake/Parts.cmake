# Users link one library, `simweft`. It is put together from parts, one for each folder of src/ and models/.

add_library(simweft SHARED)
add_library(Simweft::simweft ALIAS simweft)
# One file with one name, since a wheel cannot hold links.
set_target_properties(simweft PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(simweft PUBLIC cxx_std_20)
target_compile_options(simweft INTERFACE -ffp-contract=off)
target_link_options(simweft PRIVATE LINKER:-Bsymbolic-functions)

# simweft_part(NAME [USES part...] [LIBRARIES target...])
#
# Compiles the current folder into the library. The folder sees the public headers (include/) of the parts
# that it USES, and of those that they use, and no others. LIBRARIES stay out of its public headers.
function(simweft_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "USES;LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(TRANSFORM part_USES PREPEND simweft_)
  add_library(simweft_${name} OBJECT ${sources})
  target_include_directories(simweft_${name} PUBLIC include)
  target_link_libraries(simweft_${name} PUBLIC ${part_USES} PRIVATE fmt::fmt Threads::Threads ${part_LIBRARIES})
  target_link_libraries(simweft PRIVATE $<BUILD_INTERFACE:simweft_${name}>)
  target_include_directories(simweft INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  install(DIRECTORY include/ TYPE INCLUDE)
endfunction()

# Adds each folder in `parent` that has a CMakeLists.txt.
function(simweft_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
