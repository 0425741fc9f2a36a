target_sources(cpu_tests PRIVATE graph_test.cpp matrix_test.cpp)
