#include <utility>

#include "host/chains/matrix_chain.hpp"
#include "host/input/checked_matrix.hpp"
#include "taumix/error.hpp"

namespace taumix::graph_walk {
namespace {

Transitions walk_on(Parameters& parameters) {
  const Graph& graph = *parameters.graph();
  const bool lazy = parameters.flag("lazy");
  const Dropped& dropped = graph.dropped();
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

class Description final : public matrix::MatrixChain {
 public:
  explicit Description(Parameters& parameters)
      : MatrixChain(walk_on(parameters)),
        graph_(parameters.graph()),
        lazy_(parameters.flag("lazy")),
        title_((lazy_ ? "graph-walk, lazy," : "graph-walk") + on_graph(parameters)) {}

  std::string title() const override { return title_; }
  const Graph* graph() const override { return graph_.get(); }
  std::span<const std::string> labels() const override { return graph_->labels(); }

  std::vector<Theorem> theorems(double eps) const override {
    std::vector<Theorem> theorems = MatrixChain::theorems(eps);
    const double n = size();
    const double d = graph_->max_degree();
    if (!lazy_ && graph_->is_regular() && 2 * d > n) {
      theorems.push_back({"common neighbors", "ln ε/ln(1−(2d−n)/d)",
                          geometric_time((2 * d - n) / d, (n - d) / d, eps)});
    }
    return theorems;
  }

  std::string defect() const override {
    std::string found = MatrixChain::defect();
    if (!found.ends_with("period 2")) return found;
    return found + ", as the graph is bipartite; --lazy is another walk, which does converge";
  }

 private:
  std::vector<double> stationary_law() const override {
    std::vector<double> law(size());
    for (u32 v = 0; v < size(); ++v) law[v] = graph_->degree(v) / (2.0 * graph_->edge_count());
    return law;
  }

  std::optional<matrix::WalkRows> walk_rows(Memory& memory) const override {
    return matrix::WalkRows{{*graph_, memory}, u32{lazy_}};
  }

  std::shared_ptr<const Graph> graph_;
  bool lazy_;
  std::string title_;
};

}  // namespace

extern ChainType type() {
  return {
      .name = "graph-walk",
      .summary = "the random walk on a graph",
      .example = "--graph path:20 --lazy",
      .options = {graph_option,
                  graph_format_option,
                  graph_seed_option,
                  {"lazy", "", "stay put with probability 1/2"},
                  {"simplify", "",
                   "walk on the bare graph, without the input's weights, directions and loops"}},
      .methods = matrix::MatrixChain::methods(),
      .create = create_chain<Description>};
}

}  // namespace taumix::graph_walk
