#include "precedent.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "simweft/steering/checkpoint.hpp"

namespace simweft::cli {
namespace {

/// Folders may move, so files are told apart by their own names.
bool has_changed(const InputHash& file, std::span<const InputHash> earlier) {
  const auto name = [](const InputHash& each) { return std::filesystem::path(each.path).filename(); };
  return std::ranges::count(earlier, name(file), name) > 0 &&
         std::ranges::count(earlier, file.hash, &InputHash::hash) == 0;
}

}  // namespace

Precedent::Precedent(const Arguments& arguments, const Steering& steering)
    : replayed_(arguments.has("--replay")) {
  if (replayed_) {
    const ResultsReader reader(arguments.text("--replay").value_or(""));
    earlier_ = reader.run(arguments.integer("--replay-run", 1).value_or(reader.latest_run()));
  } else if (steering.resume) {
    // A checkpoint can do without its run.
    const Checkpoint::Rows& rows = steering.resume->rows;
    Problems().attempt({}, [&] { earlier_ = ResultsReader(rows.results).run(rows.run); });
    if (earlier_ && earlier_->created != rows.created) earlier_.reset();
  }
}

std::vector<std::string> Precedent::warnings(const Provenance& present) const {
  std::vector<std::string> found;
  for (const InputHash& file : present.inputs) {
    if (earlier_ && has_changed(file, earlier_->info.provenance->inputs))
      found.push_back(fmt::format("{} differs from the file that run {} read", file.path, earlier_->run));
  }
  return found;
}

std::optional<std::string> Precedent::verdict(const Outcome& outcome) const {
  if (!replayed_ || !earlier_ || earlier_->status != Status::finished || outcome.status != Status::finished)
    return std::nullopt;
  return outcome.digest == earlier_->digest
             ? fmt::format("the replay has the digest of run {}", earlier_->run)
             : fmt::format("the replay differs from run {}; `simweft diff` says why", earlier_->run);
}

}  // namespace simweft::cli
