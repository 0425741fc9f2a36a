# The rivals that table.py runs. The target `bench` builds all that it needs.
add_executable(taumix_bench library.cpp)
target_include_directories(taumix_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(taumix_bench PRIVATE taumix)

add_executable(peer_cpp peers/plain_cpp.cpp)
target_include_directories(peer_cpp PRIVATE ${PROJECT_SOURCE_DIR})
# The peers get every advantage that their author would give them.
target_compile_options(peer_cpp PRIVATE -O3 $<$<NOT:$<BOOL:${CMAKE_CROSSCOMPILING}>>:-march=native>)

add_custom_target(bench DEPENDS taumix_cli taumix_bench peer_cpp)

if(TAUMIX_HAS_CUDA)
  # Only a machine with a GPU has a use for it, so it is not built by default.
  add_executable(peer_cuda EXCLUDE_FROM_ALL peers/plain_cuda.cu)
  target_include_directories(peer_cuda PRIVATE ${PROJECT_SOURCE_DIR})
  add_dependencies(bench peer_cuda)
endif()

if(TAUMIX_TESTS)
  add_test(NAME peers.HaveTheSameMeanCouplingTimes
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/table.py --check --bin ${PROJECT_BINARY_DIR})
endif()
