# The library once more, with the host compiler building the unchanged CUDA sources. Source
# properties belong to a directory, so here the same files can be plain C++.
get_target_property(chain_sources taumix TAUMIX_CHAIN_SOURCES)
set(cuda_dir ${PROJECT_SOURCE_DIR}/kernels/cuda)
set_source_files_properties(${cuda_dir}/device.cu ${cuda_dir}/reduce.cu PROPERTIES LANGUAGE CXX)
set_source_files_properties(${chain_sources} ${cuda_dir}/device.cu PROPERTIES
  COMPILE_OPTIONS "-include;${CMAKE_CURRENT_SOURCE_DIR}/device.hpp")
set_source_files_properties(${cuda_dir}/reduce.cu PROPERTIES
  COMPILE_DEFINITIONS THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)

add_library(taumix_shim STATIC
  ${chain_sources} ${cuda_dir}/device.cu ${cuda_dir}/executor.cpp ${cuda_dir}/shapes.cpp
  ${cuda_dir}/reduce.cu runtime.cpp ${TAUMIX_OBJECTS})
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /cccl OUTPUT_VARIABLE thrust_dirs)
target_include_directories(taumix_shim SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS} ${thrust_dirs} ${BOOST_INCLUDE_DIR})
target_link_libraries(taumix_shim PUBLIC taumix_headers PRIVATE ${TAUMIX_LIBRARIES})
target_include_directories(taumix_shim PRIVATE ${PROJECT_SOURCE_DIR})
