# taumix_add_chain(<target> <name> <source>)
#
# Registers the chain that <source> describes with the function taumix::<name>::type(). The program,
# its help, the conformance tests and the benchmark all learn of it from here. With CUDA, nvcc
# compiles the source, and so makes kernels of its rules.
function(taumix_add_chain target name source)
  cmake_path(ABSOLUTE_PATH source)
  target_sources(${target} PRIVATE ${source})
  if(TAUMIX_HAS_CUDA)
    set_source_files_properties(${source} PROPERTIES LANGUAGE CUDA)
  endif()

  get_target_property(earlier ${target} TAUMIX_CHAINS)
  set_property(TARGET ${target} APPEND PROPERTY TAUMIX_CHAINS ${name})
  set_property(TARGET ${target} APPEND PROPERTY TAUMIX_CHAIN_SOURCES ${source})
  if(earlier)
    return()
  endif()

  # The list is filled in when the build system is generated, after every chain has been added.
  set(chains "$<TARGET_PROPERTY:${target},TAUMIX_CHAINS>")
  set(registry ${CMAKE_CURRENT_BINARY_DIR}/${target}_registry.cpp)
  file(GENERATE OUTPUT ${registry} CONTENT "// Written by taumix_add_chain.
#include \"taumix/chain.hpp\"

namespace taumix {
namespace $<JOIN:${chains}, { ChainType type()$<SEMICOLON> }\nnamespace > { ChainType type(); }

std::span<const ChainType> chain_types() {
  static const std::vector<ChainType> types{$<JOIN:${chains},::type()$<COMMA> >::type()};
  return types;
}
}  // namespace taumix
")
  target_sources(${target} PRIVATE ${registry})
  set_property(TARGET ${target} APPEND PROPERTY TAUMIX_CHAIN_SOURCES ${registry})
endfunction()
