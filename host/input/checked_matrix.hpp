// Transition matrices from files and from memory, under the same checks. All of it throws
// InputError.
#pragma once

#include <string>
#include <vector>

#include "taumix/detail/transitions.hpp"

namespace taumix {

struct MatrixLayout {
  bool normalize = false;
  bool transpose = false;
};

struct CheckedMatrix {
  std::string name;  // follows the word "matrix" in a title
  Transitions transitions;
  std::vector<std::string> labels;  // empty if the input has none
  u64 rescaled_rows = 0;
};

/// Refuses a chain past the limits or the memory at hand, before anything is allocated for it.
void check_matrix_size(u64 states, u64 entries);

CheckedMatrix check_matrix(const RawMatrix& matrix, MatrixLayout layout);

/// "-" is standard input.
CheckedMatrix load_matrix(const std::string& path, MatrixLayout layout);

}  // namespace taumix
