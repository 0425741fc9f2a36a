#include "host/cli/terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>

#include "host/base/text.hpp"
#include "host/cli/progress_bar.hpp"
#include "host/cli/signals.hpp"
#include "host/study/merge.hpp"

namespace taumix::cli {
namespace {

int status_of(const Result& result) {
  const bool is_good = result.shortfall.empty() || result.standing == Standing::ShardFinished;
  return is_good ? status::answered : status::no_answer;
}

int status_of(const Study& study) {
  int worst = status::answered;
  for (const Result& run : runs_of(study)) worst = std::max(worst, status_of(run));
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
int deliver(const Outputs& outputs, std::span<const Document> documents, bool wants_json,
            bool text_is_printed) {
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
          parts.push_back(wants_json ? to_json(result) : to_text(result));
          worst = std::max(worst, status_of(result));
        },
        document);
  }
  if (wants_json && parts.size() > 1) {
    print(fmt::format("[\n{}]\n", fmt::join(parts, ",\n")));
  } else if (wants_json || !text_is_printed) {
    print(fmt::format("{}", fmt::join(parts, "\n")));
  }
  if (failure) std::rethrow_exception(failure);
  return worst;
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

int perform(const Command& command, Invocation call, Options outputs) {
  const bool wants_json = outputs.contains("json");
  const bool saves = outputs.contains("out");
  if (call.request.options.contains("shard") && !saves && !wants_json) {
    to_request({}, {*call.request.options.find("shard")});  // a mistake in its value comes first
    throw InputError("--shard needs --out FILE, or its work could not be merged");
  }
  const Outputs files({take(outputs, "out"), take(outputs, "csv"), take(outputs, "plot"),
                       outputs.contains("force"), std::string_view(command.name) == "report"});

  ProgressBar bar;
  call.observer = {[&](const Progress& progress) {
                     // From now on there is work to save, or ranks to dismiss, before a signal ends
                     // the program.
                     if (saves || call.request.cluster != nullptr) defer_signals();
                     throw_if_signalled();
                     bar.update(progress);
                   },
                   complain};
  bool text_is_printed = false;
  call.listener = [&](const Study& study, std::size_t curve, std::size_t point) {
    if (!wants_json) print(to_text(study, curve, point));
    text_is_printed = true;
  };
  const std::vector<Document> documents = command.perform(call, files);
  return deliver(files, documents, wants_json, text_is_printed);
}

}  // namespace taumix::cli
