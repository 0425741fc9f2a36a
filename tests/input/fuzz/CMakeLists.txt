if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  message(FATAL_ERROR "TAUMIX_FUZZ needs Clang, for libFuzzer")
endif()

# The readers are compiled again, instrumented, with the little else that they need.
get_target_property(sources taumix_core SOURCES)
list(FILTER sources INCLUDE REGEX "host/(input/|output/numbers|exact/transitions)")
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/ REGEX "^host/")

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_executable(fuzz_readers readers.cpp ${sources})
target_compile_options(fuzz_readers PRIVATE ${sanitizers} -gline-tables-only
  -Wno-deprecated-declarations) # libstdc++ 12 uses a function that it deprecates
target_compile_definitions(fuzz_readers PRIVATE _GLIBCXX_ASSERTIONS)
target_link_options(fuzz_readers PRIVATE ${sanitizers})
target_include_directories(fuzz_readers SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
target_link_libraries(fuzz_readers PRIVATE taumix_headers fmt::fmt)
