#pragma once

#include <string>
#include <vector>

#include "taumix/transitions.hpp"

namespace taumix {

struct MatrixLayout {
  bool normalize = false;
  bool transpose = false;
};

struct MatrixFile {
  std::string path;
  Transitions transitions;
  std::vector<std::string> labels;  // empty if the file has none
  u64 rescaled_rows = 0;
};

/// Throws InputError.
MatrixFile read_matrix_file(const std::string& path, MatrixLayout layout);

}  // namespace taumix
