#pragma once

#include <functional>
#include <string>

#include "host/commands/checkpoint_file.hpp"

namespace taumix {

/// Saves a result and its checkpoint every few seconds, and when the work is interrupted.
struct Autosave {
  struct Snapshot {
    std::string json;
    bool is_finished;
  };

  const OutputFile& out;
  const CheckpointFile& checkpoint_file;
  const Checkpoint& checkpoint;
  const Observer& observer;
  std::function<Snapshot()> snapshot;

  /// With `must_keep_copy`, the file is copied before an unfinished result replaces it.
  void during(const std::function<void(const Observer&)>& work, bool must_keep_copy) const;

 private:
  void notify(const std::string& notice) const {
    if (observer.notice) observer.notice(notice);
  }
};

}  // namespace taumix
