#pragma once

#include <functional>
#include <vector>

#include "command.hpp"
#include "simweft/results/statistics.hpp"
#include "simweft/study/options.hpp"

/// What `study` and `solve` share.
namespace simweft::cli {

std::vector<Flag> analysis_flags(std::vector<Flag> more = {});

using Analyse = std::function<Exit(const ScenarioFile&, std::span<const Override>, const study::Options&)>;
/// Calls `analyse` with what the flags say and a line of progress, and then `print`, unless it was
/// interrupted. With --json, an end without an answer prints `blank` with the status.
Exit run_analysis(const Arguments& arguments, const Analyse& analyse, const std::function<void()>& print,
                  std::vector<Field> blank);
void assist_analysis(const Arguments& arguments);

/// Says on standard error what failed, and how to run it again.
void print_failures(const Arguments& arguments, std::span<const study::Failure> failures);

/// "12.53 ± 0.31": a mean and half its 95% interval, to the digits that this bears.
std::string mean_text(const Moments& values);

}  // namespace simweft::cli
