// Lines, fields and numbers, for every reader. All of it throws InputError.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "taumix/error.hpp"
#include "taumix/portable.hpp"

namespace taumix {

using Fields = std::vector<std::string_view>;

std::string_view trimmed(std::string_view text);

/// The trimmed pieces between separators, empty ones included.
void split_at(char separator, std::string_view text, Fields& fields);
/// The pieces between runs of white space.
void split_at_spaces(std::string_view text, Fields& fields);

/// Digits alone.
std::optional<u64> to_integer(std::string_view text);
/// Finite.
std::optional<double> to_real(std::string_view text);

/// Whether it is a usual heading for an end of an edge, such as "source" or "to".
bool is_column_name(std::string_view field);

/// The user's text in quotes, cut and cleaned so that it fits in a one-line message.
std::string in_quotes(std::string_view text);

/// A whole number, also as 1e6. `what` names it in the error, and `why` explains its range.
u64 parse_integer(std::string_view what, std::string_view text, u64 least, u64 most,
                  std::string_view why = {});
/// Strictly between the limits.
double parse_real(std::string_view what, std::string_view text, double above, double below);

/// The lines of a text file that are not blank.
class LineReader {
 public:
  explicit LineReader(std::string path);

  /// Trimmed, and valid for as long as the reader is.
  std::optional<std::string_view> next();
  void rewind();

  const std::string& path() const { return path_; }
  u64 line_number() const { return line_number_; }
  /// Names the file and the current line.
  InputError error(std::string_view message) const;

 private:
  std::string path_;
  std::string text_;
  std::size_t offset_ = 0;
  u64 line_number_ = 0;
};

/// The rows of a table: the lines that are neither comments nor empty, all split at the separator
/// of the first (semicolons, tabs, commas or spaces), without the quotes around a field.
class FieldReader {
 public:
  /// A row ends before any of `terminators`.
  explicit FieldReader(LineReader& lines, std::string_view terminators = {})
      : lines_(lines), terminators_(terminators) {}

  /// None at the end. They are valid until the next call.
  const Fields& next();
  /// The whole of the last row's line.
  std::string_view line() const { return line_; }

 private:
  LineReader& lines_;
  std::string_view terminators_;
  std::string_view line_;
  Fields fields_;
  char separator_ = 0;
};

}  // namespace taumix
