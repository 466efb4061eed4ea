#include "aggregator.hpp"

#include <algorithm>

#include "simweft/core/codec.hpp"
#include "simweft/resolution/entities.hpp"

namespace simweft::foreign {

Aggregator::Aggregator(Membership& membership, const Plan& plan)
    : membership_(membership),
      plan_(plan),
      response_(membership, plan.resolution->response),
      capabilities_(membership, plan.resolution->capabilities) {
  for (const Topic& request : plan.resolution->requests)
    requests_.emplace_back(membership, request).subscribe();
  for (const Channel* reply : {&response_, &capabilities_}) reply->publish();
}

const Channel* Aggregator::request_of(const hla::Event& event) const {
  const auto found = std::ranges::find(requests_, event.subject, &Channel::handle);
  return event.what == hla::Event::What::received && found != requests_.end() ? &*found : nullptr;
}

std::optional<std::string> Aggregator::level_for(const std::string& unit, bool finer) const {
  const auto known = units_.find(unit);
  if (known == units_.end() || known->second.level.empty()) return std::nullopt;
  const std::vector<std::string>& levels = plan_.resolution->levels;
  auto level = std::ranges::find(levels, known->second.level);
  if (level != levels.end() && finer) ++level;
  return level == levels.end() ? std::nullopt : std::optional(*level);
}

void Aggregator::deliver(const hla::Event& event, Time now, std::vector<Message>& outputs) {
  const Channel& request = *request_of(event);
  const std::vector<Value> decoded = request.decode(event.payload);
  const auto text = [&](const char* name) {
    const std::size_t slot = *request.topic().find(name);
    return decoded[slot].is_none() ? std::string() : request.inward(slot, decoded[slot]).text();
  };
  if (text("Federate") != plan_.joining.federate) return;
  const std::string id = text("EventId");
  const auto is = [&](const char* leaf) { return request.topic().name.ends_with(leaf); };
  if (is(".QuerySupportedCapabilities")) {
    return capabilities_.send(
        now,
        Value::record({{"EventId", id}, {"CapabilityNames", Value::list({"Aggregate", "Disaggregate"})}}));
  }
  const std::string unit = text("AggregateUnit");
  const auto level =
      is(".Aggregate") || is(".Disaggregate") ? level_for(unit, is(".Disaggregate")) : std::nullopt;
  if (!level) return respond(id, false, now);
  const std::string by = pending_.emplace("NETN-MRM " + id, id)->first;
  outputs.push_back({static_cast<std::uint32_t>(plan_.receptions.size()),
                     to_value(resolution::SwitchRequest{.entity = unit, .level = level, .by = by})});
}

void Aggregator::answer(const Value& record, Time now) {
  const auto answer = from_value<resolution::SwitchRecord>(record);
  const auto asked = pending_.find(answer.by);
  if (asked == pending_.end()) return;
  const bool refused = answer.verdict == resolution::Verdict::refused;
  if (refused) membership_.log("refused a request for " + in_quotes(answer.entity) + ": " + answer.reason);
  respond(asked->second, !refused, now);
  pending_.erase(asked);
}

void Aggregator::respond(const Value& event, bool status, Time now) const {
  response_.send(now, Value::record({{"EventId", event}, {"Status", status}}));
}

void Aggregator::note(const Value& view) {
  const std::string& id = view.at("id").text();
  Unit& unit = units_[id];
  unit.level = view.at("level").text();
  unit.parent = view.at("parent").text();
  unit.live = view.at("removed") != Value(true);
  if (unit.parent.empty() || !unit.live) return;
  Unit& whole = units_[unit.parent];
  whole.parts.insert(id);
  // A whole that has never been live is taken to be at the level before its parts.
  const std::vector<std::string>& levels = plan_.resolution->levels;
  const auto level = std::ranges::find(levels, unit.level);
  if (whole.level.empty() && level != levels.begin() && level != levels.end()) whole.level = level[-1];
}

void Aggregator::show(const std::string& id, std::vector<Field> fields, std::vector<Value>& records,
                      std::set<std::string>& wholes) {
  Unit& unit = units_.at(id);
  const bool shown = unit.live || (unit.shown && !unit.parts.empty());
  if (std::exchange(unit.shown, shown) != shown && !unit.parent.empty()) {
    if (!shown) units_[unit.parent].parts.erase(id);
    wholes.insert(unit.parent);
  }
  const std::vector<Field> own{{"id", id},
                               {"removed", !shown},
                               {"Status", unit.live ? "Active" : "Inactive"},
                               {"AggregateState", unit.live || !shown ? "Aggregated" : "Disaggregated"},
                               {"ParentUnit", unit.parent},
                               {"SubunitList", Value::list({unit.parts.begin(), unit.parts.end()})}};
  std::erase_if(fields,
                [&](const Field& field) { return std::ranges::count(own, field.name, &Field::name) > 0; });
  fields.insert(fields.begin(), own.begin(), own.end());
  records.push_back(Value::record(std::move(fields)));
}

std::vector<Value> Aggregator::units_of(std::span<const Value> views) {
  for (const Value& view : views) note(view);
  std::vector<Value> records;
  std::set<std::string> wholes;
  for (const Value& view : views)
    show(view.at("id").text(), {view.fields().begin(), view.fields().end()}, records, wholes);
  while (!wholes.empty()) {
    const std::string whole = wholes.extract(wholes.begin()).value();
    if (units_[whole].shown) show(whole, {}, records, wholes);
  }
  return records;
}

}  // namespace simweft::foreign
