#pragma once

#include <string>

#include "host/commands/output_file.hpp"
#include "host/sampling/checkpoint.hpp"
#include "taumix/estimate.hpp"

namespace taumix {

/// The file beside a result that holds the work in flight.
class CheckpointFile {
 public:
  explicit CheckpointFile(const OutputFile& result)
      : file_("--out", result.name() + ".checkpoint") {}

  const OutputFile& file() const { return file_; }
  /// Says whether something other than a checkpoint has its name.
  bool is_foreign() const;
  /// A damaged file costs only time, so the observer hears of it and the work begins again.
  Checkpoint read(const Observer& observer) const;
  /// With nothing to keep, it leaves no file. Throws Error.
  void write(const Checkpoint& checkpoint) const;

 private:
  OutputFile file_;
};

}  // namespace taumix
