// A chain of your own, from one short header. docs/own-chain.md is the tutorial.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <limits>
#include <tuple>
#include <utility>

#include "kernels/compile_probe.hpp"
#include "taumix/adjacency.hpp"
#include "taumix/identity.hpp"
#include "taumix/model_chain.hpp"

namespace taumix {

/// A method is made from the model's rule, as `M{rule}`.
template <class M, MethodKind Kind>
struct Declared {
  using Type = M;
  static constexpr MethodKind kind = Kind;
  const char* name;
  const char* summary;
};

/// Two copies, which says nothing of other starts than theirs.
template <class M>
constexpr Declared<M, MethodKind::Pair> coupling(const char* name, const char* summary) {
  return {name, summary};
}

/// A certificate: you claim that no pair of starts is slower than the model's two.
template <class M>
constexpr Declared<M, MethodKind::ExtremalPair> extremal_pair(const char* name,
                                                              const char* summary) {
  return {name, summary};
}

/// A certificate: you claim that all copies agree once the cells of `M::start()` have settled.
template <class M>
constexpr Declared<M, MethodKind::BoundingChain> bounding_chain(const char* name,
                                                                const char* summary) {
  return {name, summary};
}

namespace model {

template <class M>
using RuleOf = decltype(std::declval<const M&>().rule(std::declval<Memory&>()));

template <class M>
concept HasNames = requires {
  { M::name } -> std::convertible_to<std::string_view>;
  { M::summary } -> std::convertible_to<std::string_view>;
  { M::example } -> std::convertible_to<std::string_view>;
};
template <class M>
concept HasOptions =
    requires { requires std::same_as<typename decltype(M::options)::value_type, OptionInfo>; };
template <class M>
concept HasMethods = requires { std::get<0>(M::methods).kind; };
template <class M>
concept HasRule = requires(const M model, Memory& memory) { model.rule(memory); };
template <class M>
concept HasStarts = requires(const M model) {
  { model.starts() } -> std::same_as<Starts>;
};
template <class M>
concept HasIsState = requires(const M model, const State& state) {
  { model.is_state(state) } -> std::same_as<bool>;
};
template <class R>
concept HasCell =
    std::unsigned_integral<typename R::Cell> && sizeof(typename R::Cell) <= sizeof(u32);
template <class R>
concept HasDraws = requires(const R rule) {
  { rule.draws() } -> std::same_as<Draws>;
};
template <class M>
concept HasStart = requires(const M method) {
  { method.start() } -> std::same_as<std::vector<typename M::Cell>>;
};

// Each check reports only the first thing that is missing, and what depends on it is not compiled.
#define TAUMIX_DEMAND(condition, message) \
  if constexpr (!(condition)) {           \
    static_assert(condition, message);    \
    return false;                         \
  } else

// NOLINTBEGIN(readability-inconsistent-ifelse-braces)
template <class R>
consteval bool check_rule() {
  TAUMIX_DEMAND(HasCell<R>, "a rule needs `using Cell =` u8, u16 or u32")
  TAUMIX_DEMAND(HasDraws<R>, "a rule needs `Draws draws() const`")
  TAUMIX_DEMAND(SingleSite<R> || MultiSite<R>,
                "a rule needs `void apply(Move, auto& cells, auto more) const`, or `Cell "
                "update(Move, const auto& cells, auto more) const`")
  TAUMIX_DEMAND(std::is_trivially_copyable_v<R>,
                "a rule is copied to the GPU, so put its arrays in Memory and hold pointers")
  return true;
}

template <class D, class R>
consteval bool check_method() {
  using M = D::Type;
  TAUMIX_DEMAND(Method<M>,
                "a method needs a rule's members, and `TAUMIX_HD static bool settled(Cell)`")
  TAUMIX_DEMAND(
      requires(R rule) { M{rule}; },
      "a method's only member, or its constructor's argument, must be the rule")
  TAUMIX_DEMAND(D::kind != MethodKind::BoundingChain || HasStart<M>,
                "a bounding chain needs `std::vector<Cell> start() const`")
  TAUMIX_DEMAND((D::kind == MethodKind::BoundingChain ||
                 std::same_as<typename M::Cell, Both<typename R::Cell>>),
                "a coupling's Cell must be Both<the rule's Cell>")
  return true;
}

template <class R, class... Ds>
consteval bool check_methods(const std::tuple<Ds...>& /*methods*/) {
  return (check_method<Ds, R>() && ...);
}

template <class M>
consteval bool check_model() {
  TAUMIX_DEMAND(HasNames<M>, "a model needs `static constexpr auto name`, `summary` and `example`")
  TAUMIX_DEMAND(HasOptions<M>,
                "a model needs `static constexpr std::array options{OptionInfo{...}}`")
  TAUMIX_DEMAND(HasMethods<M>,
                "a model needs `static constexpr std::tuple methods{coupling<...>(...)}`")
  TAUMIX_DEMAND((std::constructible_from<M, Parameters&>),
                "a model needs `explicit Model(Parameters&)`")
  TAUMIX_DEMAND(HasStarts<M>, "a model needs `Starts starts() const`")
  TAUMIX_DEMAND(HasIsState<M>, "a model needs `bool is_state(const State&) const`")
  TAUMIX_DEMAND(HasRule<M>, "a model needs `rule(Memory&) const`, which returns its rule")
  if constexpr (check_rule<RuleOf<M>>()) return check_methods<RuleOf<M>>(M::methods);
  return false;
}
// NOLINTEND(readability-inconsistent-ifelse-braces)
#undef TAUMIX_DEMAND

template <class M>
class Description final : public ModelChain {
 public:
  using Cell = RuleOf<M>::Cell;

