#include "host/plot/markup.hpp"

#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>

namespace taumix {

std::string escaped(std::string_view text) {
  std::string markup;
  // One byte that is not UTF-8, or one control character, would void a whole SVG file.
  for (const char c : boost::locale::conv::utf_to_utf<char>(std::string(text))) {
    if (std::string_view("&<>\"'").find(c) != std::string_view::npos) {
      markup += fmt::format("&#{};", int{c});
    } else {
      markup += static_cast<unsigned char>(c) < ' ' && c != '\n' ? ' ' : c;
    }
  }
  return markup;
}

}  // namespace taumix
