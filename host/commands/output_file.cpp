#include "host/commands/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

#include "host/base/text.hpp"

namespace taumix {
namespace {

namespace fs = std::filesystem;

std::string cannot_write(const fs::path& path, int error) {
  return fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(error));
}

bool is_own_descriptor(const fs::path& path) {
  return path.string().starts_with(fmt::format("/proc/{}/", getpid())) &&
         path.parent_path().filename() == "fd";
}

/// Follows links to the file that they name, even if it does not exist yet. It stops at one of this
/// process's descriptors, which stands for a stream whatever lies behind it.
fs::path resolved(fs::path path) {
  constexpr int most_links = 40;
  std::error_code ignored;
  path = fs::absolute(path, ignored);
  for (int link = 0; link < most_links; ++link) {
    path = fs::weakly_canonical(path.parent_path(), ignored) / path.filename();
    if (is_own_descriptor(path) || !fs::is_symlink(path, ignored)) break;
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

/// Says why a file that exists could not be renamed over; empty if it could.
std::string obstacle_to_replacing(const fs::path& path) {
  // On a file, rmdir always fails, but only after it has checked the right to remove the name.
  if (rmdir(path.c_str()) != 0 && errno != ENOTDIR) return std::generic_category().message(errno);
  struct statx status{};
  statx(AT_FDCWD, path.c_str(), 0, 0, &status);
  return (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0 ? "it is a mount point" : "";
}

bool write_and_close(std::FILE* file, std::string_view contents, bool syncs) {
  if (file == nullptr) return false;
  const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() &&
                       std::fflush(file) == 0 && (!syncs || fsync(fileno(file)) == 0);
  return std::fclose(file) == 0 && written;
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
  if (!fs::status_known(status)) throw InputError(cannot_write(name_, ignored.value()));
  const fs::path target = resolved(path_);
  if (is_own_descriptor(target)) {
    descriptor_ = to_number<int>(target.filename().string()).value_or(-1);
    const int flags = fcntl(*descriptor_, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) throw InputError(cannot_write(name_, EBADF));
    return;
  }
  if (fs::exists(status) && access(path_.c_str(), W_OK) != 0) {
    throw InputError(cannot_write(path_, errno));
  }
  if (fs::is_other(status)) return;

  path_ = target;
  for (const char* stream : {"/dev/stdout", "/dev/stderr"}) {
    if (!fs::equivalent(path_, stream, ignored)) continue;
    throw InputError(fmt::format("{} would replace {}, where {} goes; name that to add to it",
                                 option_, name_, stream));
  }
  if (const std::string why = fs::exists(status) ? obstacle_to_replacing(path_) : "";
      !why.empty()) {
    throw InputError(fmt::format("cannot replace {}: {}; name a new file", name_, why));
  }
  draft_ = fmt::format("{}.{}.tmp", path_.string(), getpid());
  if (!std::ofstream(draft_)) throw InputError(cannot_write(name_, errno));
  fs::remove(draft_);
  last_seen_ = identity_of(path_);
}

bool OutputFile::has_contents() const {
  std::error_code missing;
  return is_regular() && fs::file_size(path_, missing) > 0 && !missing;
}

std::string OutputFile::contents() const {
  return (std::ostringstream() << std::ifstream(path_, std::ios::binary).rdbuf()).str();
}

void OutputFile::remove() const {
  std::error_code ignored;
  fs::remove(path_, ignored);
  last_seen_ = {};
}

bool OutputFile::holds(std::string_view text) const {
  return has_contents() && fs::file_size(path_) == text.size() && contents() == text;
}

bool OutputFile::replaces(const fs::path& other) const {
  std::error_code ignored;
  return is_regular() && (resolved(other) == path_ || fs::equivalent(other, path_, ignored));
}

void OutputFile::write(std::string_view contents) const {
  if (!is_regular()) {
    const int own = descriptor_ ? dup(*descriptor_) : open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    std::FILE* stream = own < 0 ? nullptr : fdopen(own, "wb");
    if (!write_and_close(stream, contents, false)) throw Error(cannot_write(name_, errno));
    return;
  }
  // Without the sync, a crash of the machine could leave the name on an empty file.
  const bool written = write_and_close(std::fopen(draft_.c_str(), "wb"), contents, true);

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
  const std::string text = contents();
  for (u32 number = 1;; ++number) {
    const std::string copy =
        fmt::format("{}{}{}", name_, suffix, number > 1 ? concat('.', number) : "");
    std::FILE* file = std::fopen(copy.c_str(), "wbx");
    if (file == nullptr && errno == EEXIST) continue;
    if (write_and_close(file, text, true)) return copy;
    const std::string message = cannot_write(copy, errno);
    std::error_code ignored;
    if (file != nullptr) fs::remove(copy, ignored);
    throw Error(message);
  }
}

}  // namespace taumix
