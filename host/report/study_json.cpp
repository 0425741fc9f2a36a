#include "host/report/json_parts.hpp"

namespace taumix {
namespace {

Json law_json(const LawFit& fitted) {
  const Law::Form form = fitted.law.form;
  Json json{{"law", fitted.law.name}};
  const auto add = [&](const std::string& key, const Measured& measured, bool applies) {
    json[key] = applies ? Json(measured.value) : Json();
    json[key + "_error"] = applies ? Json(measured.error) : Json();
  };
  add("constant", fitted.constant, true);
  json["correction"] = form == Law::Form::Fixed ? Json(fitted.law.correction().name) : Json();
  add("correction_constant", fitted.second, form == Law::Form::Fixed);
  add("exponent", fitted.exponent, form != Law::Form::Fixed);
  add("rate", fitted.rate, form == Law::Form::Exponential);
  json["p_value"] = fitted.p_value;
  return json;
}

Json fit_json(const std::optional<Fit>& fitted) {
  if (!fitted) return {};
  Json laws = Json::array();
  for (const LawFit& law : fitted->laws) laws.push_back(law_json(law));
  const auto of_best = [&](const char* key) {
    return fitted->law() == nullptr ? Json() : laws[0][key];
  };
  Json slopes = Json::array();
  for (const auto& [from, to, slope] : fitted->local_slopes) {
    slopes.push_back({{"from", from}, {"to", to}, {"slope", slope.value}, {"error", slope.error}});
  }
  const auto& side = fitted->side_exponent;
  return {{"exponent", fitted->power.exponent.value},
          {"exponent_error", fitted->power.exponent.error},
          {"prefactor", fitted->power.prefactor.value},
          {"prefactor_error", fitted->power.prefactor.error},
          {"power_fits", fitted->power.fits},
          {"law", of_best("law")},
          {"constant", of_best("constant")},
          {"constant_error", of_best("constant_error")},
          {"why_no_law", or_null(fitted->why_no_law)},
          {"laws", laws},
          {"local_slopes", slopes},
          {"side_exponent", side ? Json(side->value) : Json()},
          {"side_exponent_error", side ? Json(side->error) : Json()}};
}

Json curve_json(const Curve& curve) {
  Json means = Json::array();
  for (const Point& point : curve.points) {
    const auto mean = point.mean();
    means.push_back({{"value", point.value},
                     {"size", point.size()},
                     {"mean", mean ? Json(mean->value) : Json()},
                     {"standard_error", mean ? Json(mean->error) : Json()}});
  }
  return {{"value", or_null(curve.value)},
          {"method", or_null(curve.method)},
          {"means", means},
          {"fit", fit_json(fit(curve))}};
}

std::string read_text(const Json& json) { return read_optional<std::string>(json).value_or(""); }

}  // namespace

std::string to_json(const Study& study) {
  Json curves = Json::array();
  Json points = Json::array();
  for (const Curve& curve : study.curves) {
    curves.push_back(curve_json(curve));
    for (const Point& point : curve.points) {
      Json at{{study.variable, point.value}};
      if (!curve.value.empty()) at[study.curve_variable] = curve.value;
      for (const Result& run : point.runs) points.push_back(run_json(run, {{"at", at}}));
    }
  }
  const StudyRequest& request = study.request;
  Json body{{"chain", {{"name", request.chain}}},
            {"options", request.options},
            {"over", request.over},
            {"graphs", request.graphs},
            {"command", to_command(request)},
            {"standing", name_of(study.standing())},
            {"variable", study.variable},
            {"curve_variable", or_null(study.curve_variable)},
            {"fit", curves[0]["fit"]},
            {"curves", curves}};
  body["points"] = std::move(points);
  return dump(sealed("scale", std::move(body)));
}

Study read_study(const Json& json, const Registry& chains) {
  Study study{{json.at("chain").at("name"), json.at("options").get<Options>(), json.at("over"),
               read<u32>(json.at("graphs"))},
              json.at("variable"),
              read_text(json.at("curve_variable")),
              {}};
  study.request.chains = chains;
  std::size_t runs_read = 0;
  for (const Json& saved : json.at("curves")) {
    Curve& curve = study.curves.emplace_back(
        Curve{read_text(saved.at("value")), read_text(saved.at("method")), {}});
    for (const Json& mean : saved.at("means")) {
      Point& point = curve.points.emplace_back(Point{mean.at("value"), {}});
      while (point.runs.size() < study.request.graphs) {
        point.runs.push_back(read_run(json.at("points").at(runs_read++), chains));
      }
    }
    expect(!curve.points.empty(), "a curve has no points");
  }
  expect(runs_read > 0 && runs_read == json.at("points").size(),
         "its points do not fill its curves");
  return study;
}

}  // namespace taumix
