// Saved results, and the pictures of them.
#include <filesystem>
#include <fstream>
#include <regex>

#include "tests/support/json_program.hpp"

namespace taumix::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Files = JsonProgramTest;

/// Format 1 named laws too readily, and understated a lagged estimate's error. Both are worked out
/// afresh from data that must be kept.
bool was_unsound(const std::string& place, const std::string& key) {
  if (place.ends_with("/estimate")) return key == "standard_error";
  return place.ends_with("/fit") && (key.starts_with("constant") || key.contains("law"));
}

/// Whatever `old` has, `now` has too. The last digits of a fit may differ between machines.
// NOLINTNEXTLINE(misc-no-recursion)
void expect_kept(const json& old, const json& now, const std::string& place) {
  if (old.is_number_float() && now.is_number()) {
    EXPECT_NEAR(now.get<double>(), old.get<double>(), 1e-9 * std::abs(old.get<double>())) << place;
  } else if (old.is_primitive()) {
    EXPECT_EQ(now, old) << place;
  } else {
    ASSERT_GE(now.size(), old.size()) << place;
    for (const auto& item : old.items()) {
      if (was_unsound(place, item.key())) continue;
      if (item.key() == "format" || item.key() == "version" || item.key() == "checksum") continue;
      expect_kept(item.value(),
                  old.is_array() ? now.at(std::stoul(item.key())) : now.at(item.key()),
                  place + "/" + item.key());
    }
  }
}

/// These files are never rewritten: every later version must open them.
TEST_F(Files, EveryKindOfFormatOneOpensWhole) {
  int files = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(TAUMIX_SOURCE_DIR "/tests/saved/format-1")) {
    const Outcome outcome =
        shell(concat("taumix report ", file.path(), " --plot page.html --json"));
    EXPECT_EQ(outcome.err, "");
    expect_kept(json::parse(std::ifstream(file.path())), json::parse(outcome.out),
                file.path().filename());
    ++files;
  }
  EXPECT_GE(files, 9);
}

TEST_F(Files, SavedShardsOfFormatOneCanBeContinued) {
  const std::string job = "taumix run hypercube -n 6 --pairs 40 --lower --eps 0.25";
  shell(job + " --shard 0/2 --out first.json");
  EXPECT_EQ(substance(json_of("taumix merge first.json " TAUMIX_SOURCE_DIR
                              "/tests/saved/format-1/shard.json")),
            substance(json_of(job)));
}

TEST_F(Files, ReportPrintsWhatTheCommandDid) {
  for (const std::string command :
       {"run matrix --matrix examples/weather.csv --meeting-states --lower",
        "run ising --graph cycle:4 --beta 9 --max-steps 9", "run graph-walk --graph cycle:4",
        "run cycle -n 9 --lag 50", "exact cycle -n 9 --from 2",
        "check coloring --graph path:3 --colors 5 --method jerrum",
        "scale cycle -n {n} --over n=4..32:x2"}) {
    const Outcome first = shell("taumix " + command + " --out r.json --force");
    const Outcome again = shell("taumix report r.json");
    EXPECT_EQ(again.out + again.err, first.out);
    EXPECT_EQ(again.status, first.status);
    EXPECT_EQ(shell("taumix report r.json --json").out, scratch.read("r.json"));
  }
}

TEST_F(Files, AnEditedFileIsRefusedAndAReformattedOneIsNot) {
  const json result = json_of("taumix run hypercube -n 5 --seed 18446744073709551615");
  scratch.write("r.json", "\xEF\xBB\xBF" + std::regex_replace(result.dump(4, ' ', true),
                                                              std::regex("\n"), "\r\n"));
  EXPECT_EQ(shell("taumix report r.json").status, 0);

  for (const auto& [place, value] : {std::pair("/histogram/time/0", json(4)),
                                     {"/bounds/0/upper", 1},
                                     {"/scope", "pair"},
                                     {"/seed", ~u64{1}}}) {
    json edited = result;
    edited[json::json_pointer(place)] = value;
    scratch.write("r.json", edited.dump());
    expect_refusal("taumix report r.json", "edited or damaged");
  }
  scratch.write("r.json", result.dump().substr(0, 900));
  expect_refusal("taumix report r.json", "cut short");
  scratch.write("r.json", R"({"format": 3, "kind": "run"})");
  expect_refusal("taumix report r.json", "newer");
  scratch.write("r.json", std::string(100'000, '[') + std::string(100'000, ']'));
  expect_refusal("taumix report r.json", "not a result file");
  expect_refusal("taumix report nothing.json", "cannot read nothing.json");
}

TEST_F(Files, APageMarksTheBoundsAndStaysSmall) {
  const json result = json_of("taumix run cycle -n 300 --pairs 1e5 --plot p.html");
  ASSERT_GT(result["histogram"]["time"].size(), 20'000);
  const std::string page = scratch.read("p.html");
  EXPECT_LT(page.size(), 100'000);
  for (const char* part :
       {"ε = 0.25", "upper bound on τ(ε)", "upper band", "theorem", "taumix run cycle -n 300"}) {
    EXPECT_THAT(page, HasSubstr(part));
  }
  EXPECT_THAT(page, Not(testing::ContainsRegex("src=|href=|url\\(|@import|nan|<script")));
}

TEST_F(Files, AMarkLiesWhereTheAxisSays) {
  shell("taumix exact hypercube -n 8 --eps 0.25 --plot e.svg");
  const std::string svg = scratch.read("e.svg");
  const auto number_before = [&](const std::string& pattern) {
    std::smatch match;
    EXPECT_TRUE(std::regex_search(svg, match, std::regex(pattern))) << pattern;
    return std::stod(match[1]);
  };
  const auto tick = [&](int value) {
    return number_before(
        concat(R"re(x="([0-9.]+)" y="[0-9.]+" text-anchor="middle">)re", value, "<"));
  };
  const u64 tau = json_of("taumix exact hypercube -n 8")["bounds"][0]["exact"];
  EXPECT_NEAR(number_before("M([0-9.]+) [0-9.]+m-4-4l8 8"),
              tick(0) + (tick(10) - tick(0)) * static_cast<double>(tau) / 10, 0.2);
}

TEST_F(Files, UsersTextStaysText) {
  const std::string name = "=1+2<script>&\"\x01\xFF.txt";
  scratch.write(name, "0 1\n1 2\n");
  const auto [status, out, err] = shell(
      "taumix scale ising --graph {g} --beta 0.1 --over \"g=$(ls =*),path:3\" --out s.json --csv "
      "s.csv --plot s.html &&"
      "taumix run ising --graph =* --beta 0.1 --out r.json --plot r.svg && taumix report r.json "
      "s.json --plot both.html &&"
      "taumix report s.json --plot s.svg && xmllint --noout r.svg s.svg");
  EXPECT_EQ(status, 0) << err;
  for (const char* file : {"s.html", "r.svg", "both.html"}) {
    EXPECT_THAT(scratch.read(file), Not(HasSubstr("<script")));
    EXPECT_THAT(scratch.read(file), HasSubstr("=1+2&#60;script&#62;&#38;"));
  }
  EXPECT_THAT(scratch.read("s.csv"), HasSubstr("\n\"'=1+2<script>&\"\""));
}

}  // namespace
}  // namespace taumix::test
