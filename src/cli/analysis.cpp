#include "analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "console.hpp"
#include "scenario_flags.hpp"
#include "simweft/core/json.hpp"

namespace simweft::cli {
namespace {

study::Options analysis_options(const Arguments& arguments) {
  const std::optional<unsigned> threads = threads_of(arguments);
  if (arguments.ranks != nullptr && threads > 1U) {
    throw InputError(
        {{"--threads"}, "with --mpi each rank makes one run at a time", "start more ranks instead"});
  }
  return {.results = results_path(arguments),
          .fresh = arguments.has("--fresh"),
          .threads = arguments.ranks != nullptr ? 1 : threads.value_or(0),
          .ranks = arguments.ranks,
          .rti = rti_of(arguments),
          .log = print_log,
          .notify = print_error,
          .stop = catch_signals()};
}

std::vector<Override> analysis_overrides(const Arguments& arguments) {
  std::vector<Override> overrides = overrides_of(arguments);
  if (const auto count = arguments.text("--replications")) {
    overrides.push_back(make_override("study.replications", *count, "--replications"));
  }
  return overrides;
}

class AnalysisProgress {
 public:
  explicit AnalysisProgress(const study::Progress& progress) : progress_(progress) {}

  std::string operator()(double seconds) {
    const std::uint64_t ended = progress_.ended;
    const std::uint64_t planned = progress_.planned;
    if (planned == 0) {
      checking_seconds_ = seconds;
      return "checking the design points";
    }
    const std::uint64_t failed = progress_.failed;
    const std::string left =
        time_left(static_cast<double>(ended) / static_cast<double>(planned), seconds - checking_seconds_);
    return fmt::format("{} of {}{} runs{}{}{}", ended, progress_.open_ended ? "at least " : "", planned,
                       failed != 0 ? fmt::format(", {} failed", failed) : "", left,
                       progress_.open_ended && !left.empty() ? " in this round" : "");
  }

 private:
  const study::Progress& progress_;
  double checking_seconds_ = 0;
};

std::string shell_word(const std::string& text) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+./=:,").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, plain)) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? R"('\'')" : std::string(1, c);
  return word + "'";
}

/// As --set reads it.
std::string toml_text(const Value& value) {
  std::vector<std::string> parts;
  if (value.kind() == Kind::list) {
    for (const Value& item : value.items()) parts.push_back(toml_text(item));
    return fmt::format("[{}]", fmt::join(parts, ","));
  }
  if (value.kind() != Kind::record) return to_json(value);
  for (const Field& field : value.fields())
    parts.push_back(to_json(field.name) + "=" + toml_text(field.value));
  return fmt::format("{{{}}}", fmt::join(parts, ","));
}

std::string repeat_command(const Arguments& arguments, const study::Failure& failure) {
  std::string command = "simweft run " + shell_word(*arguments.text("SCENARIO"));
  for (const std::string flag : {"--set", "--seed", "--until"}) {
    for (const std::string& text : arguments.all(flag)) command += " " + flag + " " + shell_word(text);
  }
  for (const auto& [name, value] : failure.factors.fields()) {
    const bool bare =
        value.kind() == Kind::string && make_override(name, value.text(), {}).value.value() == value;
    command += " --set " + shell_word(name + "=" + (bare ? value.text() : toml_text(value)));
  }
  return fmt::format("{} --replication {}", command, failure.replication);
}

}  // namespace

std::vector<Flag> analysis_flags(std::vector<Flag> more) {
  more.push_back({"--fresh", "", "Make every run anew, also those that the results file holds"});
  return running_flags("How many runs may work at the same time (default: one on each core)", more);
}

Exit run_analysis(const Arguments& arguments, const Analyse& analyse, const std::function<void()>& print,
                  std::vector<Field> blank) {
  study::Progress progress;
  study::Options options = analysis_options(arguments);
  options.progress = &progress;
  Exit status = finished;
  try {
    const ProgressLine line{AnalysisProgress(progress)};
    status = analyse(open_scenario(arguments), analysis_overrides(arguments), options);
  } catch (const InputError&) {
    throw;
  } catch (const Error& error) {
    status = exit_for(error);
    print_error(status != interrupted
                    ? error.what()
                    : fmt::format("interrupted after {} runs; the same command{} carries on from there",
                                  progress.ended.load(), options.fresh ? " without --fresh" : ""));
    blank.insert(blank.begin(),
                 {{"status", status == interrupted ? "interrupted" : "failed"}, {"error", error.message()}});
    if (arguments.has("--json")) fmt::print("{}\n", to_json(Value::record(std::move(blank))));
    return status;
  }
  print();
  return status;
}

void assist_analysis(const Arguments& arguments) {
  study::assist(open_scenario(arguments), analysis_overrides(arguments), analysis_options(arguments));
}

void print_failures(const Arguments& arguments, std::span<const study::Failure> failures) {
  constexpr std::size_t most_shown = 10;
  flush_output();
  for (const study::Failure& failure : failures.first(std::min(failures.size(), most_shown))) {
    const std::string point = study::label(failure.factors);
    print_error(fmt::format("replication {}{}{} failed: {}", failure.replication,
                            point.empty() ? "" : " with ", point, failure.cause));
  }
  if (failures.size() > most_shown) print_error(fmt::format("and {} more", failures.size() - most_shown));
  if (!failures.empty()) print_error("  hint: to repeat it: " + repeat_command(arguments, failures.front()));
}

std::string mean_text(const Moments& values) {
  const std::optional<double> half = values.half_width();
  if (!half) return readable(or_none(values.mean()));
  const double mean = *values.mean();
  // Rounding errors alone make no interval worth its digits.
  if (*half <= 1e-9 * std::abs(mean)) return readable(mean) + " ± 0";
  const int decimals = 1 - static_cast<int>(std::floor(std::log10(*half)));
  if (decimals > 9 || decimals < -11) return fmt::format("{:.4g} ± {:.2g}", mean, *half);
  return fmt::format("{0:.{2}f} ± {1:.{2}f}", mean, *half, std::max(decimals, 0));
}

}  // namespace simweft::cli
