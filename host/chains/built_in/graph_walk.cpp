#include "host/chains/built_in/matrix_model.hpp"

#include <utility>

#include "host/chains/graph_model.hpp"
#include "host/input/checked_matrix.hpp"
#include "taumix/detail/error.hpp"

namespace taumix::graph_walk {
namespace {

Transitions walk_on(Parameters& parameters) {
  const Graph& graph = *parameters.graph();
  const bool lazy = parameters.flag("lazy");
  const Dropped& dropped = graph.origin().dropped;
  require_simple(parameters,
                 {dropped.directions ? "directed edges, which graph-walk cannot follow" : "",
                  uneven_weights(graph), dropped.common_weight < 0 ? "negative edge weights" : "",
                  dropped.loops > 0 ? "loops, which graph-walk cannot follow" : ""});
  check_matrix_size(graph.vertex_count(), u64{2} * graph.edge_count());

  Transitions walk;
  for (u32 v = 0; v < graph.vertex_count(); ++v) {
    if (graph.degree(v) == 0) {
      throw InputError(concat("a walk cannot leave vertex ", v, " (counting from 0) of ",
                              parameters.graph_name(), "; remove the isolated vertices"));
    }
    std::vector<Entry> row{{v, lazy ? 0.5 : 0}};
    for (const u32 w : graph.neighbors(v)) row.push_back({w, (lazy ? 0.5 : 1) / graph.degree(v)});
    walk.add_row(std::move(row));
  }
  return walk;
}

struct Model : matrix::MatrixModel {
  explicit Model(Parameters& parameters)
      : MatrixModel(walk_on(parameters), parameters.graph().get(), parameters.flag("lazy")) {}

  Chain describe(Parameters& parameters) const {
    Chain chain = outline((lazy_ ? "graph-walk, lazy," : "graph-walk") + on_graph(parameters),
                          walked_->origin().labels);
    chain.theorems = [this, of_any_matrix = chain.theorems](double eps) {
      std::vector<Theorem> theorems = of_any_matrix(eps);
      const double n = walked_->vertex_count();
      const double d = walked_->max_degree();
      if (!lazy_ && walked_->is_regular() && 2 * d > n) {
        theorems.push_back({"common neighbors", "ln ε/ln(1−(2d−n)/d)",
                            geometric_time((2 * d - n) / d, (n - d) / d, eps)});
      }
      return theorems;
    };
    chain.defect = [of_any_matrix = chain.defect] {
      const std::string found = of_any_matrix();
      return !found.ends_with("period 2")
                 ? found
                 : found +
                       ", as the graph is bipartite; --lazy is another walk, which does converge";
    };
    return chain;
  }
};

}  // namespace

extern ChainType type() {
  return chain_type<Model>(
      {"graph-walk", "the random walk on a graph", "--graph path:20 --lazy",
       graph_options(
           {{"lazy", "", "stay put with probability 1/2"},
            {"simplify", "",
             "walk on the bare graph, without the input's weights, directions and loops"}})},
      Model::methods<Model>());
}

}  // namespace taumix::graph_walk
