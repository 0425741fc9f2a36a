// What every result file has around its contents.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "host/report/json_parts.hpp"
#include "kernels/hasher.hpp"

namespace taumix {
namespace {

constexpr int deepest_nesting = 16;

std::string compact(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// JSON escapes the control characters below the space, but a terminal also obeys U+0080 to U+009F.
std::string with_controls_escaped(std::string text) {
  for (std::size_t at = 0; (at = text.find('\xC2', at)) != std::string::npos; ++at) {
    const auto code = static_cast<unsigned char>(text[at + 1]);
    if (code < 0xA0) text.replace(at, 2, fmt::format("\\u{:04x}", code));
  }
  return text;
}

/// Of the values alone, so that a file may be indented anew or have its keys sorted.
// NOLINTNEXTLINE(misc-no-recursion): the depth is limited
void add_to(Hasher& hasher, const Json& json) {
  if (json.is_object()) {
    std::map<std::string, const Json*> sorted;
    for (const auto& item : json.items()) sorted[compact(item.key())] = &item.value();
    sorted.erase(R"("checksum")");
    for (const auto& [key, value] : sorted) add_to(hasher.add_text(key), *value);
    hasher.add(sorted.size());
  } else if (json.is_array()) {
    for (const Json& item : json) add_to(hasher, item);
    hasher.add(json.size());
  } else if (json.is_number() && std::isfinite(json.get<double>())) {
    const double number = json.get<double>() + 0.0;
    const bool is_long = json.is_number_unsigned() && number >= 0x1p53;
    hasher.add(is_long ? json.get<u64>() : std::bit_cast<u64>(number));
  } else {
    hasher.add_text(compact(json));
  }
}

std::string checksum_of(const Json& document) {
  Hasher hasher;
  add_to(hasher, document);
  return hex(hasher.value());
}

Json parse(std::istream& file, const std::string& path) {
  const auto is_shallow = [](int depth, Json::parse_event_t, Json&) {
    return depth <= deepest_nesting;
  };
  Json json = Json::parse(file, is_shallow, false);
  if (json.is_discarded()) {
    throw InputError(
        fmt::format("{} is not a result file, or was cut short: it is not whole JSON", path));
  }
  if (!json.contains("format") || !json.contains("kind")) {
    throw InputError(fmt::format("{} is not a result file of taumix", path));
  }
  return json;
}

}  // namespace

std::string version() { return TAUMIX_VERSION; }

std::string_view command_of(const Document& document) {
  return std::array{"run", "scale", "exact", "check"}.at(document.index());
}

void append(Json& object, Json members) {
  // An ordered object copies all its members when it grows.
  object.get_ref<Json::object_t&>().reserve(object.size() + members.size() + 1);
  for (auto& [key, value] : members.get_ref<Json::object_t&>()) object[key] = std::move(value);
}

Json sealed(std::string_view kind, Json body) {
  Json document{{"format", result_format}, {"version", version()}, {"kind", kind}};
  append(document, std::move(body));
  document["checksum"] = checksum_of(document);
  return document;
}

Json sealed(std::string_view kind, const Request& request, const ChainSummary& chain, Json body) {
  Json whole{{"chain", chain_json(request, chain)},
             {"options", to_options(request)},
             {"command", to_command(request, kind)}};
  append(whole, std::move(body));
  return sealed(kind, std::move(whole));
}

/// A line for each key and each point: indenting throughout would give every number its own.
std::string dump(const Json& document) {
  std::vector<std::string> lines;
  for (const auto& item : document.items()) {
    std::vector<std::string> points;
    if (item.key() == "points")
      std::ranges::transform(item.value(), std::back_inserter(points), compact);
    lines.push_back(fmt::format("  \"{}\": {}", item.key(),
                                points.empty()
                                    ? compact(item.value())
                                    : fmt::format("[\n    {}]", fmt::join(points, ",\n    "))));
  }
  return with_controls_escaped(fmt::format("{{\n{}\n}}\n", fmt::join(lines, ",\n")));
}

Document read_document(const Json& json, const Registry& chains) {
  const Json& kind = json.at("kind");
  if (kind == "run") return read_run(json, chains);
  if (kind == "scale") return read_study(json, chains);
  if (kind == "exact") return read_exact(json, chains);
  expect(kind == "check", "its kind is unknown");
  return read_check(json, chains);
}

namespace {

Document read_checked(std::istream& file, const std::string& path, const Registry& chains) {
  Json json = parse(file, path);
  if (json.at("format") != result_format && json.at("format") != 1) {
    throw InputError(fmt::format(
        "{} is not in a result format up to {}, which this taumix reads; is it from a newer one?",
        path, result_format));
  }
  if (!json.contains("checksum") || json.at("checksum") != checksum_of(json)) {
    throw InputError(fmt::format("{} was edited or damaged: its checksum does not match", path));
  }
  const auto damaged = [&](const std::exception& error) {
    return InputError(fmt::format("{} is damaged: {}", path, error.what()));
  };
  try {
    if (json.at("format") == 1) migrate_from_format_1(json);
    return read_document(json, chains);
  } catch (const InputError& error) {
    throw damaged(error);
  } catch (const Json::exception& error) {
    throw damaged(error);
  }
}

}  // namespace

Document load(const std::string& path, const Registry& chains) {
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path)) {
    throw InputError(fmt::format("cannot read {}: {}", path,
                                 std::generic_category().message(file ? EISDIR : errno)));
  }
  return read_checked(file, path, chains);
}

Document from_json(const std::string& text) {
  std::istringstream stream(text);
  return read_checked(stream, "the given text", {});
}

}  // namespace taumix
