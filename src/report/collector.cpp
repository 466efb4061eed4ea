#include "collector.hpp"

#include "simweft/core/json.hpp"

namespace simweft::report {

Source::Source(const Subject& reported, std::vector<Trace::Port> recorded)
    : subject(reported), ports(std::move(recorded)) {
  const auto is_network = [&](const std::string& name) {
    return std::ranges::any_of(subject.points, [&](const Point& point) {
      const Value& simulators = field_of(point.runs.front().info.provenance->scenario, "simulators");
      return label_of(field_of(field_of(simulators, name), "kind")) == "network";
    });
  };
  for (const Trace::Port& port : ports) {
    is_history.push_back((port.name == "lineage" || port.name == "links" || port.name == "attributes") &&
                         is_network(port.source) && find(port.source, "lineage"));
  }
}

std::optional<std::uint32_t> Source::find(std::string_view source, std::string_view name) const {
  for (std::uint32_t i = 0; i < ports.size(); ++i) {
    if (ports[i].source == source && ports[i].name == name) return i;
  }
  return std::nullopt;
}

bool Source::replays(std::size_t point, const StoredRun& run) const {
  const std::vector<StoredRun>& runs = subject.points[point].runs;
  return point < most_drawn_points &&
         &run == &*std::ranges::find_if(runs, [&](const StoredRun& other) { return subject.counts(other); });
}

std::size_t Catalogue::position_of(const Value& value) {
  const auto [found, is_new] = positions_.try_emplace(to_json(value), values_.size());
  if (is_new) values_.push_back(value);
  return found->second;
}

const Value& field_of(const Value& record, std::string_view name) {
  static const Value none;
  const Value* value = record.kind() == Kind::record ? record.find(name) : nullptr;
  return value != nullptr ? *value : none;
}

std::span<const Value> items_of(const Value& value) {
  return value.kind() == Kind::list ? std::span<const Value>(value.items()) : std::span(&value, 1);
}

std::optional<double> number_in(const Value& record, std::string_view name) {
  const Value& value = field_of(record, name);
  return value.is_number() ? std::optional(value.number()) : std::nullopt;
}

std::string label_of(const Value& value) {
  if (value.is_none()) return {};
  return value.kind() == Kind::string ? value.text() : to_json(value);
}

}  // namespace simweft::report
