#include "host/chains/built_in/matrix_model.hpp"

#include <utility>

#include "host/input/checked_matrix.hpp"
#include "taumix/detail/error.hpp"

namespace taumix::matrix {
namespace {

CheckedMatrix load(Parameters& parameters) {
  const MatrixLayout layout{parameters.flag("normalize"), parameters.flag("transpose")};
  if (const RawMatrix* given = parameters.given_matrix()) return check_matrix(*given, layout);
  return load_matrix(parameters.path("matrix"), layout);
}

struct Model : MatrixModel {
  CheckedMatrix input;

  explicit Model(Parameters& parameters) : Model(load(parameters)) {}
  explicit Model(CheckedMatrix read)
      : MatrixModel(std::exchange(read.transitions, {})), input(std::move(read)) {}

  Chain describe(Parameters& /*parameters*/) const {
    Chain chain = outline({}, input.labels);
    chain.title =
        concat("matrix ", input.name, " (", chain.size, chain.size == 1 ? " state)" : " states)");
    if (input.rescaled_rows > 0) {
      chain.remarks.push_back({"rescaled_rows", input.rescaled_rows,
                               concat("rows rescaled to sum to 1: ", input.rescaled_rows)});
    }
    return chain;
  }
};

}  // namespace

extern ChainType type() {
  return chain_type<Model>(
      {"matrix",
       "any chain, from its transition matrix",
       "--matrix examples/weather.csv",
       {{"matrix", "FILE", "a CSV, Matrix Market or PRISM file, or - for standard input"},
        {"normalize", "", "divide each row by its sum"},
        {"transpose", "", "the file has a column for each state"}}},
      Model::methods<Model>());
}

}  // namespace taumix::matrix
