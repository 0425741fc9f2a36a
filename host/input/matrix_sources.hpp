// The readers and checks behind load_matrix.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/input/checked_matrix.hpp"
#include "host/input/lines.hpp"

namespace taumix {

/// A matrix, and what its source adds to the checks and their messages.
struct MatrixSource {
  std::string name;
  RawMatrix matrix;
  std::vector<float> rounding;  // for each cell, half a unit of its last printed digit
  bool counts_from_zero = false;

  /// Adds a cell from its text, and returns false if that is no number or a negative one.
  bool add(u32 row, u32 column, std::string_view text);
};

MatrixSource read_matrix(LineReader lines);
MatrixSource read_matrix_table(LineReader lines);

/// Puts the columns in the order of the rows, and returns the states' labels.
std::vector<std::string> match_labels(MatrixSource& source);

CheckedMatrix check_matrix_source(MatrixSource source, MatrixLayout layout);

}  // namespace taumix
