# taumix_bundle(<variable> <name> <source>...)
#
# Sets <variable> to one generated file that includes all the sources. Most of a source's compile
# time goes into the same headers and templates, so this builds several times faster. Unlike CMake's
# own unity builds, it serves nvcc too, and each bundle can have options of its own.
function(taumix_bundle variable name)
  set(sources)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    list(APPEND sources ${source})
  endforeach()
  if(NOT TAUMIX_BUNDLE)
    set(${variable} ${sources} PARENT_SCOPE)
    return()
  endif()

  # Clang's analyzer looks into included sources only from a file that has this word in its name.
  set(bundle ${PROJECT_BINARY_DIR}/bundles/${name}.UnifiedSource.cpp)
  list(TRANSFORM sources REPLACE ".+" "#include \"\\0\"  // NOLINT(bugprone-suspicious-include)\n")
  list(JOIN sources "" includes)
  file(CONFIGURE OUTPUT ${bundle} CONTENT "${includes}")
  set(${variable} ${bundle} PARENT_SCOPE)
endfunction()

# taumix_add_bundle(<target> <name> <glob>... [EXCEPT <source>...] [COLD])
#
# Adds the matching sources. COLD code, which takes no noticeable time to run, is optimized less.
function(taumix_add_bundle target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg COLD "" EXCEPT)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${arg_UNPARSED_ARGUMENTS})
  list(REMOVE_ITEM sources "" ${arg_EXCEPT})
  taumix_bundle(bundle ${name} ${sources})
  target_sources(${target} PRIVATE ${bundle})
  if(arg_COLD)
    set_source_files_properties(${bundle} PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>)
  endif()
endfunction()
