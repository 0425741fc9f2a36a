# taumix_add_chains(<target> <name>... [WITH <name>...])
#
# Registers built-in chains: host/chains/built_in/NAME.cpp has the function taumix::NAME::type().
# The program, its help and the conformance tests all learn of it from here. With CUDA, nvcc compiles
# the sources, and so makes kernels of their rules. The sources of one call are compiled together,
# WITH others that they share.
function(taumix_add_chains target first)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" WITH)
  set(sources ${arg_UNPARSED_ARGUMENTS} ${arg_WITH})
  list(TRANSFORM sources REPLACE ".+" "host/chains/built_in/\\0.cpp")
  taumix_bundle(sources ${first} ${sources})
  target_sources(${target} PRIVATE ${sources})
  if(TAUMIX_HAS_CUDA)
    set_source_files_properties(${sources} PROPERTIES LANGUAGE CUDA)
  endif()

  get_target_property(earlier ${target} TAUMIX_CHAINS)
  set_property(TARGET ${target} APPEND PROPERTY TAUMIX_CHAINS ${arg_UNPARSED_ARGUMENTS})
  set_property(TARGET ${target} APPEND PROPERTY TAUMIX_CHAIN_SOURCES ${sources})
  if(earlier)
    return()
  endif()

  # The list is filled in when the build system is generated, after every chain has been added.
  set(chains "$<TARGET_PROPERTY:${target},TAUMIX_CHAINS>")
  set(registry ${CMAKE_CURRENT_BINARY_DIR}/${target}_registry.cpp)
  file(GENERATE OUTPUT ${registry} CONTENT "// Written by taumix_add_chains.
#include \"taumix/detail/chain.hpp\"

namespace taumix {
namespace $<JOIN:${chains}, { ChainType type()$<SEMICOLON> }\nnamespace > { ChainType type(); }

std::vector<ChainType> built_in_chain_types() {
  return {$<JOIN:${chains},::type()$<COMMA> >::type()};
}
}  // namespace taumix
")
  target_sources(${target} PRIVATE ${registry})
  set_property(TARGET ${target} APPEND PROPERTY TAUMIX_CHAIN_SOURCES ${registry})
endfunction()
