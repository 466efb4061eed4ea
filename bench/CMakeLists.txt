file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(simweft-bench ${sources})
target_link_libraries(simweft-bench PRIVATE simweft fmt::fmt ${SUNDIALS_CVODE})

# The compiler stops inlining in a translation unit as large as all of these, which no user's models would make.
set_target_properties(simweft-bench PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP others)
set_source_files_properties(awkward.cpp devstone.cpp grow.cpp life.cpp phold.cpp PROPERTIES UNITY_GROUP kernel)