  explicit Description(Parameters& parameters) : model_(parameters) {
    settle(M::name, parameters, model_.starts(), sizeof(Cell));
    Memory host;
    vet("the rule", one_copy(starts().from, host), SingleSite<RuleOf<M>>);
    const auto vet_method = [&]<class D>(const D& declared) {
      vet(declared.name, program(declared.name, {}, host), SingleSite<typename D::Type>);
    };
    std::apply([&](const auto&... declared) { (vet_method(declared), ...); }, M::methods);
  }

  std::vector<Theorem> theorems(double eps) const override {
    if constexpr (requires { model_.theorems(eps); }) return model_.theorems(eps);
    return {};
  }

  Program program(std::string_view name, const Starts& given, Memory& memory) const override {
    const Starts& pair = given.from.empty() ? starts() : given;
    Program program;
    const auto compile_if_named = [&]<class D>(const D& declared) {
      if (name != declared.name) return;
      const typename D::Type method{model_.rule(memory)};
      if constexpr (D::kind == MethodKind::BoundingChain) {
        program = compile(method, method.start());
      } else {
        program = compile(method, side_by_side<Cell>(pair.from, pair.to));
      }
    };
    std::apply([&](const auto&... declared) { (compile_if_named(declared), ...); }, M::methods);
    return program;
  }

  Program one_copy(const State& start, Memory& memory) const override {
    return compile_for_enumeration(model_.rule(memory), narrowed<Cell>(start));
  }

  Probe probe(const std::optional<Starts>& given, Memory& memory) const override {
    return agreement_probe(*this, model_.rule(memory), given, memory);
  }

 private:
  bool is_state(const State& state) const override { return model_.is_state(state); }

  M model_;
};

}  // namespace model

/// `source` should change whenever the model's code does, so that old results are not taken for
/// its own.
template <class M>
ChainType describe(std::string_view source) {
  ChainType type{};
  if constexpr (model::check_model<M>()) {
    type = {M::name,    M::summary,
            M::example, {M::options.begin(), M::options.end()},
            {},         create_chain<model::Description<M>>,
            source};
    std::apply(
        [&](const auto&... each) {
          type.methods = {{each.name, each.kind, each.summary, true}...};
        },
        M::methods);
    std::ranges::stable_partition(type.methods, &MethodInfo::is_certificate);
  }
  return type;
}

}  // namespace taumix
