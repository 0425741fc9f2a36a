cmake_minimum_required(VERSION 3.22)
file(STRINGS pyproject.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(taumix VERSION ${version} LANGUAGES CXX
  DESCRIPTION "Bounds on the mixing times of Markov chains, from coupled runs")

option(TAUMIX_CUDA "Build the CUDA back end if nvcc is found" ON)
option(TAUMIX_MPI "Build --mpi if an MPI library is found" ON)
option(TAUMIX_BUNDLE "Compile sources in bundles, which is quicker but for small edits" ON)
option(TAUMIX_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TAUMIX_FUZZ "Build the libFuzzer targets, with Clang" OFF)
option(TAUMIX_BENCH "Build the benchmark" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()
# Within a project that has no build type, the chains would otherwise step tens of times slower.
add_compile_options($<$<CONFIG:>:-O3>)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")
# libstdc++ 12 uses a function that it deprecates, in std::stable_sort.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-deprecated-declarations>)

include(GNUInstallDirs)
include(cmake/bundle.cmake)
include(cmake/chains.cmake)
include(cmake/cuda.cmake)
include(cmake/program.cmake)
set(TAUMIX_HAS_CUDA OFF)
if(TAUMIX_CUDA)
  taumix_enable_cuda()
endif()
message(STATUS "taumix: CUDA is ${TAUMIX_HAS_CUDA}")

find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(hwy 1.0 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/math/special_functions/beta.hpp REQUIRED)

add_library(taumix_headers INTERFACE)
set_target_properties(taumix_headers PROPERTIES EXPORT_NAME headers)
target_include_directories(taumix_headers INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${PROJECT_SOURCE_DIR}>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/taumix/detail>")
target_compile_features(taumix_headers INTERFACE cxx_std_20)

# Everything that is the same with CUDA, without it, and under the tests' shim.
# Highway includes the two that are named here several times over.
add_library(taumix_core OBJECT host/exact/dense.cpp kernels/cpu/moves.cpp)
taumix_add_bundle(taumix_core kernels kernels/*.cpp kernels/cpu/executor.cpp)
taumix_add_bundle(taumix_core chain_parts host/chains/coloring_one_hot.cpp host/chains/common.cpp
  host/chains/fixed_size_sets.cpp host/chains/laws.cpp host/chains/lookup.cpp host/chains/weights.cpp)
taumix_add_bundle(taumix_core input host/input/*.cpp)
taumix_add_bundle(taumix_core exact host/exact/*.cpp EXCEPT host/exact/dense.cpp)
taumix_add_bundle(taumix_core statistics host/statistics/*.cpp COLD)
taumix_add_bundle(taumix_core run host/run/*.cpp host/study/*.cpp COLD)
taumix_add_bundle(taumix_core output host/output/*.cpp host/plot/*.cpp COLD)
taumix_add_bundle(taumix_core files host/files/*.cpp host/ranks/*.cpp COLD)
target_include_directories(taumix_core SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR})
set(libraries Threads::Threads OpenMP::OpenMP_CXX hwy::hwy fmt::fmt ${UTF8PROC_LIBRARY})
target_link_libraries(taumix_core PUBLIC taumix_headers PRIVATE ${libraries} nlohmann_json::nlohmann_json)
target_compile_definitions(taumix_core PRIVATE TAUMIX_VERSION="${PROJECT_VERSION}")
# GCC reorders Philox's XORs until the vectors spill from their registers.
set_source_files_properties(kernels/cpu/moves.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-reassoc>)

add_library(taumix STATIC $<TARGET_OBJECTS:taumix_core>)
add_library(taumix::taumix ALIAS taumix)
target_link_libraries(taumix PUBLIC taumix_headers PRIVATE ${libraries})
set_target_properties(taumix PROPERTIES TAUMIX_USES_CUDA ${TAUMIX_HAS_CUDA} EXPORT_PROPERTIES TAUMIX_USES_CUDA)
if(TAUMIX_HAS_CUDA)
  target_sources(taumix PRIVATE
    kernels/cuda/device.cu kernels/cuda/executor.cpp kernels/cuda/shapes.cpp kernels/cuda/reduce.cu)
  target_link_libraries(taumix PRIVATE CUDA::cudart_static)
else()
  target_sources(taumix PRIVATE kernels/cuda/absent.cpp)
endif()

taumix_add_chains(taumix host/chains/coloring.cpp)
taumix_add_chains(taumix
  host/chains/independent_set.cpp
  host/chains/independent_set_edge.cpp
  host/chains/independent_set_fixed.cpp
  host/chains/ising.cpp)
taumix_add_chains(taumix
  host/chains/move_to_top.cpp
  host/chains/transpositions.cpp
  host/chains/adjacent_transpositions.cpp
  host/chains/riffle.cpp
  host/chains/hypercube.cpp
  host/chains/cycle.cpp
  host/chains/graph_walk.cpp
  host/chains/matrix.cpp)

add_library(taumix_command_line STATIC)
add_library(taumix::command_line ALIAS taumix_command_line)
set_target_properties(taumix_command_line PROPERTIES EXPORT_NAME command_line)
taumix_add_bundle(taumix_command_line cli host/cli/*.cpp EXCEPT host/cli/mpi.cpp host/cli/mpi_absent.cpp COLD)
target_link_libraries(taumix_command_line
  PUBLIC taumix
  PRIVATE fmt::fmt $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
if(TAUMIX_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()
if(TAUMIX_MPI AND MPI_CXX_FOUND)
  target_sources(taumix_command_line PRIVATE host/cli/mpi.cpp)
  target_link_libraries(taumix_command_line PRIVATE MPI::MPI_CXX)
else()
  target_sources(taumix_command_line PRIVATE host/cli/mpi_absent.cpp)
endif()

add_executable(taumix_cli host/main.cpp)
set_target_properties(taumix_cli PROPERTIES OUTPUT_NAME taumix)
target_link_libraries(taumix_cli PRIVATE taumix_command_line)

if(SKBUILD)
  add_subdirectory(python)
else()
  include(cmake/install.cmake)
endif()
if(TAUMIX_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(TAUMIX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TAUMIX_BENCH)
  add_subdirectory(bench)
endif()
