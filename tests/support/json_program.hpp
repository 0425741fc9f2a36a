#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "taumix/rule/portable.hpp"
#include "tests/support/program.hpp"

namespace taumix::test {

using nlohmann::json;

class JsonProgramTest : public ProgramTest {
 protected:
  json json_of(const std::string& command, int status = 0) const {
    const Outcome outcome = shell(command + " --json");
    EXPECT_EQ(outcome.status, status) << command << '\n' << outcome.err;
    return json::parse(outcome.out);
  }

  json saved(const std::string& name) const { return json::parse(scratch.read(name)); }

  void expect_refusal(const std::string& command, const std::string& cause) const {
    const auto [status, out, err] = shell(command);
    EXPECT_EQ(status, 2) << command;
    EXPECT_EQ(out, "") << command;
    EXPECT_THAT(err, testing::HasSubstr(cause)) << command;
    EXPECT_EQ(std::ranges::count(err, '\n'), 1) << err;
  }

  /// What must not depend on how the work was done.
  static json substance(const json& result) {
    if (result.contains("points")) {
      json points = json::array();
      for (const json& point : result["points"]) points.push_back(substance_of_run(point));
      return {points, result["curves"]};
    }
    return substance_of_run(result);
  }

 private:
  static json substance_of_run(json run) {
    for (const char* key :
         {"options", "command", "checksum", "merged_from", "pilot", "suggestions"})
      run.erase(key);
    run["performance"] = json(run["performance"]["steps"]);
    if (!run["lower_curve"].is_null()) {
      for (const char* key : {"limit", "ensembles"}) run["lower_curve"].erase(key);
    }
    return run;
  }
};

}  // namespace taumix::test
