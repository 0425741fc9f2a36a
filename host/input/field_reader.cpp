#include <algorithm>

#include "host/input/lines.hpp"

namespace taumix {
namespace {

/// The rows that show how a table is laid out.
constexpr std::size_t sampled_rows = 32;

bool has_words(std::string_view row) {
  return row.find_first_not_of("0123456789+-.,eE/% \t") != std::string_view::npos;
}

/// Or a code fence. A spreadsheet's error value is a bad cell, and must not make its row vanish.
bool is_comment(std::string_view line) {
  if (line.starts_with("```")) return true;
  return (line.starts_with('#') || line.starts_with('%')) &&
         !is_missing(line.substr(0, line.find_first_of(",; \t")));
}

/// Such as "0,9 0,1" or "1 2 0,5".
bool has_decimal_commas(std::string_view row) {
  Fields words;
  split_at_spaces(row, words);
  const auto is_plain = [](std::string_view word) {
    const std::size_t comma = word.find(',');
    return comma == std::string_view::npos ||
           (comma > 0 && comma + 1 < word.size() && comma == word.rfind(',') &&
            is_digit(word[comma - 1]) && is_digit(word[comma + 1]));
  };
  return words.size() > 1 && std::ranges::all_of(words, is_plain) &&
         (std::ranges::count(row, ',') > 1 || !has_words(row));
}

/// What is left of a line without quoted text, attributes in braces, and a comment.
std::string outline(std::string_view line) {
  std::string kept;
  bool quoted = false;
  for (const char c : line.substr(0, std::min(line.find(" {"), line.find(" # ")))) {
    if (c == '"') quoted = !quoted;
    if (!quoted) kept += c;
  }
  return kept;
}

char separator_of(std::string_view row) {
  if (row.contains("\t") && !row.contains(",\t") && !row.contains(";\t")) {
    const bool only_aligns = row.contains("\t\t") || row.contains(" ");
    return only_aligns && !has_words(row) ? ' ' : '\t';
  }
  // In "a,b,x;y" the semicolon is part of a field, and in "0,9;0,1" the commas are.
  const std::string_view first = row.substr(0, row.find(';'));
  if (first != row && std::ranges::count(first, ',') < 2) return ';';
  if (row.contains(",")) return has_decimal_commas(row) ? ' ' : ',';
  return ' ';
}

/// The commonest in the lower half of the first rows, since a title says nothing of it.
char table_separator(LineReader lines) {
  std::string votes;
  while (const auto line = votes.size() < sampled_rows ? lines.next() : std::nullopt) {
    const std::string row = outline(*line);
    if (!is_comment(*line) && row.find_first_of(",; \t") != std::string::npos)
      votes += separator_of(row);
  }
  if (votes.empty()) return ' ';
  const std::string lower(votes.rbegin(), votes.rend() - std::ssize(votes) / 2);
  return std::ranges::max(lower, {}, [&](char vote) { return std::ranges::count(lower, vote); });
}

std::size_t empty_on_the_left(const Fields& fields) {
  return std::ranges::find_if_not(fields, &std::string_view::empty) - fields.begin();
}

}  // namespace

FieldReader::FieldReader(LineReader& lines, std::string_view terminators)
    : lines_(lines), terminators_(terminators), separator_(table_separator(lines)) {
  const LineReader start = lines_;
  std::size_t margin = std::string_view::npos;
  for (std::size_t row = 0; row < sampled_rows && !next().empty(); ++row) {
    if (fields_.size() > 1) margin = std::min(margin, empty_on_the_left(fields_));
  }
  margin_ = margin == std::string_view::npos ? 0 : margin;
  lines_ = start;
}

/// Returns the place after the closing quote. Two quotes stand for one.
const char* FieldReader::take_quoted(const char* quote) {
  const char* begin = quote + 1;
  std::string escaped;
  while (true) {
    const char* end = std::find(begin, line_.end(), '"');
    if (end == line_.end()) throw lines_.error("a quote is not closed on its line");
    if (end + 1 == line_.end() || end[1] != '"') {
      const std::string_view last(begin, end);
      fields_.push_back(
          trimmed(escaped.empty() ? last : unescaped_.emplace_back(escaped.append(last))));
      return end + 1;
    }
    escaped.append(begin, end + 1);
    begin = end + 2;
  }
}

void FieldReader::split_line() {
  const bool at_spaces = separator_ == ' ';
  const auto is_separator = [at_spaces, separator = separator_](char c) {
    return at_spaces ? is_space(c) : c == separator;
  };
  const auto is_padding = [&](char c) { return is_space(c) && !is_separator(c); };
  const auto is_skipped = [&](char c) { return is_space(c) && (at_spaces || c != separator_); };
  // Between other separators than spaces, "Room #3" is a name.
  const char* const end = at_spaces ? line_.end() : line_.substr(0, line_.find(" # ")).end();

  for (const char* at = line_.begin(); at < end; ++at) {
    at = std::find_if_not(at, end, is_skipped);
    const bool after_two = fields_.size() > 1;
    if (at == end || (at_spaces && after_two && *at == '#' && is_comment({at, end}))) break;
    if (*at == '"') {
      at = std::find_if_not(take_quoted(at), line_.end(), is_padding);
      if (at < end && !is_separator(*at)) throw lines_.error("text follows a closing quote");
    } else {
      const char* begin = at;
      const bool takes_rest = after_two && terminators_.contains(*at);
      at = takes_rest ? end : std::find_if(at, end, is_separator);
      fields_.push_back(trimmed({begin, at}));
    }
  }
}

const Fields& FieldReader::next() {
  fields_.clear();
  while (fields_.empty()) {
    const auto line = lines_.next_untrimmed();
    if (!line) break;
    line_ = *line;
    if (is_comment(trimmed(line_))) continue;
    split_line();
    while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
    // Between numbers, people mix tabs and spaces.
    if (separator_ == '\t' && fields_.size() == 1 && !has_words(line_))
      split_at_spaces(line_, fields_);
  }
  if (margin_ > 0) {
    const auto margin = static_cast<std::ptrdiff_t>(std::min(margin_, empty_on_the_left(fields_)));
    fields_.erase(fields_.begin(), fields_.begin() + margin);
  }
  return fields_;
}

}  // namespace taumix
