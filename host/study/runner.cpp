#include "host/study/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "host/base/numbers.hpp"
#include "host/base/text.hpp"
#include "host/study/merge.hpp"
#include "host/study/sweep.hpp"
#include "kernels/hasher.hpp"

namespace taumix {
namespace {

bool is_method_variable(const StudyRequest& request, const std::string& name) {
  const auto method = request.options.find("method");
  return method != request.options.end() && method->second.contains(Sweep{name, {}}.placeholder());
}

/// The curves and their points, with no runs yet.
Study lay_out(const StudyRequest& request) {
  if (request.over.empty() || request.over.size() > 2) {
    throw InputError("scale needs one --over NAME=VALUES, or two for several curves");
  }
  std::vector<Sweep> sweeps;
  std::ranges::transform(request.over, std::back_inserter(sweeps), parse_sweep);
  check_placeholders(request.options, sweeps);
  // One curve keeps one method, whichever --over came first.
  if (is_method_variable(request, sweeps[0].name)) std::ranges::reverse(sweeps);
  if (sweeps.size() == 1) sweeps.push_back({"", {""}});

  if (request.graphs == 0) throw bad_integer("--graphs", "0", 1, max_study_runs);
  const u64 runs = sweeps[0].values.size() * sweeps[1].values.size() * request.graphs;
  if (runs > max_study_runs) {
    throw InputError(fmt::format("a study may have at most {} runs, and this one has {}",
                                 grouped(max_study_runs), grouped(runs)));
  }
  Study study{request, sweeps[0].name, sweeps[1].name, {}};
  for (const std::string& value : sweeps[1].values) {
    Curve& curve = study.curves.emplace_back(Curve{value, {}, {}});
    for (const std::string& each : sweeps[0].values) curve.points.push_back({each, {}});
  }
  return study;
}

/// The graphs of a point have consecutive seeds.
u64 choose_graph(Options& options, u32 graph, u32 graphs) {
  const auto source = options.find(graph_option.name);
  if (source == options.end() || !is_random_family(source->second)) {
    if (graphs > 1) throw InputError("--graphs is for random families, such as regular:N,D");
    return 0;
  }
  std::string& text =
      options.emplace(graph_seed_option.name, graph_seed_option.fallback).first->second;
  const u64 seed = graph + parse_integer("--graph-seed", text, 0, std::numeric_limits<u64>::max());
  text = fmt::to_string(seed);
  return seed;
}

/// Fits take the points to be independent. 53 bits pass whole through any reader of JSON.
u64 seed_of_point(u64 seed, const ChainSummary& chain, u64 graph_seed) {
  return derived_key(Hasher().add(seed).add(chain.hash).add(graph_seed).value(), Purpose::Point) >>
         11;
}

/// The methods that are candidates at the most points.
std::vector<std::string> most_suited(const ChainType& type,
                                     const std::vector<std::vector<MethodInfo>>& candidates) {
  std::map<std::string, std::size_t> suited;
  std::size_t most = 1;
  for (const auto& methods : candidates) {
    for (const MethodInfo& method : methods) most = std::max(most, ++suited[method.name]);
  }
  std::vector<std::string> names;
  for (const MethodInfo& method : type.methods) {
    if (suited[method.name] == most) names.emplace_back(method.name);
  }
  return names;
}

std::vector<const Point*> smallest_first(const Curve& curve) {
  std::vector<const Point*> points;
  points.reserve(curve.points.size());
  for (const Point& point : curve.points) points.push_back(&point);
  std::ranges::sort(points, {}, [](const Point* point) {
    return std::tuple(point->size(), to_real(point->value), point->value);
  });
  return points;
}

}  // namespace

StudyRequest to_study_request(std::string chain, Options options, std::vector<std::string> over) {
  const u64 graphs =
      parse_integer("--graphs", take(options, "graphs").value_or("1"), 1, max_study_runs);
  return {std::move(chain), std::move(options), std::move(over), static_cast<u32>(graphs)};
}

StudyRunner::StudyRunner(const StudyRequest& request, const Study* saved, Workspace& workspace)
    : study_(lay_out(request)), workspace_(workspace) {
  workspace.extras = Workspace::Extras::IfUnproved;
  if (saved != nullptr) require_places_for(*saved, study_);
  for (Curve& curve : study_.curves) outline(curve, saved);
}

/// Checks every point, and gives it what was saved of it.
void StudyRunner::outline(Curve& curve, const Study* saved) {
  const Curve* saved_curve = saved != nullptr ? find_curve(*saved, curve) : nullptr;
  if (saved_curve != nullptr && !study_.request.options.contains("method"))
    curve.method = saved_curve->method;
  auto& candidates = candidates_.emplace_back();
  for (Point& point : curve.points) {
    const Point* earlier = saved != nullptr ? find_point(*saved, curve, point) : nullptr;
    for (u32 graph = 0; graph < study_.request.graphs; ++graph) {
      at_point(study_, curve, point, [&] {
        Experiment experiment = prepare(curve, point, graph);
        if (graph == 0) candidates.push_back(experiment.candidates());
        experiment.insist_on(curve.method);
        if (earlier != nullptr && graph < earlier->runs.size())
          experiment.resume(earlier->runs[graph]);
        point.runs.push_back(experiment.result());
      });
    }
  }
}

Experiment StudyRunner::prepare(const Curve& curve, const Point& point, u32 graph) const {
  Options options = with_value(study_.request.options, study_.variable, point.value);
  if (!curve.value.empty()) options = with_value(options, study_.curve_variable, curve.value);
  const u64 graph_seed = choose_graph(options, graph, study_.request.graphs);
  Request request = to_request(study_.request.chain, options, study_.request.chains);
  request.graph = study_.request.graph;
  request.matrix = study_.request.matrix;
  request.execution.cluster = study_.request.cluster;

  LoadedChain loaded = load_chain(request);
  request.seed = seed_of_point(request.seed, loaded.summary, graph_seed);
  return {std::move(loaded), request, workspace_};
}

/// Of the methods that suit the most points, the pilot's choice at the smallest point where it has
/// one, unless only another meets at the largest. So the order of the list does not matter, and
/// larger sizes seldom do.
std::string StudyRunner::best_method(const Curve& curve, const Observer& observer) const {
  const auto& all = candidates_[&curve - study_.curves.data()];
  const std::vector<std::string> finalists =
      most_suited(study_.request.chains.at(study_.request.chain), all);
  if (finalists.size() <= 1) return finalists.empty() ? "" : finalists.front();

  const auto winner_at = [&](const Point* point, bool capped,
                             const auto& is_allowed) -> std::string {
    const Result& run = point->runs.front();
    const auto cap = explicit_cap(run.request, run.chain);
    std::vector<MethodInfo> methods = all[point - curve.points.data()];
    std::erase_if(methods, [&](const MethodInfo& method) {
      return !std::ranges::contains(finalists, method.name) || !is_allowed(method.name);
    });
    if (methods.empty() || !run.defect.empty()) return {};
    const PilotReport report =
        prepare(curve, *point, 0).compare(methods, capped ? cap : std::nullopt, observer);
    return report.times ? report.method : "";
  };

  const std::vector<const Point*> points = smallest_first(curve);
  const Request& typed = points.front()->runs.front().request;
  const auto any = [](const std::string&) { return true; };
  for (const Point* point : points) {
    // Without the cap first, so that raising it does not change the choice.
    std::string best = winner_at(point, false, any);
    if (best.empty() && (typed.max_steps || typed.max_sweeps)) best = winner_at(point, true, any);
    if (best.empty()) continue;
    const auto is_best = [&](const std::string& name) { return name == best; };
    if (point == points.back() || !winner_at(points.back(), true, is_best).empty()) return best;
    const std::string other = winner_at(points.back(), true, std::not_fn(is_best));
    return other.empty() ? best : other;
  }
  return finalists.front();
}

void StudyRunner::choose_method(Curve& curve, const Observer& observer) const {
  if (is_method_variable(study_.request, study_.variable)) return;
  const auto has_work = [](const Point& point) { return point.standing() == Standing::Unfinished; };
  if (curve.method.empty()) {
    curve.method = best_method(curve, observer);
  } else if (std::ranges::any_of(curve.points, has_work)) {
    if (const std::string fresh = best_method(curve, observer); fresh != curve.method) {
      observer.notice(
          fmt::format("a fresh study would choose {}; this one goes on as with --method {}", fresh,
                      curve.method));
    }
  }
}

void StudyRunner::run_point(const Curve& curve, Point& point, const Observer& observer) {
  for (u32 graph = 0; graph < point.runs.size(); ++graph) {
    // A finished run may yet lack the tests of an unproved answer.
    const Result& saved = point.runs[graph];
    if (saved.standing != Standing::Unfinished && !is_unproved(saved.request)) continue;
    Experiment experiment = prepare(curve, point, graph);
    experiment.insist_on(curve.method);
    experiment.resume(point.runs[graph]);
    in_hand_.emplace(std::move(experiment));
    place_of_in_hand_ = &point.runs[graph];
    in_hand_->run(observer);
    result();
    in_hand_.reset();
  }
}

const Study& StudyRunner::result() {
  if (in_hand_) *place_of_in_hand_ = in_hand_->result();
  return study_;
}

void StudyRunner::run(const Observer& observer, const PointListener& listener) {
  std::string point_name;
  std::set<std::string> noticed;
  const Observer relay{.progress =
                           [&](Progress progress) {
                             progress.point = point_name;
                             if (observer.progress) observer.progress(progress);
                           },
                       .notice =
                           [&](const std::string& notice) {
                             if (observer.notice && noticed.insert(notice).second)
                               observer.notice(notice);
                           }};
  for (std::size_t c = 0; c < study_.curves.size(); ++c) {
    Curve& curve = study_.curves[c];
    point_name.clear();
    choose_method(curve, relay);
    for (std::size_t p = 0; p < curve.points.size(); ++p) {
      point_name = name_of_point(study_, curve, curve.points[p]);
      run_point(curve, curve.points[p], relay);
      if (listener) listener(study_, c, p);
    }
  }
}

Study scale(const StudyRequest& request, const Observer& observer, const PointListener& listener) {
  Workspace workspace;
  StudyRunner runner(request, nullptr, workspace);
  runner.run(observer, listener);
  return runner.result();
}

}  // namespace taumix
