# taumix_try_nvcc(<variable> <nvcc>...)
#
# Says whether this nvcc can build the kernels, and warns if not. Enabling the language would fail.
function(taumix_try_nvcc usable)
  set(${usable} OFF PARENT_SCOPE)
  execute_process(COMMAND ${ARGN} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  string(REGEX MATCH "release ([0-9]+\\.[0-9]+)" release "${banner}")
  if(NOT CMAKE_MATCH_1 VERSION_GREATER_EQUAL 12.4)
    message(WARNING "taumix is built for the CPU alone: its kernels need CUDA 12.4 or newer, and "
                    "${ARGN} has version ${CMAKE_MATCH_1}. Name another with CUDACXX.")
    return()
  endif()

  set(host ${CMAKE_CUDA_HOST_COMPILER})
  if(DEFINED ENV{CUDAHOSTCXX})
    set(host $ENV{CUDAHOSTCXX})
  endif()
  list(TRANSFORM host PREPEND -ccbin=)
  separate_arguments(flags UNIX_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}")
  execute_process(COMMAND ${ARGN} ${host} ${flags} -E -x cu /dev/null OUTPUT_QUIET ERROR_VARIABLE complaint)
  if(complaint MATCHES "unsupported GNU version")
    message(WARNING "taumix is built for the CPU alone: ${ARGN} needs an older g++ for its own "
                    "files. Name one with CUDAHOSTCXX.\n${complaint}")
    return()
  endif()
  set(${usable} ON PARENT_SCOPE)
endfunction()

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

  if(taumix_nvcc)
    taumix_try_nvcc(TAUMIX_HAS_CUDA ${taumix_nvcc})
  endif()

  if(TAUMIX_HAS_CUDA)
    if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
      set(CMAKE_CUDA_COMPILER ${taumix_nvcc})
    endif()
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      set(CMAKE_CUDA_ARCHITECTURES OFF)
    endif()
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)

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
    set(CMAKE_CUDA_STANDARD 20)
  endif()
endmacro()
