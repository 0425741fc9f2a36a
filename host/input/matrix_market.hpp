// Matrix Market files, which hold graphs as well as transition matrices.
#pragma once

#include <optional>

#include "host/input/lines.hpp"

namespace taumix {

bool is_matrix_market(LineReader lines);

/// The stored entries of a square matrix, in coordinate or array form.
class MatrixMarketReader {
 public:
  struct Stored {
    u32 row, column;
    std::string_view value;  // "1" in a pattern
  };

  explicit MatrixMarketReader(LineReader& lines);

  u64 size() const { return size_; }
  u64 declared_entries() const { return declared_; }
  bool is_pattern() const { return pattern_; }
  /// Then only one triangle is stored.
  bool is_symmetric() const { return symmetric_; }

  /// None at the end, if that is where the header said.
  std::optional<Stored> next();

 private:
  bool next_fields();

  LineReader& lines_;
  Fields fields_;
  bool array_ = false, pattern_ = false, symmetric_ = false;
  u64 size_ = 0, declared_ = 0, read_ = 0;
  u32 row_ = 0, column_ = 0;  // of an array's next entry
};

}  // namespace taumix
