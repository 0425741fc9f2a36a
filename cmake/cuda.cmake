# taumix_enable_cuda()
#
# Enables CUDA where nvcc is found, and sets TAUMIX_HAS_CUDA. A macro, since a language must be
# enabled in the scope that uses it.
macro(taumix_enable_cuda)
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    # Not cached, so that a toolkit which is installed later is found.
    find_program(taumix_nvcc nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin NO_CACHE)
    if(taumix_nvcc)
      set(CMAKE_CUDA_COMPILER ${taumix_nvcc})
    endif()
  endif()

  if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      set(CMAKE_CUDA_ARCHITECTURES OFF)
    endif()
    enable_language(CUDA)
    if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
      message(FATAL_ERROR "taumix needs CUDA 12 or newer, but found ${CMAKE_CUDA_COMPILER_VERSION}. "
                          "Name another with CUDACXX, or build taumix with -DTAUMIX_CUDA=OFF.")
    endif()
    find_package(CUDAToolkit REQUIRED)
    set(TAUMIX_HAS_CUDA ON)

    # Rules use the constexpr members of std::array and std::min. Kernels are most of the program.
    set(taumix_cuda_flags " --expt-relaxed-constexpr -Xfatbin=-compress-all")
    # By default, one PTX is assembled for three generations of card and kept for newer ones. That is
    # several times quicker to build than a PTX for each, which is all that CMake can ask for.
    if(NOT CMAKE_CUDA_ARCHITECTURES)
      string(APPEND taumix_cuda_flags " --generate-code=arch=compute_75,code=[sm_75,sm_80,sm_90,compute_75]")
    endif()
    string(REPLACE "${taumix_cuda_flags}" "" CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS}")
    string(APPEND CMAKE_CUDA_FLAGS "${taumix_cuda_flags}")

    # CMake before 3.25.2 does not know that nvcc has C++20.
    foreach(taumix_variant STANDARD EXTENSION)
      if(NOT CMAKE_CUDA20_${taumix_variant}_COMPILE_OPTION)
        set(CMAKE_CUDA20_${taumix_variant}_COMPILE_OPTION -std=c++20)
      endif()
    endforeach()
    set(CMAKE_CUDA_STANDARD 20)
  endif()
endmacro()
