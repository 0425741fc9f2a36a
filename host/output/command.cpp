#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "host/output/names.hpp"
#include "taumix/output.hpp"

namespace taumix {
namespace {

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("@%+=:,./_-").find(c) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return word + "'";
}

}  // namespace

std::string to_command(const Request& request) {
  std::string command = "taumix run " + request.chain;
  const auto add = [&](std::string_view name, const auto& value) {
    const std::string word = shell_word(fmt::format("{}", value));
    command += fmt::format(" {}{}{}", dashed(name), word.empty() ? "" : " ", word);
  };
  for (const OptionInfo& option : chain_type(request.chain).options) {
    const auto given = request.options.find(option.name);
    if (given != request.options.end()) add(option.name, given->second);
  }

  const Request defaults;
  if (!request.method.empty()) add("method", request.method);
  if (request.from) add("from", *request.from);
  if (request.to) add("to", *request.to);
  if (!request.eps.empty()) add("eps", fmt::format("{}", fmt::join(request.eps, ",")));
  if (request.confidence != defaults.confidence) add("confidence", request.confidence);
  if (request.pairs != defaults.pairs) add("pairs", request.pairs);
  if (request.max_steps) add("max-steps", *request.max_steps);
  if (request.max_sweeps) add("max-sweeps", *request.max_sweeps);
  if (request.seed != defaults.seed) add("seed", request.seed);
  if (request.lower) add("lower", "");
  if (request.lag) add("lag", *request.lag);
  if (request.meeting_states) add("meeting-states", "");
  if (request.execution.backend) add("backend", name_of(*request.execution.backend));
  if (request.execution.threads != 0) add("threads", request.execution.threads);
  return command;
}

}  // namespace taumix
