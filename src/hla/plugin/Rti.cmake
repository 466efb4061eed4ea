# simweft_use_rti(TARGET) compiles and links a target against the RTI that is installed in SIMWEFT_RTI_ROOT.

if(NOT "$ENV{SIMWEFT_RTI_ROOT}" STREQUAL "")
  set(SIMWEFT_RTI_ROOT $ENV{SIMWEFT_RTI_ROOT} CACHE PATH "Where an IEEE 1516-2010 RTI is installed" FORCE)
endif()

function(simweft_use_rti target)
  # The standard names the headers and the libraries, but not their folders.
  file(GLOB headers ${SIMWEFT_RTI_ROOT}/include/RTI/RTIambassador.h ${SIMWEFT_RTI_ROOT}/include/*1516[eE]/RTI/RTIambassador.h)
  foreach(name rti fedtime)
    file(GLOB ${name} ${SIMWEFT_RTI_ROOT}/lib*/lib${name}1516e.so ${SIMWEFT_RTI_ROOT}/lib*/lib${name}1516e64.so
         ${SIMWEFT_RTI_ROOT}/lib*/*/lib${name}1516e.so ${SIMWEFT_RTI_ROOT}/lib*/*/lib${name}1516e64.so)
    list(POP_BACK ${name} ${name}_library)
  endforeach()
  if(NOT SIMWEFT_RTI_ROOT OR NOT headers OR NOT rti_library)
    message(FATAL_ERROR "SIMWEFT_RTI_ROOT is \"${SIMWEFT_RTI_ROOT}\", which lacks RTI/RTIambassador.h under include "
                        "or librti1516e.so under lib. Set it to where an IEEE 1516-2010 RTI is installed.")
  endif()
  list(GET headers 0 header)
  get_filename_component(folder ${header}/../.. ABSOLUTE)
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
  target_link_libraries(${target} PRIVATE ${rti_library} ${fedtime_library})
  # The RTI calls the library of times without naming it as a need of its own.
  target_link_options(${target} PRIVATE LINKER:--no-as-needed)
  # The standard's headers have exception specifications and auto_ptr, which C++17 removed.
  set_target_properties(${target} PROPERTIES CXX_STANDARD 14)
  target_compile_options(${target} PRIVATE -Wno-deprecated -Wno-deprecated-declarations)
endfunction()
