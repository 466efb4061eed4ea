#include "simweft/results/diff.hpp"

#include <fmt/format.h>

#include "console.hpp"
#include "simweft/core/codec.hpp"
#include "simweft/core/json.hpp"
#include "simweft/results/debug.hpp"

namespace simweft::cli {
namespace {

constexpr std::size_t most_changes = 20;

Value changes_as_json(const std::vector<Change>& changes) {
  std::vector<Value> items;
  for (const auto& [name, a, b] : changes) {
    std::vector<Field> fields{{"name", name}};
    if (a) fields.push_back({"a", *a});
    if (b) fields.push_back({"b", *b});
    items.push_back(Value::record(std::move(fields)));
  }
  return Value::list(std::move(items));
}

Value parting_as_json(const std::optional<Parting>& parting) {
  if (!parting) return {};
  const auto list = [](const std::vector<DebugEvent>& events) {
    std::vector<Value> items;
    items.reserve(events.size());
    for (const auto& [tag, what, place, value] : events) {
      items.push_back(Value::record({{"time_ns", tag.time.ns()},
                                     {"microstep", tag.microstep},
                                     {"event", what},
                                     {"place", place},
                                     {"value", value}}));
    }
    return Value::list(std::move(items));
  };
  return Value::record({{"time_ns", parting->tag().time.ns()},
                        {"microstep", parting->tag().microstep},
                        {"before", list(parting->before)},
                        {"a", list(parting->a)},
                        {"b", list(parting->b)}});
}

/// The first and last time of a debug trace that would show why the messages part.
std::vector<std::string> window_around(const Parting& parting) {
  return {to_string(parting.before.empty() ? Time{} : parting.before.front().tag.time),
          to_string(parting.tag().time)};
}

void print_diff_json(const RunDiff& diff) {
  const auto run = [](const StoredRun& stored) {
    return Value::record(
        {{"run", stored.run}, {"status", std::string(status_word(stored))}, {"digest", stored.digest}});
  };
  fmt::print("{}\n",
             to_json(Value::record(
                 {{"a", run(diff.a)},
                  {"b", run(diff.b)},
                  {"same_messages", diff.same_messages()},
                  {"settings", changes_as_json(diff.settings)},
                  {"inputs", changes_as_json(diff.inputs)},
                  {"measures", changes_as_json(diff.measures)},
                  {"ports_left_out", Value::list({diff.ports_left_out.begin(), diff.ports_left_out.end()})},
                  {"messages", parting_as_json(diff.messages)},
                  {"window", diff.messages ? to_value(window_around(*diff.messages)) : Value()},
                  {"debug", parting_as_json(diff.debug)}})));
}

void print_side(std::string_view side, const StoredRun& run, const ResultsReader& file) {
  fmt::print("{}: run {} in {}, {} at {}\n", side, run.run, file.path(), status_word(run),
             to_string(run.time));
  if (!run.failure.empty()) fmt::print("   {}\n", run.failure);
}

void print_changes(std::string_view title, const std::vector<Change>& changes) {
  if (changes.empty()) return;
  fmt::print("\n{}\n", title);
  const auto shown = [](const std::optional<Value>& value) {
    return value ? abridged_json(*value, 100) : "(absent)";
  };
  std::vector<std::vector<std::string>> rows;
  for (const auto& [name, a, b] : std::span(changes).first(std::min(changes.size(), most_changes))) {
    rows.push_back({"", name, shown(a), "->", shown(b)});
  }
  print_table(rows);
  if (changes.size() > most_changes) fmt::print("  and {} more\n", changes.size() - most_changes);
}

void print_parting(std::string_view title, const Parting& parting) {
  fmt::print("\n{} at {}\n", title, to_string(parting.tag()));
  for (const DebugEvent& event : parting.before) fmt::print("     {}\n", to_string(event));
  for (const auto& [side, events] : {std::pair('A', &parting.a), std::pair('B', &parting.b)}) {
    for (const DebugEvent& event : *events) fmt::print("  {}  {}\n", side, to_string(event));
    if (events->empty()) fmt::print("  {}  (nothing more)\n", side);
  }
  if (parting.a.empty() || parting.b.empty() || parting.a.front().place != parting.b.front().place) return;
  std::vector<Change> fields =
      changes_between(shown_value(parting.a.front()), shown_value(parting.b.front()));
  if (fields.empty()) fields = changes_between(parting.a.front().value, parting.b.front().value);
  std::erase_if(fields, [](const Change& change) { return change.name.empty(); });
  print_changes("Fields that differ there", fields);
}

void print_messages(const RunDiff& diff) {
  if (diff.same_messages()) {
    fmt::print("\nBoth sent the same messages (digest {}).\n", diff.a.digest);
  } else if (diff.messages) {
    print_parting(fmt::format("After {} equal messages, the recorded ones part", diff.equal_messages),
                  *diff.messages);
  } else {
    const bool same_end =
        diff.a.time == diff.b.time && diff.a.status == Status::finished && diff.b.status == Status::finished;
    fmt::print("\nThe {} messages that both recorded agree{}.\n", diff.equal_messages,
               same_end ? ", so the runs part in one that is not recorded" : " until one of the runs ends");
  }
  if (const std::vector<std::string>& ports = diff.ports_left_out; !ports.empty()) {
    fmt::print("Not compared, as the runs do not record them alike: {}{}\n",
               fmt::join(std::span(ports).first(std::min(ports.size(), most_changes)), ", "),
               ports.size() > most_changes ? ", ..." : "");
  }
}

void print_debug(const RunDiff& diff) {
  if (diff.debug) {
    print_parting("The debug traces part", *diff.debug);
    if (diff.debugged->from > Time{} && !diff.debug->a.empty() && diff.debug->a.front().what == "state") {
      fmt::print(
          "\nThat state may have differed before the traces began. To see since when, run both with --debug "
          "\"0 s..{}\".\n",
          to_string(diff.debug->tag().time));
    }
    return;
  }
  if (diff.debugged) {
    fmt::print("\nThe debug traces agree from {} to {}.\n", to_string(diff.debugged->from),
               to_string(diff.debugged->to));
  }
  if (!diff.messages) return;
  fmt::print(
      "\nFor the deliveries and states around it, run both with --debug \"{}\" and compare those runs.\n",
      fmt::join(window_around(*diff.messages), ".."));
}

/// The runs to compare: those that were asked for, and otherwise the newest.
std::pair<std::int64_t, std::int64_t> runs_to_compare(const Arguments& arguments, const ResultsReader& a,
                                                      const ResultsReader& b) {
  std::vector<std::int64_t> runs;
  for (const std::string& run : arguments.all("--run")) runs.push_back(whole_number("--run", run, 1));
  if (runs.size() > 2) throw InputError(Problem{{}, "--run is given more than twice"});
  if (runs.empty()) runs.push_back(a.latest_run() - (arguments.has("OTHER") ? 0 : 1));
  if (runs.front() == 0) {
    throw InputError(
        {{a.path()}, "the file holds only one run", "name a second results file to compare it with"});
  }
  return {runs.front(), runs.size() == 2 ? runs.back() : b.latest_run()};
}

Exit compare_runs(const Arguments& arguments) {
  const ResultsReader a(*arguments.text("RESULTS"));
  const ResultsReader b(arguments.text("OTHER").value_or(a.path()));
  const auto [run_a, run_b] = runs_to_compare(arguments, a, b);
  const RunDiff diff = diff_runs(a, run_a, b, run_b);
  if (arguments.has("--json")) {
    print_diff_json(diff);
    return finished;
  }
  print_side("A", diff.a, a);
  print_side("B", diff.b, b);
  if (diff.settings.empty() && diff.inputs.empty()) {
    fmt::print(
        "\nSettings and input files are the same.{}\n",
        diff.same_messages() ? "" : " Files that a model or program opens by itself are not compared.");
  }
  print_changes("Settings", diff.settings);
  print_changes("Input files", diff.inputs);
  print_changes("Measures", diff.measures);
  print_messages(diff);
  print_debug(diff);
  return finished;
}

}  // namespace

Command diff_command() {
  return {"diff",
          "Say why two runs differ",
          {{"RESULTS", "FILE", "The results file", Flag::Count::required},
           {"OTHER", "FILE", "The second run's file (default: the same)"},
           {"--run", "N", "The first run, and if given again the second (default: the newest)",
            Flag::Count::repeated},
           {"--json", "", "Print one JSON object"}},
          compare_runs};
}

}  // namespace simweft::cli
