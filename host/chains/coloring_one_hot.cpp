#include "host/chains/coloring_one_hot.hpp"

#include "kernels/compile.hpp"
#include "taumix/chains/coloring/one_hot.hpp"

namespace taumix::coloring {

Program one_hot_identity(const Graph& graph, u32 colors, const Starts& starts, Memory& host) {
  return with_fastest_adjacency(graph, host, [&]<class View>(View view) {
    return compile(OneHotIdentity<View>{view, colors},
                   OneHotIdentity<View>::cells_of(starts.from, starts.to));
  });
}

}  // namespace taumix::coloring
