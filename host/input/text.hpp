// Lines, fields and numbers, for every reader. All of it throws InputError.
#pragma once

#include <charconv>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "taumix/error.hpp"
#include "taumix/portable.hpp"

namespace taumix {

using Fields = std::vector<std::string_view>;

inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// The trimmed pieces between separators, empty ones included.
void split_at(char separator, std::string_view text, Fields& fields);
/// The pieces between runs of white space.
void split_at_spaces(std::string_view text, Fields& fields);

/// Inline, like `trimmed`, since a large file calls them for every field.
template <class Number>
inline std::optional<Number> to_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

/// Digits alone.
inline std::optional<u64> to_integer(std::string_view text) { return to_number<u64>(text); }
/// A finite number. One that is too small for a double is 0.
std::optional<double> to_real(std::string_view text);

std::string lower_case(std::string_view text);
/// The letters and digits of an ASCII word, in lower case: "Node_1" is "node1".
std::string folded(std::string_view text);

/// Whether it is a usual heading for an end of an edge, such as "source" or "to".
bool is_column_name(std::string_view field);
/// The columns of a header that are named for the two ends of an edge.
std::optional<std::pair<std::size_t, std::size_t>> end_columns(const Fields& header);
/// What programs write for a missing value, such as "NaN" or "#N/A".
bool is_missing(std::string_view field);

/// Replaces what would garble a terminal or void a page: control characters other than the line
/// feed, noncharacters, and bytes that are not UTF-8.
std::string printable(std::string_view text);

/// The user's text in quotes, cut and cleaned so that it fits in a one-line message.
std::string in_quotes(std::string_view text);

/// A whole number, also as 1e6. `what` names it in the error, and `why` explains its range.
u64 parse_integer(std::string_view what, std::string_view text, u64 least, u64 most,
                  std::string_view why = {});
/// Strictly between the limits. It may be written as 1/4 or 25%.
double parse_real(std::string_view what, std::string_view text, double above, double below);

/// A path as messages name it.
std::string source_name(const std::string& path);

/// The text of a pipe, or of standard input as "-", if this process has read it; else null.
std::shared_ptr<const std::string> piped_text(const std::string& path);
/// Stands in for reading that pipe, in a process that does not have it.
void set_piped_text(const std::string& path, std::string text);

/// The lines of a text. A copy shares the text, and is the way to look ahead.
class LineReader {
 public:
  /// "-" is standard input. It and other pipes are read once, and kept for the next reader.
  explicit LineReader(const std::string& path);
  LineReader(std::string name, std::string text);

  /// The next that is not blank. Trimmed, and valid for as long as the reader is.
  std::optional<std::string_view> next();
  /// The next, as it stands.
  std::optional<std::string_view> next_untrimmed();
  void rewind();

  const std::string& path() const { return path_; }
  std::string_view text() const { return *text_; }
  u64 line_number() const { return line_number_; }
  /// Names the file and the current line.
  InputError error(std::string_view message) const;
  /// Names the file alone.
  InputError file_error(std::string_view message) const;

 private:
  std::string path_;
  std::shared_ptr<const std::string> text_;
  std::size_t offset_ = 0;
  u64 line_number_ = 0;
};

/// Refuses a name from that text which is not UTF-8, and says on which line it stands.
void require_utf8(LineReader lines, std::string_view name);

/// One of `count` numbers from `first` on, as an index from 0. `what` names it in the error.
u32 read_index(const LineReader& lines, std::string_view what, std::string_view field, u64 first,
               u64 count);

/// The rows of a table: the lines that are neither comments nor empty, split at the table's
/// separator (semicolons, tabs, commas or spaces), without quotes or an empty margin on either
/// side.
class FieldReader {
 public:
  /// After two fields, one that begins with any of `terminators` takes the rest of the line.
  explicit FieldReader(LineReader& lines, std::string_view terminators = {});

  /// None at the end. The list is valid until the next call, and each field as long as the reader.
  const Fields& next();
  /// The whole of the last row's line.
  std::string_view line() const { return trimmed(line_); }

 private:
  void split_line();
  const char* take_quoted(const char* quote);

  LineReader& lines_;
  std::string_view terminators_;
  std::string_view line_;
  Fields fields_;
  std::deque<std::string> unescaped_;
  char separator_ = ' ';
  std::size_t margin_ = 0;
};

}  // namespace taumix
