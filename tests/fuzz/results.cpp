// A libFuzzer target for the result loader, behind its checksum, which would stop every mutation.
// A file must be refused, or else print, draw, merge and be written again without a fault.
#include <cstdlib>
#include <random>

#include "host/report/json_parts.hpp"

namespace taumix {
namespace {

Json parse(const char* data, std::size_t size) {
  const auto is_shallow = [](int depth, Json::parse_event_t, Json&) { return depth < 16; };
  return Json::parse(data, data + size, is_shallow, false);
}

void use(const Document& document) {
  std::visit(
      [](const auto& result) {
        to_text(result);
        if (Json::parse(to_json(result), nullptr, false).is_discarded()) std::abort();
        if constexpr (requires { to_csv(result); }) to_csv(result);
        to_html(std::array<Document, 1>{result});
        if constexpr (requires { merge(result, result); }) merge(result, result);
      },
      document);
}

/// Some value within, of which most are small.
Json& any_part(Json& json, std::minstd_rand& random) {
  Json* part = &json;
  while (part->is_structured() && !part->empty() && random() % 12 != 0) {
    part = &*std::next(part->begin(), static_cast<long>(random() % part->size()));
  }
  return *part;
}

}  // namespace
}  // namespace taumix

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

/// Mostly it changes one value, since changed bytes are seldom JSON.
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  using taumix::Json;
  std::minstd_rand random(seed);
  Json json = taumix::parse(data, size);
  if (json.is_discarded() || random() % 4 == 0) return LLVMFuzzerMutate(data, size, most);

  const Json odd = Json::parse(R"([0, 1, 2, -1, 0.5, 1e-300, 1e300, 4294967295, 1000000000000000,
                                   18446744073709551615, null, true, "", "1e15", "0.999999999", [], {}])");
  const Json value =
      random() % 2 == 0 ? odd[random() % odd.size()] : taumix::any_part(json, random);
  taumix::any_part(json, random) = value;
  const std::string text = json.dump();
  return text.size() <= most ? text.copy(data, most) : size;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  std::optional<taumix::Document> document;
  try {
    document = taumix::read_document(taumix::parse(data, size));
    taumix::use(*document);
  } catch (const taumix::InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is right
  } catch (const taumix::Json::exception&) {
    if (document) throw;
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
