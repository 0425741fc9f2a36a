#include "taumix/exact.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/chains/starts.hpp"
#include "host/exact/solver.hpp"
#include "host/request/loading.hpp"

namespace taumix {

ExactResult exact(const Request& request) {
  const LoadedChain loaded = load_chain(request, Use::Enumeration);
  const std::vector<double> eps = eps_of(request);
  if (!std::ranges::all_of(eps, is_solvable)) {
    throw InputError(fmt::format("--eps must be from {0} to 1 - {0} for exact", exact_eps_margin));
  }
  std::optional<State> start;
  if (request.from) start = read_state(loaded.chain.states, "--from", *request.from);

  ExactResult result;
  result.request = request;
  result.chain = loaded.summary;
  solve_exactly(loaded.chain, start, eps, threads_of(request),
                {.states = max_exact_states, .work = HUGE_VAL, .dbar_work = 6e10}, result);
  if (result.stationary.empty()) result.curve.clear();
  return result;
}

}  // namespace taumix
