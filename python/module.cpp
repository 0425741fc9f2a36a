// The library as taumix._core. Options cross as text, so the command line's parsers check them.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <mutex>
#include <utility>

#include "host/commands/commands.hpp"
#include "host/input/graph_sources.hpp"
#include "host/report/progress_line.hpp"
#include "host/request/loading.hpp"
#include "taumix/detail/stop.hpp"

namespace nb = nanobind;

namespace taumix {
namespace {

template <class T>
using Column = nb::ndarray<const T, nb::ndim<1>, nb::device::cpu>;
using Names = std::vector<std::string>;

template <class T>
nb::ndarray<nb::numpy, T, nb::ndim<1>> to_array(std::vector<T> values) {
  auto* kept = new std::vector<T>(std::move(values));
  return {kept->data(), {kept->size()}, nb::capsule(kept, [](void* vector) noexcept {
            delete static_cast<std::vector<T>*>(vector);
          })};
}

std::shared_ptr<Graph> make_graph(u64 vertices, const Column<u32>& from, const Column<u32>& to,
                                  const Column<double>& weights, Names labels,
                                  bool has_unnamed_numbers, bool has_vertex_values) {
  std::vector<Edge> edges =
      room_for_edges(static_cast<double>(vertices), static_cast<double>(from.size()));
  EdgeData data;
  data.has_unnamed_numbers = has_unnamed_numbers;
  data.has_vertex_values = has_vertex_values;
  for (std::size_t i = 0; i < from.size(); ++i) {
    const Edge edge = edges.emplace_back(from(i), to(i));
    data.add(edge, edge.u != edge.v ? std::optional(weights(i)) : std::nullopt);
  }
  auto graph = std::make_shared<Graph>(data.to_graph(vertices, edges));
  graph->origin().labels = std::move(labels);
  return graph;
}

std::shared_ptr<RawMatrix> make_matrix(std::pair<u64, u64> shape, const Column<u32>& rows,
                                       const Column<u32>& columns, const Column<double>& values,
                                       Names row_labels, Names column_labels) {
  RawMatrix matrix{shape.first, shape.second, {}, std::move(row_labels), std::move(column_labels)};
  matrix.cells.reserve(values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    matrix.cells.push_back({rows(i), columns(i), values(i)});
  return std::make_shared<RawMatrix>(std::move(matrix));
}

/// One command, which a thread performs while another watches it.
class Call {
 public:
  Document perform(const std::string& command, const std::string& chain, Options options,
                   const Names& over, const std::shared_ptr<const Graph>& graph,
                   const std::shared_ptr<const RawMatrix>& matrix) {
    stop_token = stop_.get_token();
    const Outputs outputs({take(options, "out"), take(options, "csv"), take(options, "plot"),
                           take_flag(options, "force")});
    const std::vector<Command> known = commands();
    const Invocation call{.request = {chain, options, over, 1, nullptr, graph, matrix},
                          .observer = observer()};
    const auto named =
        std::ranges::find_if(known, [&](const Command& each) { return each.name == command; });
    Document document = std::move(known.at(named - known.begin()).perform(call, outputs).front());
    // An exception would lose the result, which the caller can still save elsewhere.
    try {
      outputs.write({&document, 1}, observer());
    } catch (const std::exception& error) {
      observer().notice(error.what());
    }
    return document;
  }

  void stop() { stop_.request_stop(); }

  /// The line of progress, and the notices since the last call.
  std::pair<std::string, Names> news() {
    const std::scoped_lock lock(mutex_);
    return {line_, std::exchange(notices_, {})};
  }

 private:
  Observer observer() {
    return {.progress =
                [this](const Progress& progress) {
                  throw_if_stopped();
                  const std::scoped_lock lock(mutex_);
                  line_ = progress_.update(progress);
                },
            .notice =
                [this](const std::string& notice) {
                  const std::scoped_lock lock(mutex_);
                  notices_.push_back(notice);
                }};
  }

  std::stop_source stop_;
  std::mutex mutex_;
  ProgressLine progress_;
  std::string line_;
  Names notices_;
};

template <class T>
auto column_of(const Document& document, T (*value)(const Result&, const SurvivalPoint&)) {
  std::vector<T> values;
  for (const SurvivalPoint& point : known_curve(std::get<Result>(document)))
    values.push_back(value(std::get<Result>(document), point));
  return to_array(std::move(values));
}

void bind_document(nb::module_& module) {
  nb::class_<Document>(module, "Document")
      .def("kind", [](const Document& d) { return std::string(command_of(d)); })
      .def("text",
           [](const Document& d) {
             const std::string text = std::visit([](const auto& each) { return to_text(each); }, d);
             return nb::bytes(text.data(), text.size());
           })
      .def("json",
           [](const Document& d) {
             return std::visit([](const auto& each) { return to_json(each); }, d);
           })
      .def("svg", [](const Document& d) { return to_svg({&d, 1}); })
      .def(
          "write",
          [](const Document& d, std::optional<std::string> out, std::optional<std::string> csv,
             std::optional<std::string> plot, bool force) {
            const Outputs outputs({std::move(out), std::move(csv), std::move(plot), force});
            outputs.require_room_for(d);
            const auto refuse = [](const std::string& notice) { throw InputError(notice); };
            outputs.write({&d, 1}, {.progress = {}, .notice = refuse});
          },
          nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg())
      .def("mixing_time",
           [](const Document& d, double eps) { return mixing_time(std::get<Result>(d), eps); })
      .def("times",
           [](const Document& d) {
             return column_of<std::int64_t>(d, [](const Result&, const SurvivalPoint& p) {
               return static_cast<std::int64_t>(p.time);
             });
           })
      .def("survival",
           [](const Document& d) {
             return column_of<double>(d, [](const Result& r, const SurvivalPoint& p) {
               return static_cast<double>(p.survivors) / static_cast<double>(r.sample.pairs());
             });
           })
      .def("survivors",
           [](const Document& d) {
             return column_of<std::int64_t>(d, [](const Result&, const SurvivalPoint& p) {
               return static_cast<std::int64_t>(p.survivors);
             });
           })
      .def("band",
           [](const Document& d) {
             return column_of<double>(d, [](const Result& r, const SurvivalPoint& p) {
               return survival_band(r.sample.pairs(), p.survivors, alpha_of(r.request));
             });
           })
      .def("fitted", [](const Document& d, std::size_t curve, double size) {
        const auto fitted = fit(std::get<Study>(d).curves.at(curve));
        return fitted ? (*fitted)(size) : std::nullopt;
      });
}

}  // namespace
}  // namespace taumix

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param, modernize-avoid-c-arrays)
  using namespace taumix;
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const InputError& error) {
      const std::string message = error.what();
      PyErr_SetObject(
          PyExc_ValueError,
          nb::steal(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace")).ptr());
    }
  });
  const nb::class_<Graph> graph(module, "Graph");
  const nb::class_<RawMatrix> matrix(module, "Matrix");
  bind_document(module);
  nb::class_<Call>(module, "Call")
      .def(nb::init<>())
      .def("perform", &Call::perform, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
           nb::arg().none(), nb::call_guard<nb::gil_scoped_release>())
      .def("stop", &Call::stop)
      .def("news", &Call::news);
  module.def("make_graph", make_graph, nb::call_guard<nb::gil_scoped_release>());
  module.def("make_matrix", make_matrix, nb::call_guard<nb::gil_scoped_release>());
  module.def(
      "load", [](const std::string& path) { return load(path); },
      nb::call_guard<nb::gil_scoped_release>());
  module.def("from_json", from_json, nb::call_guard<nb::gil_scoped_release>());
  module.def("version", version);
}
