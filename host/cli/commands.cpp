#include "host/cli/commands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>

#include "host/cli/progress_bar.hpp"
#include "host/cli/signals.hpp"
#include "host/input/text.hpp"
#include "taumix/outputs.hpp"

namespace taumix::cli {
namespace {

Outputs outputs_of(const Arguments& arguments, bool is_report = false) {
  Options given = arguments.outputs;
  if (arguments.options.contains("shard") && !given.contains("out") && !given.contains("json")) {
    throw InputError("--shard needs --out FILE, or its work could not be merged");
  }
  return Outputs({take(given, "out"), take(given, "csv"), take(given, "plot"),
                  given.contains("force"), is_report});
}

bool wants_json(const Arguments& arguments) { return arguments.outputs.contains("json"); }

/// Draws the progress bar, and lets a signal stop the work once some is there to be saved.
class Terminal {
 public:
  explicit Terminal(const Arguments& arguments)
      : must_tidy_up_(arguments.outputs.contains("out") || arguments.cluster != nullptr) {}

  Observer observer() {
    return {.progress =
                [this](const Progress& progress) {
                  if (must_tidy_up_ && progress.stage != Stage::Pilot) defer_signals();
                  throw_if_signalled();
                  bar_.update(progress);
                },
            .notice = complain};
  }

 private:
  bool must_tidy_up_;
  ProgressBar bar_;
};

int status_of(const Result& result) {
  const bool is_good = result.shortfall.empty() || result.standing == Standing::ShardFinished;
  return is_good ? status::answered : status::no_answer;
}

int status_of(const Study& study) {
  int worst = status::answered;
  for (const Curve& curve : study.curves) {
    for (const Point& point : curve.points) {
      for (const Result& run : point.runs) worst = std::max(worst, status_of(run));
    }
  }
  return worst;
}

int status_of(const ExactResult& result) {
  return result.shortfall.empty() ? status::answered : status::no_answer;
}

int status_of(const CheckResult& result) {
  if (!result.passed()) return status::failed;
  const bool is_open = std::ranges::any_of(result.methods, [](const MethodCheck& checked) {
    return checked.is_disconnected() || checked.is_out_of_reach;
  });
  return is_open ? status::no_answer : status::answered;
}

/// Files come first, in case nobody reads the output; but one that fails must not lose the result.
int deliver(const Arguments& arguments, const Outputs& outputs, std::span<const Document> documents,
            bool text_is_printed = false) {
  std::exception_ptr failure;
  try {
    outputs.write(documents, {.progress = {}, .notice = complain});
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  int worst = status::answered;
  std::vector<std::string> parts;
  for (const Document& document : documents) {
    std::visit(
        [&](const auto& result) {
          parts.push_back(wants_json(arguments) ? to_json(result) : to_text(result));
          worst = std::max(worst, status_of(result));
        },
        document);
  }
  if (wants_json(arguments) && parts.size() > 1) {
    print(fmt::format("[\n{}]\n", fmt::join(parts, ",\n")));
  } else if (wants_json(arguments) || !text_is_printed) {
    print(fmt::format("{}", fmt::join(parts, "\n")));
  }
  if (failure) std::rethrow_exception(failure);
  return worst;
}

int answer(const Arguments& arguments, const auto& compute, bool text_is_printed = false) {
  const Outputs outputs = outputs_of(arguments);
  const Document document = compute(outputs);
  return deliver(arguments, outputs, {&document, 1}, text_is_printed);
}

}  // namespace

void print(std::string_view text) {
  ProgressBar::erase();
  if (!(std::cout << text << std::flush)) throw Error("cannot write to standard output");
}

void complain(const std::string& message) {
  ProgressBar::erase();
  std::cerr << "taumix: " + printable(message) + '\n';
}

int run(const Arguments& arguments) {
  Request request = to_request(arguments.chain, arguments.options);
  request.execution.cluster = arguments.cluster;
  return answer(arguments, [&](const Outputs& outputs) {
    return outputs.run(request, Terminal(arguments).observer());
  });
}

int scale(const Arguments& arguments) {
  StudyRequest request = to_study_request(arguments.chain, arguments.options, arguments.over);
  request.cluster = arguments.cluster;
  const auto print_point = [&](const Study& study, std::size_t curve, std::size_t point) {
    if (!wants_json(arguments)) print(to_text(study, curve, point));
  };
  return answer(
      arguments,
      [&](const Outputs& outputs) {
        return outputs.scale(request, Terminal(arguments).observer(), print_point);
      },
      true);
}

int exact(const Arguments& arguments) {
  const Request request = to_request(arguments.chain, arguments.options);
  return answer(arguments, [&](const Outputs& outputs) { return outputs.exact(request); });
}

int check(const Arguments& arguments) {
  Options options = arguments.options;
  const Metric metric = parse_metric(take(options, "metric").value_or("hamming"));
  const Request request = to_request(arguments.chain, options);
  return answer(arguments, [&](const Outputs& outputs) { return outputs.check(request, metric); });
}

int merge(const Arguments& arguments) {
  return answer(arguments, [&](const Outputs& outputs) { return outputs.merge(arguments.files); });
}

int report(const Arguments& arguments) {
  if (arguments.files.empty()) throw InputError("report needs a result file, as --out writes it");
  const Outputs outputs = outputs_of(arguments, true);
  std::vector<Document> documents;
  documents.reserve(arguments.files.size());
  for (const std::string& file : arguments.files)
    documents.push_back(reassess(load(file), arguments.options));
  return deliver(arguments, outputs, documents);
}

}  // namespace taumix::cli
