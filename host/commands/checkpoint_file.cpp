#include "host/commands/checkpoint_file.hpp"

#include <algorithm>
#include <fstream>

namespace taumix {

bool CheckpointFile::is_foreign() const {
  std::string beginning(checkpoint_signature.size(), ' ');
  if (file_.has_contents())
    std::ifstream(file_.name()).read(beginning.data(), std::ssize(beginning));
  return !file_.is_regular() || (file_.has_contents() && beginning != checkpoint_signature);
}

Checkpoint CheckpointFile::read(const Observer& observer) const {
  if (!file_.has_contents() || is_foreign()) return {};
  auto checkpoint = read_checkpoint(file_.contents());
  if (!checkpoint && observer.notice) {
    observer.notice(file_.name() + " is damaged or from another version, so its runs begin again");
  }
  return std::move(checkpoint).value_or(Checkpoint());
}

void CheckpointFile::write(const Checkpoint& checkpoint) const {
  const auto has_work = [](const auto& entry) {
    return !entry.second.runs.empty() || !entry.second.trials.empty();
  };
  if (std::ranges::any_of(checkpoint, has_work)) {
    file_.write(to_bytes(checkpoint));
  } else if (!is_foreign()) {
    file_.remove();
  }
}

}  // namespace taumix
