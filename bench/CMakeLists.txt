find_package(benchmark REQUIRED)

add_executable(taumix_bench main.cpp plain_loops.cpp)
target_link_libraries(taumix_bench PRIVATE taumix benchmark::benchmark)

# The baseline gets every advantage that its author would give it.
if(NOT CMAKE_CROSSCOMPILING)
  set_source_files_properties(plain_loops.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
endif()
