// A chain of your own, from one short header. docs/own-chain.md is the tutorial.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <limits>
#include <tuple>
#include <utility>

#include "taumix/detail/error.hpp"
#include "taumix/detail/own_chain.hpp"
#include "taumix/detail/probe.hpp"
#include "taumix/detail/views.hpp"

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
concept HasDraws = requires(const R rule) { to_draws(rule.draws()); };
template <class M>
concept HasStart = requires(const M method) {
  { method.start() } -> std::same_as<std::vector<typename M::Cell>>;
};

template <class M>
concept HasTheorems = requires(const M model) { model.theorems(0.5); };
template <class M>
concept HasAmend = requires(const M model, Chain& chain) { model.amend(chain); };

/// An optional member that is misspelt, or not const, would otherwise be passed over in silence.
template <class M>
concept MissesTheorems =
    !HasTheorems<M> && (requires { &M::theorems; } || requires { &M::theorem; });
template <class M>
concept MissesAmend = !HasAmend<M> && requires { &M::amend; };
template <class R>
concept MissesNeighborhoods = !requires(const R rule) { rule.neighborhoods(); } &&
    (requires { &R::neighborhoods; } || requires { &R::neighborhood; } || requires { &R::neighbourhoods; });

// Each check reports only the first thing that is missing, and what depends on it is not compiled.
// Asserting a plain flag spares the user a page on why a concept failed.
#define TAUMIX_DEMAND(condition, message) \
  if constexpr (!(condition)) {           \
    constexpr bool is_met = condition;    \
    static_assert(is_met, message);       \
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
  TAUMIX_DEMAND(!MissesNeighborhoods<R>, "the optional member is `neighborhoods() const`")
  return true;
}

template <class D, class R>
consteval bool check_method() {
  using M = D::Type;
  TAUMIX_DEMAND(Method<M>,
                "a method needs a rule's members, and `TAUMIX_HD static bool settled(Cell)`")
  TAUMIX_DEMAND(!MissesNeighborhoods<M>, "the optional member is `neighborhoods() const`")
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
  TAUMIX_DEMAND(!MissesTheorems<M>, "the optional member is `theorems(double eps) const`")
  TAUMIX_DEMAND(!MissesAmend<M>, "the optional member is `amend(Chain&) const`")
  if constexpr (check_rule<RuleOf<M>>()) return check_methods<RuleOf<M>>(M::methods);
  return false;
}
// NOLINTEND(readability-inconsistent-ifelse-braces)
#undef TAUMIX_DEMAND

/// Gives a user's model the form of a built-in one.
template <class M>
struct Adapter {
  using Cell = RuleOf<M>::Cell;
  template <std::size_t Row>
  using DeclaredAt = std::remove_const_t<std::tuple_element_t<Row, decltype(M::methods)>>;
  static constexpr auto rows = std::make_index_sequence<std::tuple_size_v<decltype(M::methods)>>();

  M model;

  explicit Adapter(Parameters& parameters) : model(parameters) {}

  Chain describe(Parameters& parameters) const {
    const Starts starts = model.starts();
    Chain chain = outline_own_chain(
        M::name, parameters, starts, sizeof(Cell),
        [this](const State& state) { return model.is_state(state); },
        [this](Memory& memory) {
          return compile_for_enumeration(model.rule(memory), plain_layout<Cell>());
        });
    chain.probe = [this](const std::optional<Starts>& given, Memory& memory) {
      return agreement_probe(model.rule(memory), plain_layout<Cell>(),
                             given ? *given : model.starts(), memory);
    };
    if constexpr (HasTheorems<M>)
      chain.theorems = [this](double eps) { return model.theorems(eps); };

    Memory host;
    vet("the rule", chain.one_copy(host), starts, SingleSite<RuleOf<M>>);
    chain.tables_hash = host.hash();
    [&]<std::size_t... Row>(std::index_sequence<Row...>) {
      (vet(std::get<Row>(M::methods).name, build<Row>(host), starts,
           SingleSite<typename DeclaredAt<Row>::Type>),
       ...);
    }(rows);
    if constexpr (HasAmend<M>) model.amend(chain);
    return chain;
  }

  template <std::size_t Row>
  Program build(Memory& memory) const {
    const typename DeclaredAt<Row>::Type method{model.rule(memory)};
    if constexpr (DeclaredAt<Row>::kind == MethodKind::BoundingChain) {
      return compile_process(method, method.start());
    } else {
      return compile_pair(method, plain_layout<Cell>());
    }
  }

  template <std::size_t... Row>
  static std::vector<MethodRow<Adapter>> table(std::index_sequence<Row...> /*rows*/) {
    return {{{std::get<Row>(M::methods).name, DeclaredAt<Row>::kind,
              std::get<Row>(M::methods).summary, true},
             &Adapter::build<Row>}...};
  }
};

}  // namespace model

/// `source` should change whenever the model's code does, so that old results are not taken for
/// its own.
template <class M>
ChainType describe(std::string_view source) {
  if constexpr (model::check_model<M>()) {
    using Adapter = model::Adapter<M>;
    ChainType type = chain_type(
        {M::name, M::summary, M::example, {M::options.begin(), M::options.end()}, {}, {}, source},
        Adapter::table(Adapter::rows));
    std::ranges::stable_partition(type.methods, &MethodInfo::is_certificate);
    return type;
  }
  return {};
}

}  // namespace taumix
