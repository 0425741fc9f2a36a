cmake_minimum_required(VERSION 3.22)
project(taumix VERSION 0.1.0 LANGUAGES CXX)

option(TAUMIX_CUDA "Build the CUDA back end if nvcc is found" ON)
option(TAUMIX_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TAUMIX_BENCH "Build the benchmark" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")

include(cmake/cuda.cmake)
include(cmake/chains.cmake)

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(hwy 1.0 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/math/special_functions/beta.hpp REQUIRED)

add_library(taumix_headers INTERFACE)
target_include_directories(taumix_headers INTERFACE include .)
target_compile_features(taumix_headers INTERFACE cxx_std_20)

# Everything that is the same with CUDA, without it, and under the tests' shim.
add_library(taumix_core OBJECT
  host/chains/coloring_one_hot.cpp
  host/chains/common.cpp
  host/chains/laws.cpp
  host/chains/lookup.cpp
  host/chains/weights.cpp
  host/exact/check.cpp
  host/exact/dense.cpp
  host/exact/exact.cpp
  host/exact/explorer.cpp
  host/exact/powers.cpp
  host/exact/solver.cpp
  host/exact/transitions.cpp
  host/output/check_report.cpp
  host/output/command.cpp
  host/output/csv.cpp
  host/output/exact_report.cpp
  host/output/json.cpp
  host/output/json_parts.cpp
  host/output/numbers.cpp
  host/output/text.cpp
  host/output/text_parts.cpp
  host/run/answers.cpp
  host/run/estimate.cpp
  host/run/lower.cpp
  host/run/pilot.cpp
  host/run/request.cpp
  host/run/sampling.cpp
  host/statistics/bounds.cpp
  host/statistics/distance.cpp
  host/statistics/lag.cpp
  host/statistics/summary.cpp
  kernels/cpu/executor.cpp
  kernels/cpu/moves.cpp
  kernels/decoder.cpp
  kernels/executor.cpp
  kernels/sample.cpp
  kernels/script.cpp)
add_subdirectory(host/input)
target_include_directories(taumix_core SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
target_link_libraries(taumix_core
  PUBLIC taumix_headers
  PRIVATE OpenMP::OpenMP_CXX hwy::hwy fmt::fmt nlohmann_json::nlohmann_json)
set_source_files_properties(host/output/json_parts.cpp
  PROPERTIES COMPILE_DEFINITIONS TAUMIX_VERSION="${PROJECT_VERSION}")
# GCC reorders Philox's XORs until the vectors spill from their registers.
set_source_files_properties(kernels/cpu/moves.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-reassoc>)

add_library(taumix STATIC)
add_library(taumix::taumix ALIAS taumix)
target_link_libraries(taumix PUBLIC taumix_headers PRIVATE taumix_core)
if(TAUMIX_HAS_CUDA)
  target_sources(taumix PRIVATE
    kernels/cuda/device.cu kernels/cuda/executor.cpp kernels/cuda/reduce.cu)
  target_link_libraries(taumix PRIVATE CUDA::cudart_static)
else()
  target_sources(taumix PRIVATE kernels/cuda/absent.cpp)
endif()

taumix_add_chain(taumix coloring host/chains/coloring.cpp)
taumix_add_chain(taumix independent_set host/chains/independent_set.cpp)
taumix_add_chain(taumix independent_set_edge host/chains/independent_set_edge.cpp)
taumix_add_chain(taumix independent_set_fixed host/chains/independent_set_fixed.cpp)
taumix_add_chain(taumix ising host/chains/ising.cpp)
taumix_add_chain(taumix move_to_top host/chains/move_to_top.cpp)
taumix_add_chain(taumix transpositions host/chains/transpositions.cpp)
taumix_add_chain(taumix adjacent_transpositions host/chains/adjacent_transpositions.cpp)
taumix_add_chain(taumix riffle host/chains/riffle.cpp)
taumix_add_chain(taumix hypercube host/chains/hypercube.cpp)
taumix_add_chain(taumix cycle host/chains/cycle.cpp)
taumix_add_chain(taumix graph_walk host/chains/graph_walk.cpp)
taumix_add_chain(taumix matrix host/chains/matrix.cpp)

add_executable(taumix_cli
  host/cli/commands.cpp
  host/cli/list.cpp
  host/cli/main.cpp
  host/cli/output_file.cpp
  host/cli/progress_bar.cpp
  host/cli/usage.cpp)
set_target_properties(taumix_cli PROPERTIES OUTPUT_NAME taumix)
target_link_libraries(taumix_cli PRIVATE taumix CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

if(TAUMIX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TAUMIX_BENCH)
  add_subdirectory(bench)
endif()
