find_package(GTest REQUIRED)
include(GoogleTest)

# Tests are slow to compile, and the library does their heavy work.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O1>)

add_library(taumix_test_support OBJECT support/checks.cpp support/files.cpp)
target_include_directories(taumix_test_support SYSTEM PUBLIC ${BOOST_INCLUDE_DIR})
target_include_directories(taumix_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(taumix_test_support PUBLIC taumix_headers GTest::gmock GTest::gtest_main)

function(taumix_add_tests name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE taumix_test_support)
  gtest_discover_tests(${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)  # tests share the cores
endfunction()

taumix_add_tests(cpu_tests)
taumix_add_bundle(cpu_tests kernel_tests kernels/cpu_test.cpp kernels/stream_test.cpp)
taumix_add_bundle(cpu_tests input_tests input/*_test.cpp statistics/*_test.cpp)
taumix_add_bundle(cpu_tests chain_tests chains/*_test.cpp request/*_test.cpp)
taumix_add_bundle(cpu_tests run_tests exact/*_test.cpp run/*_test.cpp cli/*_test.cpp)
taumix_add_bundle(cpu_tests study_tests
  sampling/*_test.cpp study/*_test.cpp report/*_test.cpp commands/*_test.cpp)
target_compile_options(cpu_tests PRIVATE -Og)
target_link_libraries(cpu_tests PRIVATE taumix hwy::hwy nlohmann_json::nlohmann_json)
target_compile_definitions(cpu_tests PRIVATE
  TAUMIX_PROGRAM="$<TARGET_FILE:taumix_cli>" TAUMIX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
if(TAUMIX_MPI AND MPI_CXX_FOUND)
  target_compile_definitions(cpu_tests PRIVATE TAUMIX_MPIEXEC="${MPIEXEC_EXECUTABLE}")
endif()
add_dependencies(cpu_tests taumix_cli)

if(TAUMIX_HAS_CUDA)
  add_subdirectory(shim)

  # One suite, linked twice: to the real runtime, where it skips without a GPU, and to the shim.
  add_library(taumix_cuda_suite OBJECT kernels/cuda_test.cpp)
  target_link_libraries(taumix_cuda_suite PUBLIC taumix_test_support)

  taumix_add_tests(gpu_tests kernels/curand_test.cu)
  target_link_libraries(gpu_tests PRIVATE taumix_cuda_suite taumix)

  taumix_add_tests(nvrtc_tests rule/nvrtc_test.cpp)
  target_link_libraries(nvrtc_tests PRIVATE taumix CUDA::nvrtc)
  list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_include_dir)
  target_compile_definitions(nvrtc_tests PRIVATE
    TAUMIX_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CUDA_INCLUDE_DIR="${cuda_include_dir}")

  taumix_add_tests(shim_tests kernels/shim_test.cpp)
  target_link_libraries(shim_tests PRIVATE taumix_cuda_suite taumix_shim)

  # Its own copies of the kernel and the shim's runtime are instrumented, and replace the library's.
  if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
    taumix_add_tests(race_tests kernels/race_test.cpp shim/runtime.cpp)
    target_link_libraries(race_tests PRIVATE taumix_shim)
    target_compile_options(race_tests PRIVATE -fsanitize=thread -g)
    target_link_options(race_tests PRIVATE -fsanitize=thread)
  endif()
endif()
