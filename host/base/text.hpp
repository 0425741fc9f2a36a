// Words and numbers as people type them.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "taumix/detail/error.hpp"
#include "taumix/rule/portable.hpp"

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

struct PrintedNumber {
  double value, rounding;
};

/// Reads a decimal with a point or a comma, a percentage, or a fraction such as 1/3.
std::optional<PrintedNumber> to_entry(std::string_view text);

/// These two word the refusals of the next two.
InputError bad_integer(std::string_view what, std::string_view text, u64 least, u64 most,
                       std::string_view why = {});
InputError bad_real(std::string_view what, std::string_view text, double above, double below);

/// Reads a whole number, also as 1e6. `what` names it in the error, and `why` explains its range.
u64 parse_integer(std::string_view what, std::string_view text, u64 least, u64 most,
                  std::string_view why = {});
/// A flag that is given has no text, since a value might mean that it is off.
bool parse_flag(std::string_view what, std::string_view text);
/// Reads a number strictly between the limits. It may be written as 1/4 or 25%.
double parse_real(std::string_view what, std::string_view text, double above, double below);

}  // namespace taumix
