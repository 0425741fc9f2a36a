#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "taumix/rule/portable.hpp"

namespace taumix {

/// A file that is replaced whole or not at all, or else a stream that is only added to.
class OutputFile {
 public:
  /// Throws InputError if it cannot be written.
  OutputFile(std::string option, std::string name);

  const std::string& option() const { return option_; }
  const std::string& name() const { return name_; }
  std::string extension() const { return std::filesystem::path(name_).extension(); }

  /// A stream, such as a pipe or /dev/stdout, is not: it is written once, and never read back.
  bool is_regular() const { return !draft_.empty(); }
  bool has_contents() const;
  std::string contents() const;
  void remove() const;
  bool holds(std::string_view text) const;
  /// Whether writing would replace what `other` names.
  bool replaces(const std::filesystem::path& other) const;

  /// Throws Error, and then leaves any old file as it was. It does so too if another process has
  /// written the file meanwhile, after putting the contents beside it.
  void write(std::string_view contents) const;
  /// Copies the file to a name with that suffix which is not yet taken, and returns that name.
  /// Throws Error.
  std::string keep_copy(std::string_view suffix) const;

 private:
  std::string option_, name_;
  std::filesystem::path path_;
  std::optional<int> descriptor_;          // for a name such as /dev/stdout
  std::filesystem::path draft_;            // renamed to `path_` when whole
  mutable std::pair<u64, u64> last_seen_;  // the inode and the size
};

}  // namespace taumix
