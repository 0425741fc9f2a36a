#pragma once

#include <string>
#include <string_view>

namespace taumix {

/// Any bytes as plain text in XML or HTML, between tags or in an attribute.
std::string escaped(std::string_view text);

}  // namespace taumix
