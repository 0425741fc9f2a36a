#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <map>
#include <mutex>
#include <system_error>

#include "host/base/system_limits.hpp"
#include "host/input/lines.hpp"
#include "taumix/detail/huge_pages.hpp"

namespace taumix {
namespace {

using Text = std::shared_ptr<const std::string>;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view standard_input = "-";

InputError unreadable(const std::string& path) {
  const std::string cause = std::generic_category().message(errno);
  return InputError{fmt::format("cannot read {}: {}", source_name(path), cause)};
}

Text read_all(std::FILE* file, const std::string& path, std::size_t expected_size) {
  std::string text;
  std::string block(std::size_t{1} << 16, 0);
  while (std::feof(file) == 0) {
    const std::string_view part(block.data(), std::fread(block.data(), 1, block.size(), file));
    if (std::ferror(file) != 0) throw unreadable(path);
    if (part.contains('\0')) {
      throw InputError(fmt::format("{} is not UTF-8 text; is it compressed, a workbook, or UTF-16?",
                                   source_name(path)));
    }
    if (const std::size_t size = text.size() + part.size(); size > text.capacity()) {
      const std::size_t room = size > expected_size ? 2 * size : expected_size;
      require_memory(static_cast<double>(room), "reading " + source_name(path));
      reserve_in_huge_pages(text, room);
    }
    text += part;
  }
  return std::make_shared<const std::string>(std::move(text));
}

Text read_file(const std::string& path, std::size_t expected_size) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (!file) throw unreadable(path);
  return read_all(file.get(), path, expected_size);
}

std::mutex pipes_mutex;
std::map<std::string, Text> pipes;

Text text_of(const std::string& path) {
  if (Text kept = piped_text(path)) return kept;
  std::error_code not_regular;
  const std::size_t size = std::filesystem::file_size(path, not_regular);
  if (path != standard_input && !not_regular) return read_file(path, size);
  const std::scoped_lock lock(pipes_mutex);
  Text& kept = pipes[path];
  if (!kept) kept = path == standard_input ? read_all(stdin, path, 0) : read_file(path, 0);
  return kept;
}

}  // namespace

Text piped_text(const std::string& path) {
  const std::scoped_lock lock(pipes_mutex);
  return pipes.contains(path) ? pipes.at(path) : nullptr;
}

void set_piped_text(const std::string& path, std::string text) {
  const std::scoped_lock lock(pipes_mutex);
  pipes[path] = std::make_shared<const std::string>(std::move(text));
}

std::string source_name(const std::string& path) {
  return path == standard_input ? "standard input" : path;
}

LineReader::LineReader(const std::string& path) : path_(source_name(path)), text_(text_of(path)) {
  rewind();
  if (!next()) throw InputError(path_ + " is empty");
  rewind();
}

LineReader::LineReader(std::string name, std::string text)
    : path_(std::move(name)), text_(std::make_shared<const std::string>(std::move(text))) {
  rewind();
}

std::optional<std::string_view> LineReader::next_untrimmed() {
  if (offset_ >= text().size()) return std::nullopt;
  const std::string_view rest = text().substr(offset_);
  const std::size_t length = std::strcspn(text_->c_str() + offset_, "\r\n");
  offset_ += length + (rest.substr(length).starts_with("\r\n") ? 2 : 1);
  ++line_number_;
  return rest.substr(0, length);
}

std::optional<std::string_view> LineReader::next() {
  while (const auto untrimmed = next_untrimmed()) {
    if (const auto line = trimmed(*untrimmed); !line.empty()) return line;
  }
  return std::nullopt;
}

void LineReader::rewind() {
  offset_ = text().starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  line_number_ = 0;
}

InputError LineReader::error(std::string_view message) const {
  if (line_number_ == 0) return file_error(message);
  return InputError{fmt::format("{}, line {}: {}", path_, line_number_, message)};
}

InputError LineReader::file_error(std::string_view message) const {
  return InputError{fmt::format("{}: {}", path_, message)};
}

u32 read_index(const LineReader& lines, std::string_view what, std::string_view field, u64 first,
               u64 count) {
  const auto number = to_integer(field);
  if (!number || *number < first || *number - first >= count) {
    throw lines.error(fmt::format("{} {} is not from {} to {}", what, in_quotes(field), first,
                                  first + count - 1));
  }
  return static_cast<u32>(*number - first);
}

void require_utf8(LineReader lines, std::string_view name) {
  const auto is_utf8 = [](std::string_view text) {
    return boost::locale::conv::utf_to_utf<char>(text.begin(), text.end()).size() == text.size();
  };
  if (std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; }) || is_utf8(name)) return;
  lines.rewind();
  while (!lines.next().value_or(name).contains(name)) {
  }
  throw lines.error("a name is not in UTF-8; save the file as UTF-8 (in Excel, as \"CSV UTF-8\")");
}

}  // namespace taumix
