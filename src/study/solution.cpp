#include <fmt/format.h>

#include <algorithm>

#include "sample.hpp"
#include "simweft/study/solve.hpp"

namespace simweft::study {
namespace {

std::string amount_text(const Solution& solution, double value) {
  const std::string& unit = solution.question.range.unit;
  return fmt::format("{:.12g}{}{}", value, unit.empty() ? "" : " ", unit);
}

std::string interval_text(const Solution& solution, double low, double high) {
  return fmt::format("{:.12g} to {}", low, amount_text(solution, high));
}

std::string found_text(const Solution& solution) {
  const Crossing& crossing = solution.crossing;
  std::string text =
      fmt::format("{} is met {} {} = {} (95% interval: {}).", solution.target,
                  crossing.met_above ? "from" : "up to", solution.vary, amount_text(solution, crossing.value),
                  interval_text(solution, crossing.low, crossing.high));
  if (solution.cases.size() > 1)
    text += fmt::format(" The case that binds is {}.", label(solution.cases[crossing.binding]));
  if (!crossing.precise) text += " The interval is wider than `tolerance`: raise `max_runs` to narrow it.";
  return text;
}

std::string main_text(const Solution& solution) {
  const Crossing& crossing = solution.crossing;
  const std::string range =
      fmt::format("{} = {}", solution.vary,
                  interval_text(solution, solution.question.range.low, solution.question.range.high));
  switch (crossing.verdict) {
    case Crossing::Verdict::found:
      return found_text(solution);
    case Crossing::Verdict::met_everywhere:
      return fmt::format("{} is met everywhere in the range {}.", solution.target, range);
    case Crossing::Verdict::met_nowhere:
      return fmt::format("{} is met nowhere in the range {}.", solution.target, range) +
             (solution.cases.size() > 1
                  ? fmt::format(" The case that binds is {}.", label(solution.cases[crossing.binding]))
                  : "");
    case Crossing::Verdict::not_monotonic:
      return fmt::format(
          "The response is not monotonic: {} is {} at {} = {}, but {} at {} and at {}. Narrow the range to "
          "one crossing.",
          solution.target, crossing.met_above ? "met" : "missed", solution.vary,
          amount_text(solution, crossing.value), crossing.met_above ? "missed" : "met",
          amount_text(solution, crossing.low), amount_text(solution, crossing.high));
    case Crossing::Verdict::undecided:
      break;
  }
  if (solution.failure) return "The search stopped at a run that gave no result.";
  return fmt::format(
      "The runs could not tell where {} is met in the range {}: widen it, or raise `max_runs`.",
      solution.target, range);
}

bool is_flat(const Solution& solution) {
  using enum Crossing::Verdict;
  const Crossing& crossing = solution.crossing;
  if (crossing.verdict != met_everywhere && crossing.verdict != met_nowhere) return false;
  return std::ranges::all_of(crossing.path, [&](const Crossing::Visit& visit) {
    return visit.responses.mean() == crossing.path.front().responses.mean();
  });
}

Value describe_path(const Solution& solution) {
  std::vector<Value> path;
  for (const Crossing::Visit& visit : solution.crossing.path) {
    std::vector<Field> fields = describe_mean(visit.responses);
    fields.insert(fields.begin(),
                  {{"value", visit.value}, {"case", label(solution.cases[visit.case_number])}});
    path.push_back(Value::record(std::move(fields)));
  }
  return Value::list(std::move(path));
}

}  // namespace

std::string verdict(const Solution& solution) {
  std::string text = main_text(solution);
  if (solution.crossing.turns) {
    text += " The response is not monotonic, so it may cross the target between the values that were tried.";
  }
  if (is_flat(solution)) {
    text += fmt::format(" The measure never changed: widen the range, or see that the simulators read {}{}.",
                        solution.vary, solution.question.range.unit.empty() ? "" : " with its unit");
  }
  if (solution.nulls != 0) {
    text += fmt::format(" In {} runs {} was null, and counted as {:.6g}.", solution.nulls, solution.measure,
                        *solution.if_null);
  }
  return text;
}

Value describe(const Solution& solution) {
  constexpr const char* statuses[] = {"found", "met_everywhere", "met_nowhere", "not_monotonic", "undecided"};
  const Crossing& crossing = solution.crossing;
  const Range& range = solution.question.range;
  const auto answer = [&](double value) {
    return !solution.found() ? Value() : range.whole ? Value(static_cast<std::int64_t>(value)) : Value(value);
  };
  const bool binds =
      solution.cases.size() > 1 && (solution.found() || crossing.verdict == Crossing::Verdict::met_nowhere);
  std::vector<Field> fields{
      {"status", solution.failure ? "failed" : statuses[static_cast<int>(crossing.verdict)]},
      {"value", answer(crossing.value)},
      {"low", answer(crossing.low)},
      {"high", answer(crossing.high)},
      {"unit", range.unit},
      {"runs", crossing.runs},
      {"met", !solution.found()    ? Value()
              : crossing.met_above ? "above"
                                   : "below"},
      {"precise", solution.found() && crossing.precise},
      {"binding", binds ? solution.cases[crossing.binding] : Value()},
      {"nulls", solution.nulls},
      {"verdict", verdict(solution)},
      {"vary", solution.vary},
      {"measure", solution.measure},
      {"target", solution.target},
      {"threshold", solution.question.target.threshold},
      {"path", describe_path(solution)}};
  if (solution.failure) fields.push_back({"error", solution.failure->cause});
  return Value::record(std::move(fields));
}

}  // namespace simweft::study
