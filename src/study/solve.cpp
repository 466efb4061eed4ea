#include "simweft/study/solve.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "journal.hpp"
#include "search_plan.hpp"

namespace simweft::study {
namespace {

/// Turns the trials of a search into runs.
class Responder {
 public:
  Responder(const SearchPlan& plan, Laboratory& laboratory, Journal& journal, Solution& solution)
      : plan_(plan), laboratory_(laboratory), journal_(journal), solution_(solution) {}

  /// Gives nothing once the solution has a failure.
  std::vector<double> operator()(std::span<const Trial> trials) {
    std::vector<Job> jobs;
    jobs.reserve(trials.size());
    for (const Trial& trial : trials) jobs.push_back({&point_of(trial), trial.replication});
    std::vector<std::optional<double>> values(jobs.size());
    std::vector<std::optional<std::string>> failures(jobs.size());
    journal_.obtain(jobs, [&](std::size_t i, const Replication& replication) {
      const auto found = std::ranges::find(replication.measures, solution_.measure, &Measured::name);
      if (found != replication.measures.end()) values[i] = found->value;
      failures[i] = replication.failure;
    });

    std::vector<double> responses;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      if (failures[i] || (!values[i] && !solution_.if_null)) {
        solution_.failure = {
            jobs[i].point->info.factors, jobs[i].replication,
            failures[i].value_or(fmt::format("`{}` is null; say with `if_null` what such a run counts as",
                                             solution_.measure))};
        return {};
      }
      if (!values[i]) ++solution_.nulls;
      responses.push_back(values[i] ? *values[i] : *solution_.if_null);
    }
    return responses;
  }

 private:
  const DesignPoint& point_of(const Trial& trial) {
    const auto [entry, is_new] = points_.try_emplace({trial.value, trial.case_number});
    if (!is_new) return entry->second;
    entry->second = std::move(
        laboratory_.prepare(std::vector<Levels>{plan_.levels(trial.value, trial.case_number)}).front());
    entry->second.info.point = journal_.number(entry->second);
    return entry->second;
  }

  const SearchPlan& plan_;
  Laboratory& laboratory_;
  Journal& journal_;
  Solution& solution_;
  std::map<std::pair<double, std::size_t>, DesignPoint> points_;
};

/// The `[solve]` table without the keys that only say how hard to try.
Value question_of(const Value& table) {
  std::vector<Field> fields(table.fields().begin(), table.fields().end());
  std::erase_if(fields,
                [](const Field& field) { return field.name == "max_runs" || field.name == "tolerance"; });
  return Value::record(std::move(fields));
}

}  // namespace

Solution solve(const ScenarioFile& file, std::span<const Override> overrides, const Options& options) {
  Laboratory laboratory(file, overrides, options);
  SearchPlan plan;
  laboratory.read([&](const Setting& settings, Problems& problems) {
    if (settings.find("solve") == nullptr) {
      return problems.add({file.path()}, "the scenario has no [solve] table",
                          "add one with `vary`, `range` and `target`");
    }
    plan = read_search(settings, overrides, problems);
  });
  const std::vector<DesignPoint> ends = prepare_search(plan, laboratory);
  if (options.progress != nullptr) options.progress->open_ended = true;
  Journal journal(laboratory, Analysis::Kind::search, plan.table.value(), ends,
                  question_of(plan.table.value()));
  Solution solution = plan.asked;
  solution.analysis = journal.analysis();
  solution.crossing = find_crossing(solution.question, Responder(plan, laboratory, journal, solution));
  if (solution.failure) solution.crossing.verdict = Crossing::Verdict::undecided;
  journal.conclude(describe(solution));
  return solution;
}

}  // namespace simweft::study
