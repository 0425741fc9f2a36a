# Enables CUDA where nvcc is found, and sets TAUMIX_HAS_CUDA.

set(TAUMIX_HAS_CUDA OFF)
if(TAUMIX_CUDA AND NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  # Not cached, so that a toolkit which is installed later is found.
  find_program(taumix_nvcc nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin NO_CACHE)
  if(taumix_nvcc)
    set(CMAKE_CUDA_COMPILER ${taumix_nvcc})
  endif()
endif()
if(NOT TAUMIX_CUDA OR NOT (CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX}))
  message(STATUS "taumix: building without CUDA")
  return()
endif()

# By default, one PTX is assembled for three generations of card and kept for newer ones. That is
# several times quicker to build than a PTX for each, which is all that CMake can ask for.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES OFF)
endif()
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "taumix needs CUDA 12 or newer, but found ${CMAKE_CUDA_COMPILER_VERSION}. "
                      "Name another with CUDACXX, or configure with -DTAUMIX_CUDA=OFF.")
endif()
find_package(CUDAToolkit REQUIRED)
set(TAUMIX_HAS_CUDA ON)

if(NOT CMAKE_CUDA_ARCHITECTURES)
  string(APPEND CMAKE_CUDA_FLAGS " --generate-code=arch=compute_75,code=[sm_75,sm_80,sm_90,compute_75]")
endif()
# Rules use the constexpr members of std::array and std::min.
string(APPEND CMAKE_CUDA_FLAGS " --expt-relaxed-constexpr")

# CMake before 3.25.2 does not know that nvcc has C++20.
foreach(variant STANDARD EXTENSION)
  if(NOT CMAKE_CUDA20_${variant}_COMPILE_OPTION)
    set(CMAKE_CUDA20_${variant}_COMPILE_OPTION -std=c++20)
  endif()
endforeach()
set(CMAKE_CUDA_STANDARD 20)
