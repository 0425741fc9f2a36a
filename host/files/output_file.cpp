#include "host/files/output_file.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <system_error>
#include <utility>

#include "taumix/error.hpp"

namespace taumix {
namespace {

namespace fs = std::filesystem;

std::string cannot_write(const fs::path& path, int error) {
  return fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(error));
}

fs::path resolved(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

std::pair<u64, u64> identity_of(const fs::path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? std::pair<u64, u64>(status.st_ino, status.st_size)
                                          : std::pair<u64, u64>();
}

}  // namespace

OutputFile::OutputFile(std::string option, std::string name)
    : option_(std::move(option)), name_(std::move(name)), path_(name_) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path_, ignored);
  if (name_.empty() || fs::is_directory(status) || !path_.has_filename()) {
    throw InputError(fmt::format("cannot write '{}': it must name a file", name_));
  }
  if (fs::exists(status) && access(path_.c_str(), W_OK) != 0) {
    throw InputError(cannot_write(path_, errno));
  }
  if (fs::is_other(status)) return;

  path_ = resolved(path_);
  draft_ = fmt::format("{}.{}.tmp", path_.string(), getpid());
  if (path_.empty() || !std::ofstream(draft_)) throw InputError(cannot_write(name_, errno));
  fs::remove(draft_);
  last_seen_ = identity_of(path_);
}

bool OutputFile::has_contents() const {
  std::error_code missing;
  return is_regular() && fs::file_size(path_, missing) > 0 && !missing;
}

bool OutputFile::replaces(const fs::path& other) const {
  return is_regular() && resolved(other) == path_;
}

void OutputFile::write(std::string_view contents) const {
  std::FILE* file = std::fopen((is_regular() ? draft_ : path_).c_str(), "wb");
  // Without the sync, a crash of the machine could leave the name on an empty file.
  bool written = file != nullptr &&
                 std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() &&
                 std::fflush(file) == 0 && (!is_regular() || fsync(fileno(file)) == 0);
  if (file != nullptr) written = std::fclose(file) == 0 && written;
  if (written && !is_regular()) return;

  std::error_code ignored;
  const bool is_taken = identity_of(path_) != last_seen_;
  const fs::path target = is_taken ? fs::path(draft_).replace_extension(path_.extension()) : path_;
  if (written && fs::exists(path_, ignored))
    fs::permissions(draft_, fs::status(path_).permissions(), ignored);
  if (!written || std::rename(draft_.c_str(), target.c_str()) != 0) {
    const std::string message = cannot_write(name_, errno);
    fs::remove(draft_, ignored);
    throw Error(message);
  }
  if (is_taken)
    throw Error(
        fmt::format("another process has written {}, so this one's is {}", name_, target.string()));
  last_seen_ = identity_of(path_);
}

std::string OutputFile::keep_copy(std::string_view suffix) const {
  const std::string copy = name_ + std::string(suffix);
  std::error_code error;
  fs::copy_file(path_, copy, fs::copy_options::overwrite_existing, error);
  if (error) throw Error(cannot_write(copy, error.value()));
  return copy;
}

}  // namespace taumix
