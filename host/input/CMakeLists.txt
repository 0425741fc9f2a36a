target_sources(taumix_core PRIVATE
  dimacs.cpp
  edge_list.cpp
  graph.cpp
  graph_families.cpp
  graph_file.cpp
  matrix_file.cpp
  parameters.cpp
  random_graphs.cpp
  starts.cpp
  text.cpp)
