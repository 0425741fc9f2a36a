#include "host/report/markup.hpp"

#include <fmt/format.h>

#include "host/base/text.hpp"

namespace taumix {

std::string escaped(std::string_view text) {
  std::string markup;
  for (const char c : printable(text)) {
    if (std::string_view("&<>\"'").contains(c)) {
      markup += fmt::format("&#{};", int{c});
    } else {
      markup += c;
    }
  }
  return markup;
}

}  // namespace taumix
