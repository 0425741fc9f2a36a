#pragma once

#include <memory>
#include <string>

#include "taumix/chain.hpp"

namespace taumix {

/// What model.hpp needs that depends on no type of the user's. The states are those that can be
/// reached from the two starts.
class ModelChain : public Chain {
 public:
  std::string title() const final { return title_; }
  u32 size() const final { return static_cast<u32>(starts_.from.size()); }
  u32 bytes_per_site() const final { return 2 * cell_bytes_; }
  const Graph* graph() const final { return graph_.get(); }

  State default_start() const final { return starts_.from; }
  State far_from(const State& state) const final;
  std::string fault_in(const State& state) const final;
  std::optional<std::vector<State>> all_states(u32 limit) const final;

 protected:
  /// Once the model has read its parameters. Throws InputError if the starts are no states.
  void settle(std::string_view name, Parameters& parameters, Starts starts, u32 cell_bytes);
  /// Throws InputError for a rule that would leave its cells, or a method that is over at once.
  void vet(std::string_view name, const Program& program, bool updates_cell_a) const;
  const Starts& starts() const { return starts_; }

 private:
  virtual bool is_state(const State& state) const = 0;

  std::string title_;
  Starts starts_;
  u32 cell_bytes_ = 0;
  std::shared_ptr<const Graph> graph_;
};

}  // namespace taumix
