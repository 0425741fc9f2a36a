if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  message(FATAL_ERROR "TAUMIX_FUZZ needs Clang, for libFuzzer")
endif()

set(sanitizers address,undefined -fno-sanitize-recover=all)
# Every other folder uses this one, and so takes its options.
target_compile_options(taumix_kernels PUBLIC -fsanitize=fuzzer-no-link,${sanitizers} -gline-tables-only -O1)
target_compile_definitions(taumix_kernels PUBLIC _GLIBCXX_ASSERTIONS)

foreach(target readers results)
  add_executable(fuzz_${target} ${target}.cpp)
  target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer,${sanitizers})
  target_link_libraries(fuzz_${target} PRIVATE taumix_commands taumix fmt::fmt nlohmann_json::nlohmann_json)
endforeach()
