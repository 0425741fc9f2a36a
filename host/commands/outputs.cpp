#include "taumix/outputs.hpp"

#include <fmt/format.h>

#include <fstream>

#include "host/commands/autosave.hpp"
#include "host/input/lines.hpp"
#include "host/run/experiment.hpp"
#include "host/run/merge.hpp"
#include "host/study/merge.hpp"
#include "host/study/runner.hpp"

namespace taumix {
namespace {

std::shared_ptr<const OutputFile> open(const char* option, const std::optional<std::string>& path) {
  return path ? std::make_shared<const OutputFile>(option, *path) : nullptr;
}

void spare(const OutputFile* output, const std::string& path) {
  if (output != nullptr && output->replaces(path)) {
    throw InputError(
        fmt::format("{} would replace {}, which this command also uses", output->option(), path));
  }
}

InputError left_alone(std::string_view why) {
  return InputError{fmt::format("{}. It is left alone: name another file, or add --force", why)};
}

bool is_json(const OutputFile& file) {
  char first = 0;
  return file.has_contents() && std::ifstream(file.name()) >> first && first == '{';
}

/// Counts what a file has finished. Going on with more work can make it unfinished again.
std::size_t answers_in(const Result& result) {
  return result.standing != Standing::Unfinished && (result.sample.pairs() > 0 || result.lower) ? 1
                                                                                                : 0;
}

std::size_t answers_in(const Study& study) {
  std::size_t answers = study.standing() == Standing::Finished ? 1 : 0;  // its fits
  for (const Result& run : runs_of(study)) answers += answers_in(run);
  return answers;
}

bool is_finished(const Result& result) { return result.standing != Standing::Unfinished; }
bool is_finished(const Study& study) { return study.standing() != Standing::Unfinished; }

bool has_table(const Result& result) {
  return result.standing == Standing::Finished && !result.sample.curve().empty();
}
bool has_table(const Study& study) {
  return std::ranges::any_of(study.curves, [](const Curve& curve) {
    return std::ranges::any_of(curve.points,
                               [](const Point& point) { return has_table(point.runs.front()); });
  });
}
bool has_table(const ExactResult& result) { return !result.curve.empty(); }
bool has_table(const CheckResult& /*result*/) { return true; }

bool has_table_in(const Document& document) {
  return std::visit([](const auto& each) { return has_table(each); }, document);
}

bool has_figure_in(const Document& document) {
  const auto* run = std::get_if<Result>(&document);
  return has_table_in(document) ||
         (run != nullptr && run->lower && run->standing == Standing::Finished);
}

template <class Kind>
const Kind& as(const Document& document) {
  require_equal("the command", std::string(command_of(Kind{})), std::string(command_of(document)));
  return std::get<Kind>(document);
}

template <class Kind>
Kind merge_files(Kind merged, std::span<const std::string> paths) {
  for (const std::string& path : paths) {
    try {
      merged = merge(std::move(merged), as<Kind>(load(path)));
    } catch (const Mismatch& error) {
      throw InputError(
          fmt::format("cannot merge {} with the files before it: {}", path, error.what()));
    }
  }
  return merged;
}

/// An exact result or a check is quickly made again, so another ε may replace it.
template <class Kind>
  requires std::same_as<Kind, ExactResult> || std::same_as<Kind, CheckResult>
void require_within(const Kind& saved, const Kind& own) {
  require_same_chain(own.request, own.chain, saved.request, saved.chain);
  require_equal("--from", own.request.from.value_or("none"), saved.request.from.value_or("none"));
  require_equal("--method", own.request.method, saved.request.method);
}

std::string csv_of(const Document& document) {
  return std::visit(
      [](const auto& result) -> std::string {
        if constexpr (requires { to_csv(result); }) return to_csv(result);
        throw InputError("a check has no table for --csv");
      },
      document);
}

std::exception_ptr failure_to_write(const OutputFile& file, const auto& contents) {
  try {
    file.write(contents());
    return nullptr;
  } catch (const TooLarge& error) {
    return std::make_exception_ptr(Error(concat("cannot write ", file.name(), ": ", error.what())));
  } catch (const std::exception&) {
    return std::current_exception();
  }
}

}  // namespace

Outputs::Outputs(const OutputPaths& paths)
    : out_(open("--out", paths.out)),
      csv_(open("--csv", paths.csv)),
      plot_(open("--plot", paths.plot)),
      force_(paths.force),
      wants_any_page_(paths.wants_any_page) {
  if (plot_ && plot_->extension() != ".svg" && plot_->extension() != ".html") {
    throw InputError(
        fmt::format("--plot must end in .svg or .html, and {} does not", plot_->name()));
  }
  for (const OutputFile* other : {csv_.get(), plot_.get()}) {
    if (out_) spare(other, out_->name());
    if (other != nullptr && !force_ && is_json(*other)) {
      throw left_alone(
          fmt::format("{} holds JSON, which {} would replace", other->name(), other->option()));
    }
  }
  if (csv_) spare(plot_.get(), csv_->name());
}

void Outputs::spare_inputs(const Options& options) const {
  for (const auto& [name, text] : options) {
    const std::string path = text.starts_with('@') ? text.substr(1) : text;
    std::error_code ignored;
    for (const auto& output : {out_, csv_, plot_}) {
      if (std::filesystem::exists(path, ignored)) spare(output.get(), path);
      // A pipe does not show which file it comes from, but its text does.
      const bool is_piped = path == "-" || std::filesystem::is_fifo(path, ignored);
      if (is_piped && output && output->has_contents() && output->holds(LineReader(path).text())) {
        throw InputError(fmt::format("{} would replace {}, which this command reads through a pipe",
                                     output->option(), output->name()));
      }
    }
  }
}

/// Calls `use` with what `out` holds, or with null if there is nothing to keep.
template <class Kind>
auto Outputs::with_saved(const auto& use) const {
  const Kind* nothing = nullptr;
  if (!out_ || !out_->has_contents()) return use(nothing);
  std::optional<Document> saved;
  try {
    saved = load(out_->name());
  } catch (const InputError& error) {
    if (!force_) throw left_alone(error.what());
  }
  try {
    if (saved) return use(&as<Kind>(*saved));
  } catch (const Mismatch& error) {
    if (!force_)
      throw left_alone(fmt::format("{} holds another experiment: {}", out_->name(), error.what()));
  }
  return use(nothing);
}

auto Outputs::keep_saving(auto& work, Workspace& workspace, std::size_t saved_answers,
                          const Observer& observer, const auto& run) const {
  if (!out_ || !out_->is_regular()) {
    run(observer);
    return work.result();
  }
  checkpoint_ = std::make_shared<const CheckpointFile>(*out_);
  if (checkpoint_->is_foreign() && !force_) {
    throw left_alone(checkpoint_->file().name() +
                     " is needed for the runs in flight, but holds something else");
  }
  for (const OutputFile* other : {csv_.get(), plot_.get()})
    spare(other, checkpoint_->file().name());
  workspace.checkpoint = checkpoint_->read(observer);
  workspace.saves_runs = true;

  const auto snapshot = [&] {
    const auto& now = work.result();
    return Autosave::Snapshot{to_json(now), is_finished(now)};
  };
  Autosave{*out_, *checkpoint_, workspace.checkpoint, observer, snapshot}.during(
      run, answers_in(work.result()) < saved_answers);
  return work.result();
}

Result Outputs::run(const Request& request, const Observer& observer) const {
  spare_inputs(to_options(request));
  std::size_t saved_answers = 0;
  Workspace workspace;
  Experiment experiment = with_saved<Result>([&](const Result* saved) {
    Experiment resumed(load_chain(request), request, workspace);
    if (saved != nullptr) resumed.resume(*saved);
    saved_answers = saved != nullptr ? answers_in(*saved) : 0;
    return resumed;
  });
  return keep_saving(experiment, workspace, saved_answers, observer,
                     [&](const Observer& saving) { experiment.run(saving); });
}

Study Outputs::scale(const StudyRequest& request, const Observer& observer,
                     const PointListener& listener) const {
  spare_inputs(request.options);
  std::size_t saved_answers = 0;
  Workspace workspace;
  StudyRunner runner = with_saved<Study>([&](const Study* saved) {
    saved_answers = saved != nullptr ? answers_in(*saved) : 0;
    return StudyRunner(request, saved, workspace);
  });
  for (const Curve& curve : runner.result().curves) {
    for (const Point& point : curve.points) spare_inputs(to_options(point.runs.front().request));
  }
  return keep_saving(runner, workspace, saved_answers, observer,
                     [&](const Observer& saving) { runner.run(saving, listener); });
}

void Outputs::require_room_for(const Document& document) const {
  std::visit(
      [this]<class Kind>(const Kind& result) {
        this->with_saved<Kind>([&](const Kind* saved) {
          if (saved != nullptr) require_within(*saved, result);
        });
      },
      document);
}

/// These two are checked before the work, from what their result will begin with.
template <class Kind>
void Outputs::prepare_for(const Request& request) const {
  spare_inputs(to_options(request));
  if (!out_ || !out_->has_contents()) return;
  Kind outline;
  outline.request = request;
  outline.chain = load_chain(request, Use::Enumeration).summary;
  require_room_for(outline);
}

ExactResult Outputs::exact(const Request& request) const {
  prepare_for<ExactResult>(request);
  return taumix::exact(request);
}

CheckResult Outputs::check(const Request& request, Metric metric) const {
  prepare_for<CheckResult>(request);
  return taumix::check(request, metric);
}

Document Outputs::merge(std::span<const std::string> paths, const Registry& chains) const {
  if (paths.empty()) throw InputError("merge needs the files of the shards");
  return std::visit(
      [&]<class Kind>(const Kind& first) -> Document {
        if constexpr (std::is_same_v<Kind, Result> || std::is_same_v<Kind, Study>) {
          Document merged = merge_files(without_shard(first), paths.subspan(1));
          require_room_for(merged);
          return merged;
        }
        throw InputError(fmt::format("{} is not from run or scale, so it has no shards", paths[0]));
      },
      load(paths.front(), chains));
}

void Outputs::write(std::span<const Document> documents, const Observer& observer) const {
  std::exception_ptr failure;
  const auto attempt = [&](const std::shared_ptr<const OutputFile>& file, const auto& contents) {
    const std::exception_ptr own = file ? failure_to_write(*file, contents) : nullptr;
    if (!failure) failure = own;
  };
  if (documents.size() != 1 && (out_ || csv_)) throw InputError("--csv takes one result at a time");
  attempt(out_,
          [&] { return std::visit([](const auto& each) { return to_json(each); }, documents[0]); });
  if (checkpoint_ && !failure) checkpoint_->write({});
  const auto unless_empty = [&](const std::shared_ptr<const OutputFile>& file,
                                const auto& has_news) {
    if (!file || force_ || !file->has_contents() || std::ranges::any_of(documents, has_news))
      return file;
    if (observer.notice) {
      observer.notice(fmt::format("there is no curve for {}, so {} is left as it was",
                                  file->option(), file->name()));
    }
    return std::shared_ptr<const OutputFile>();
  };
  attempt(unless_empty(csv_, has_table_in), [&] { return csv_of(documents[0]); });
  const bool is_wanted = wants_any_page_ && plot_ && plot_->extension() == ".html";
  attempt(is_wanted ? plot_ : unless_empty(plot_, has_figure_in),
          [&] { return plot_->extension() == ".svg" ? to_svg(documents) : to_html(documents); });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace taumix
