# Folders depend one way. No target has the root of the sources on its include path; each sees the
# folders that it uses through links in the build tree, so any other include fails to compile.

function(taumix_show_folder target scope folder)
  cmake_path(GET folder FILENAME name)
  set(root ${PROJECT_BINARY_DIR}/folders/${name})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} ${scope} ${root})
endfunction()

# taumix_use_folders(<target> <name>...)
#
# Lets a target include those folders, and all that they use.
function(taumix_use_folders target)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_PROPERTY:taumix_\\0,INTERFACE_INCLUDE_DIRECTORIES>"
    OUTPUT_VARIABLE roots)
  target_include_directories(${target} PRIVATE ${roots})
  target_link_libraries(${target} PUBLIC taumix_headers)
endfunction()

# taumix_add_folder(<folder> [USES <name>...] [SOURCES <glob>...] [ALONE <source>...] [COLD])
#
# Compiles a folder as the target taumix_<name>, and adds its objects to TAUMIX_OBJECTS.
function(taumix_add_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg COLD "" "USES;SOURCES;ALONE")
  cmake_path(GET folder FILENAME name)
  set(globs *.cpp ${arg_SOURCES})
  list(TRANSFORM globs PREPEND ${folder}/)
  list(TRANSFORM arg_ALONE PREPEND ${folder}/)
  list(TRANSFORM arg_USES PREPEND taumix_)
  if(arg_COLD)
    set(cold COLD)
  endif()

  add_library(taumix_${name} OBJECT ${arg_ALONE})
  taumix_add_bundle(taumix_${name} ${name} ${globs} EXCEPT ${arg_ALONE} ${cold})
  taumix_show_folder(taumix_${name} PUBLIC ${folder})
  target_include_directories(taumix_${name} SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR})
  target_link_libraries(taumix_${name}
    PUBLIC taumix_headers ${arg_USES} PRIVATE ${TAUMIX_LIBRARIES} nlohmann_json::nlohmann_json)
  set(TAUMIX_OBJECTS ${TAUMIX_OBJECTS} $<TARGET_OBJECTS:taumix_${name}> PARENT_SCOPE)
endfunction()
