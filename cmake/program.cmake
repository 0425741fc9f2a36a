# taumix_add_program(<name> <header>...)
#
# Builds a program with taumix's whole command line, and the chain of each header: NAME.hpp has the
# struct NAME::Model. If taumix was built with CUDA, nvcc compiles it, and so makes its kernels.
macro(taumix_add_program name)
  get_target_property(taumix_uses_cuda taumix::taumix TAUMIX_USES_CUDA)
  if(taumix_uses_cuda)
    taumix_enable_cuda()
    set(taumix_uses_cuda ${TAUMIX_HAS_CUDA})
  endif()
  taumix_write_program(${name} ${ARGN})
endmacro()

function(taumix_write_program name)
  set(includes)
  set(chains)
  foreach(header IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH header)
    cmake_path(GET header STEM space)
    # Results carry the hash, so that those of an older header are not continued.
    file(SHA256 ${header} hash)
    string(SUBSTRING ${hash} 0 12 hash)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    string(APPEND includes "#include \"${header}\"\n")
    string(APPEND chains "taumix::describe<${space}::Model>(\"${hash}\"), ")
  endforeach()

  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}_main.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[// Written by taumix_add_program.
#include <taumix/command_line.hpp>
@includes@
int main(int argc, char** argv) { return taumix::run_program(argc, argv, "@name@", {@chains@}); }
]])
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE taumix::command_line)
  # A project with no build type would otherwise step tens of times slower.
  target_compile_options(${name} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
  if(taumix_uses_cuda)
    set_source_files_properties(${source} PROPERTIES LANGUAGE CUDA)
    taumix_report_from_headers(${name})
  endif()
endfunction()

# nvcc reports nothing from system headers, as installed ones are, not even a kernel's call of a host
# function. Reached through links in the build tree, they are ordinary headers.
function(taumix_report_from_headers name)
  if(NOT TARGET taumix::headers)
    return()
  endif()
  get_target_property(folders taumix::headers INTERFACE_INCLUDE_DIRECTORIES)
  list(GET folders 0 installed)
  set(links ${CMAKE_CURRENT_BINARY_DIR}/taumix_headers)
  file(MAKE_DIRECTORY ${links})
  file(CREATE_LINK ${installed}/taumix ${links}/taumix SYMBOLIC)
  target_include_directories(${name} BEFORE PRIVATE ${links})
endfunction()
