#include "host/input/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

#include "host/output/numbers.hpp"

namespace taumix {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// Tabs between numbers are white space like any other; between words they protect the spaces.
char separator_of(std::string_view row) {
  const auto has = [&](char c) { return row.find(c) != std::string_view::npos; };
  const bool has_words = row.find_first_not_of("0123456789+-.eE/ \t") != std::string_view::npos;
  if (has(';')) return ';';
  if (has('\t') && has_words && row.find(",\t") == std::string_view::npos) return '\t';
  return has(',') ? ',' : ' ';
}

/// A spreadsheet's error value is a bad cell, and must not make its row vanish.
bool is_comment(std::string_view line) {
  constexpr std::array errors{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  return line.find_first_of("#%") == 0 &&
         std::ranges::none_of(errors, [&](const char* error) { return line.starts_with(error); });
}

std::string_view unquoted(std::string_view field) {
  const bool is_quoted = field.size() >= 2 && field.starts_with('"') && field.ends_with('"');
  return is_quoted ? field.substr(1, field.size() - 2) : field;
}

template <class Number>
std::optional<Number> to_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

void split_at(char separator, std::string_view text, Fields& fields) {
  fields.clear();
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    fields.push_back(trimmed(text.substr(begin, end - begin)));
    begin = end + 1;
  }
}

void split_at_spaces(std::string_view text, Fields& fields) {
  fields.clear();
  for (const char* end = text.begin(); end != text.end();) {
    const char* begin = std::find_if_not(end, text.end(), is_space);
    end = std::find_if(begin, text.end(), is_space);
    if (begin != end) fields.emplace_back(begin, end);
  }
}

std::optional<u64> to_integer(std::string_view text) { return to_number<u64>(text); }

std::optional<double> to_real(std::string_view text) {
  const auto value = to_number<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

bool is_column_name(std::string_view field) {
  constexpr std::array<std::string_view, 12> names{"source", "target", "from",  "to",
                                                   "src",    "dst",    "node1", "node2",
                                                   "id1",    "id2",    "head",  "tail"};
  return std::ranges::any_of(names, [&](std::string_view name) {
    return std::ranges::equal(field, name, {}, [](unsigned char c) { return std::tolower(c); });
  });
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' '; }, '?');
  return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

u64 parse_integer(std::string_view what, std::string_view text, u64 least, u64 most,
                  std::string_view why) {
  auto value = to_integer(trimmed(text));
  const auto real = to_real(trimmed(text));
  if (!value && real && *real >= 0 && *real < 0x1p64 && *real == std::floor(*real)) {
    value = static_cast<u64>(*real);
  }
  if (!value && text.find(',') != std::string_view::npos) why = "without commas";
  if (!value || *value < least || *value > most) {
    throw InputError(fmt::format("{} must be a whole number from {} to {}{}, not {}", what,
                                 grouped(least), grouped(most),
                                 why.empty() ? "" : fmt::format(" ({})", why), in_quotes(text)));
  }
  return *value;
}

double parse_real(std::string_view what, std::string_view text, double above, double below) {
  const auto value = to_real(trimmed(text));
  if (!value || *value <= above || *value >= below) {
    throw InputError(fmt::format("{} must be a number above {:g} and below {:g}, not {}", what,
                                 above, below, in_quotes(text)));
  }
  return *value;
}

LineReader::LineReader(std::string path) : path_(std::move(path)) {
  const std::ifstream file(path_, std::ios::binary);
  if (!file || std::filesystem::is_directory(path_)) {
    throw InputError(fmt::format("cannot read {}: {}", path_,
                                 std::generic_category().message(file ? EISDIR : errno)));
  }
  text_ = (std::ostringstream() << file.rdbuf()).str();
  if (text_.find('\0') != std::string::npos) {
    throw InputError(fmt::format("{} is not UTF-8 text; is it compressed, or UTF-16?", path_));
  }
  rewind();
}

std::optional<std::string_view> LineReader::next() {
  const std::string_view text = text_;
  while (offset_ < text.size()) {
    const char* begin = text.begin() + offset_;
    const char* end =
        std::find_if(begin, text.end(), [](char c) { return c == '\n' || c == '\r'; });
    offset_ = end - text.begin();
    offset_ += text.substr(offset_).starts_with("\r\n") ? 2 : 1;
    ++line_number_;
    if (const auto line = trimmed({begin, end}); !line.empty()) return line;
  }
  return std::nullopt;
}

void LineReader::rewind() {
  offset_ = text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  line_number_ = 0;
}

const Fields& FieldReader::next() {
  while (const auto line = lines_.next()) {
    line_ = *line;
    if (is_comment(line_)) continue;
    const auto row =
        trimmed(line_.substr(0, std::min(line_.find_first_of(terminators_), line_.find(" #"))));
    if (separator_ == 0) separator_ = separator_of(row);
    if (separator_ == ' ') {
      split_at_spaces(row, fields_);
    } else {
      split_at(separator_, row, fields_);
    }
    std::ranges::transform(fields_, fields_.begin(), unquoted);
    if (!std::ranges::all_of(fields_, &std::string_view::empty)) return fields_;
  }
  fields_.clear();
  return fields_;
}

InputError LineReader::error(std::string_view message) const {
  return InputError{fmt::format("{}, line {}: {}", path_, line_number_, message)};
}

}  // namespace taumix
