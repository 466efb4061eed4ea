#include "journal.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>

#include "simweft/core/encoding.hpp"
#include "simweft/core/json.hpp"
#include "simweft/core/version.hpp"
#include "simweft/results/reader.hpp"

namespace simweft::study {
namespace {

/// The built-in models are inputs too, and may change without a new version.
Value build_identity() {
  Dl_info library{};
  ::dladdr(reinterpret_cast<const void*>(&build_identity), &library);
  std::error_code ignored;
  return Value::list(
      {std::string(version), std::filesystem::file_size(library.dli_fname, ignored),
       std::filesystem::last_write_time(library.dli_fname, ignored).time_since_epoch().count()});
}

std::string identity_of(std::span<const DesignPoint> points, const Value& rules) {
  std::string bytes;
  encode(bytes, Value::list({build_identity(), rules}));
  for (const DesignPoint& point : points) {
    encode(bytes, Value::list({point.info.factors, point.recipe.fingerprint}));
    for (const RecordPlan::Pattern& port : point.recipe.series)
      encode(bytes, Value::list({port.text, port.every}));
  }
  return to_hex(hash_bytes(bytes));
}

}  // namespace

Journal::Journal(Laboratory& laboratory, Analysis::Kind kind, const Value& definition,
                 std::span<const DesignPoint> points, const Value& rules)
    : options_(laboratory.options()),
      executor_(options_.ranks != nullptr ? rank_executor(laboratory, *options_.ranks)
                                          : thread_executor(laboratory)),
      progress_(options_.progress != nullptr ? *options_.progress : unwatched_),
      monitor_(options_.log, options_.stop) {
  for (const DesignPoint& point : points) {
    for (const auto& [path, hash] : point.info.provenance->inputs) inputs_.emplace(path, hash);
  }
  for (const std::string& read_once : laboratory.file().sources()) inputs_.erase(read_once);
  if (!options_.results.empty()) open({kind, identity_of(points, rules), definition});
}

void Journal::open(const Analysis& analysis) {
  analysis_ = writer_.emplace(options_.results, &monitor_).open_analysis(analysis, options_.fresh);
  std::map<std::int64_t, Value> points;
  for (StoredRun& run : ResultsReader(options_.results).runs(analysis_)) {
    points.emplace(run.info.point, run.info.factors);
    if (run.status == Status::finished)
      stored_[{run.info.point, run.info.replication}] = std::move(run.measures);
  }
  for (const auto& [point, factors] : points) {
    numbers_.emplace(to_json(factors), point);
    next_number_ = point + 1;
  }
  if (stored_.empty() || !options_.notify) return;
  options_.notify(fmt::format("resuming: {} holds {} of the runs already", options_.results, stored_.size()));
}

std::int64_t Journal::number(const DesignPoint& point) {
  const auto [first, end] = numbers_.equal_range(to_json(point.info.factors));
  return first == end ? next_number_++ : numbers_.extract(first).mapped();
}

void Journal::store(const Job& job, Run::Kept kept) {
  if (!writer_) return;
  RunInfo info = job.point->info;
  info.replication = job.replication;
  info.analysis = analysis_;
  writer_->add(std::move(info), std::move(kept.result), std::move(kept.trace));
}

void Journal::obtain(std::span<const Job> jobs, const Take& take) {
  std::vector<Job> missing;
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (auto found = stored_.extract({jobs[i].point->info.point, jobs[i].replication})) {
      take(i, {std::move(found.mapped())});
    } else {
      missing.push_back(jobs[i]);
      positions.push_back(i);
    }
  }
  progress_.planned += missing.size();
  executor_->execute(missing, [&](std::size_t i, Run::Kept kept) {
    Replication replication{kept.result.measures};
    if (const std::optional<RunError>& failure = kept.result.outcome.failure) {
      replication.failure = failure->message();
      ++progress_.failed;
    }
    store(missing[i], std::move(kept));
    ++progress_.ended;
    take(positions[i], replication);
  });
}

void Journal::conclude(const Value& answer) {
  if (writer_) writer_->conclude(analysis_, answer);
  if (!options_.notify) return;
  // A program's script is read anew by each run.
  for (const auto& [path, hash] : inputs_) {
    if (std::filesystem::is_regular_file(path) && hash_files({&path, 1}).front().hash == hash) continue;
    options_.notify(
        fmt::format("warning: {} has changed since the start, so the runs may mix two versions of it", path));
  }
}

}  // namespace simweft::study
