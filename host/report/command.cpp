#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "taumix/output.hpp"

namespace taumix {
namespace {

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("@%+=:,./_-").contains(c);
  };
  if (std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return word + "'";
}

std::string option_words(std::string_view name, std::string_view value) {
  return fmt::format(" {}{}{}", dashed(name), value.empty() ? "" : " ", shell_word(value));
}

/// The chain's options come first, in the order of its help.
std::string command_line(std::string_view command, const Registry& chains, const std::string& chain,
                         Options options) {
  const ChainType* type = chains.find(chain);
  std::string line = fmt::format("{} {} {}", type == nullptr ? "taumix" : type->program, command,
                                 shell_word(chain));
  if (type != nullptr) {
    for (const OptionInfo& option : type->options) {
      const auto given = options.extract(std::string(option.name));
      if (given) line += option_words(option.name, given.mapped());
    }
  }
  for (const auto& [name, value] : options) line += option_words(name, value);
  return line;
}

}  // namespace

std::string to_command(const Request& request, std::string_view command) {
  return command_line(command, request.chains, request.chain, to_options(request));
}

std::string to_command(const StudyRequest& request) {
  std::string line = command_line("scale", request.chains, request.chain, request.options);
  for (const std::string& sweep : request.over) line += option_words("over", sweep);
  return request.graphs > 1 ? line + option_words("graphs", fmt::to_string(request.graphs)) : line;
}

}  // namespace taumix
