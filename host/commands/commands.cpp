#include "host/commands/commands.hpp"

#include "host/request/options.hpp"

namespace taumix {
namespace {

using Documents = std::vector<Document>;

Documents only(Document document) {
  Documents documents;
  documents.push_back(std::move(document));
  return documents;
}

Request single(const StudyRequest& typed) {
  Request request = to_request(typed.chain, typed.options, typed.chains);
  request.graph = typed.graph;
  request.matrix = typed.matrix;
  request.execution.cluster = typed.cluster;
  return request;
}

Documents perform_run(const Invocation& call, const Outputs& outputs) {
  return only(outputs.run(single(call.request), call.observer));
}

Documents perform_scale(const Invocation& call, const Outputs& outputs) {
  StudyRequest request = call.request;
  request.graphs = to_study_request({}, request.options, {}).graphs;
  request.options.erase("graphs");
  return only(outputs.scale(request, call.observer, call.listener));
}

Documents perform_exact(const Invocation& call, const Outputs& outputs) {
  return only(outputs.exact(single(call.request)));
}

Documents perform_check(const Invocation& call, const Outputs& outputs) {
  StudyRequest typed = call.request;
  const Metric metric = parse_metric(take(typed.options, "metric").value_or("hamming"));
  return only(outputs.check(single(typed), metric));
}

Documents perform_merge(const Invocation& call, const Outputs& outputs) {
  return only(outputs.merge(call.files, call.request.chains));
}

Documents perform_report(const Invocation& call, const Outputs& /*outputs*/) {
  if (call.files.empty()) throw InputError("report needs a result file, as --out writes it");
  Documents documents;
  for (const std::string& file : call.files)
    documents.push_back(reassess(load(file, call.request.chains), call.request.options));
  return documents;
}

std::vector<OptionInfo> with_options_of(u32 command, std::vector<OptionInfo> own) {
  std::ranges::copy(options_of(command), std::back_inserter(own));
  return own;
}

}  // namespace

std::vector<Command> commands() {
  using enum Command::Takes;
  const OptionInfo over{
      "over", "NAME=VALUES",
      "such as L=8,16 or n=16..1024:x2 or b=0.1..0.4:+0.05, for {NAME} in any option; a second "
      "gives a curve for each value"};
  const OptionInfo graphs{"graphs", "K", "random graphs for each point", "1"};
  const OptionInfo metric{"metric", "D", "hamming, over all pairs; or moves, over adjacent ones",
                          "hamming"};
  const OptionInfo out{"out", "FILE", "also write the JSON to a file"};
  const OptionInfo saved{"out", "FILE", "save the JSON as the work goes, and continue from it"};
  const OptionInfo csv{"csv", "FILE", "also write a table"};
  const OptionInfo plot{"plot", "FILE", "also draw an .svg figure or an .html page"};
  const OptionInfo force{"force", "", "replace a file that holds something else"};
  const OptionInfo mpi{"mpi", "", "share the pairs among the ranks of mpirun or srun"};

  return {{"run",
           "bound a mixing time, or time one pair of starts",
           Chain,
           options_of(taken_by::run),
           {saved, csv, plot, force, mpi},
           perform_run},
          {"scale",
           "the same over a range of sizes or parameters, with a growth law",
           Chain,
           with_options_of(taken_by::run, {over, graphs}),
           {saved, csv, plot, force, mpi},
           perform_scale},
          {"exact",
           "solve a chain of up to 5,040 states",
           Chain,
           options_of(taken_by::exact),
           {out, csv, plot, force},
           perform_exact},
          {"check",
           "test a method on a chain of up to 1,024 states",
           Chain,
           with_options_of(taken_by::check, {metric}),
           {out, force},
           perform_check},
          {"merge",
           "join the shards of a run or a study",
           Files,
           {},
           {out, csv, plot, force},
           perform_merge},
          {"report",
           "print saved results again, or draw them together",
           Files,
           options_of(taken_by::report),
           {csv, plot, force},
           perform_report}};
}

}  // namespace taumix
