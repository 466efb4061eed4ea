#include "sample.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace simweft::study {
namespace {

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

Estimate estimate_of(const std::string& name, const std::string& unit, std::uint64_t size,
                     std::uint64_t failed, const auto& value_at) {
  Estimate estimate{name, unit};
  for (std::uint64_t number = 0; number < size; ++number) {
    if (const double value = value_at(number); !std::isnan(value)) estimate.values.add(value);
  }
  estimate.nulls = size - failed - estimate.values.count();
  return estimate;
}

}  // namespace

double Sample::Column::at(std::uint64_t number) const {
  return number < values.size() ? values[number] : no_value;
}

void Sample::add(std::uint64_t number, const Replication& replication) {
  size_ = std::max(size_, number + 1);
  if (replication.failure) failures_[number] = *replication.failure;
  for (std::size_t position = 0; position < replication.measures.size(); ++position) {
    const Measured& measure = replication.measures[position];
    const std::pair place(number, position);
    Column& column = columns_.try_emplace(measure.name, Column{measure.unit, place}).first->second;
    column.first = std::min(column.first, place);
    if (replication.failure || !measure.value) continue;
    if (column.values.size() <= number) column.values.resize(number + 1, no_value);
    column.values[number] = *measure.value;
  }
}

std::vector<const Sample::Columns::value_type*> Sample::ordered() const {
  std::vector<const Columns::value_type*> entries;
  entries.reserve(columns_.size());
  for (const auto& entry : columns_) entries.push_back(&entry);
  std::ranges::sort(entries, {}, [](const Columns::value_type* entry) {
    return std::pair(std::string_view(entry->first).substr(0, entry->first.find('[')), entry->second.first);
  });
  return entries;
}

std::vector<Estimate> Sample::estimates() const {
  std::vector<Estimate> estimates;
  for (const auto* entry : ordered()) {
    estimates.push_back(estimate_of(entry->first, entry->second.unit, size_, failures_.size(),
                                    [&](std::uint64_t number) { return entry->second.at(number); }));
  }
  return estimates;
}

Summary::Difference Sample::minus(const Sample& baseline) const {
  const std::uint64_t shared = std::min(size_, baseline.size_);
  Summary::Difference difference;
  for (std::uint64_t number = 0; number < shared; ++number) {
    if (failures_.contains(number) || baseline.failures_.contains(number)) ++difference.failed;
  }
  for (const auto* entry : ordered()) {
    const auto other = baseline.columns_.find(entry->first);
    if (other == baseline.columns_.end() || other->second.unit != entry->second.unit) continue;
    const auto gap = [&](std::uint64_t number) {
      return entry->second.at(number) - other->second.at(number);
    };
    difference.measures.push_back(
        estimate_of(entry->first, entry->second.unit, shared, difference.failed, gap));
  }
  return difference;
}

std::vector<Field> describe_mean(const Moments& values) {
  const std::optional<double> mean = values.mean();
  const std::optional<double> half = values.half_width();
  return {{"mean", or_none(mean)},
          {"low", half ? Value(*mean - *half) : Value()},
          {"high", half ? Value(*mean + *half) : Value()},
          {"n", values.count()}};
}

}  // namespace simweft::study
