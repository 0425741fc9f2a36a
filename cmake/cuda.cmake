# taumix_enable_cuda()
#
# Enables CUDA where a recent enough nvcc is found, and sets TAUMIX_HAS_CUDA. A macro, since a
# language must be enabled in the scope that uses it.
macro(taumix_enable_cuda)
  set(TAUMIX_HAS_CUDA OFF)
  if(CMAKE_CUDA_COMPILER)
    list(GET CMAKE_CUDA_COMPILER 0 taumix_nvcc)
  elseif(DEFINED ENV{CUDACXX})
    separate_arguments(taumix_nvcc UNIX_COMMAND $ENV{CUDACXX})
  else()
    # Not cached, so that a toolkit which is installed later is found.
    find_program(taumix_nvcc nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin NO_CACHE)
  endif()

  # The version is asked for first, because enabling the language fails on an nvcc that is too old.
  set(taumix_nvcc_version 0)
  if(taumix_nvcc)
    execute_process(COMMAND ${taumix_nvcc} --version OUTPUT_VARIABLE taumix_nvcc_banner ERROR_QUIET)
    if(taumix_nvcc_banner MATCHES "release ([0-9]+\\.[0-9]+)")
      set(taumix_nvcc_version ${CMAKE_MATCH_1})
    endif()
    if(taumix_nvcc_version VERSION_LESS 12.4)
      message(WARNING "taumix is built for the CPU alone: its kernels need CUDA 12.4 or newer, and "
                      "${taumix_nvcc} has version ${taumix_nvcc_version}. Name another with CUDACXX.")
    endif()
  endif()

  if(taumix_nvcc_version VERSION_GREATER_EQUAL 12.4)
    if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
      set(CMAKE_CUDA_COMPILER ${taumix_nvcc})
    endif()
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      set(CMAKE_CUDA_ARCHITECTURES OFF)
    endif()
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
    set(TAUMIX_HAS_CUDA ON)

    # Rules use the constexpr members of std::array and std::min. Kernels are most of the program.
    set(taumix_cuda_flags " --expt-relaxed-constexpr -Xfatbin=-compress-all")
    # nvcc would otherwise drop a kernel's call of a host function, with a warning at most.
    string(APPEND taumix_cuda_flags " -Werror=cross-execution-space-call")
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
