// The lines and the fields of a file, for every reader. All of it throws InputError.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "host/base/text.hpp"

namespace taumix {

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
