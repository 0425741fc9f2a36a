// Commands with the files that they write. No finished work in a file is lost without `force`.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "taumix/output.hpp"

namespace taumix {

struct OutputPaths {
  std::optional<std::string> out;  // JSON, from which a run or a study continues
  std::optional<std::string> csv;
  std::optional<std::string> plot;  // .svg or .html
  bool force = false;
  bool wants_any_page = false;  // even one that only says why there is no curve
};

class CheckpointFile;
class OutputFile;
struct Workspace;

/// Each command throws InputError at once if `out` holds something that it would not continue.
/// `run` and `scale` save every few seconds, and before they pass on an exception, the observer's
/// too. Every command leaves the last save to `write`.
class Outputs {
 public:
  /// Throws InputError for a path that cannot be written, so that a long run is not wasted.
  explicit Outputs(const OutputPaths& paths);

  Result run(const Request& request, const Observer& observer = {}) const;
  Study scale(const StudyRequest& request, const Observer& observer = {},
              const PointListener& listener = {}) const;
  ExactResult exact(const Request& request) const;
  CheckResult check(const Request& request, Metric metric = Metric::Hamming) const;
  Document merge(std::span<const std::string> paths, const Registry& chains = {}) const;

  /// For a result that none of these commands made: throws InputError if it would replace other
  /// work.
  void require_room_for(const Document& document) const;
  /// Tries every destination, and then throws the first failure. Only a plot takes several.
  /// A table or a figure with nothing in it replaces no file, and the observer hears of that.
  void write(std::span<const Document> documents, const Observer& observer = {}) const;

 private:
  void spare_inputs(const Options& options) const;
  template <class Kind>
  void prepare_for(const Request& request) const;
  template <class Kind>
  auto with_saved(const auto& use) const;
  auto keep_saving(auto& work, Workspace& workspace, std::size_t saved_answers,
                   const Observer& observer, const auto& run) const;

  std::shared_ptr<const OutputFile> out_, csv_, plot_;
  mutable std::shared_ptr<const CheckpointFile> checkpoint_;  // once `run` or `scale` has begun
  bool force_, wants_any_page_;
};

}  // namespace taumix
