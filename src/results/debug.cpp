#include "simweft/results/debug.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "simweft/core/json.hpp"

namespace simweft {
namespace {

/// Of a saved DEVS simulator, its components' names and states without the kernel's own; else the value
/// itself.
Value component_states(const Value& saved) {
  const Value* models = saved.kind() == Kind::record ? saved.find("models") : nullptr;
  if (models == nullptr || models->kind() != Kind::list) return saved;
  std::vector<Field> states;
  std::map<std::string_view, std::size_t> seen;
  for (const Value& model : models->items()) {
    if (model.kind() != Kind::record || model.find("leaf") == nullptr || model.find("state") == nullptr)
      return saved;
    const Value& name = model.at("leaf");
    if (name.kind() != Kind::string || model.at("state").is_none()) continue;
    const std::size_t count = ++seen[name.text()];
    states.push_back(
        {count == 1 ? name.text() : fmt::format("{} ({})", name.text(), count), model.at("state")});
  }
  return Value::record(std::move(states));
}

/// Bytes whose field has its name in round brackets serve only to restore a state, as the pickle of a Python
/// model does.
bool is_for_restoring(const Field& field) {
  return field.value.kind() == Kind::bytes && field.name.starts_with('(') && field.name.ends_with(')');
}

Value readable_part(const Value& state) {
  if (state.kind() == Kind::list) {
    std::vector<Value> items(state.items().size());
    std::ranges::transform(state.items(), items.begin(), readable_part);
    return Value::list(std::move(items));
  }
  if (state.kind() != Kind::record) return state;
  std::vector<Field> fields;
  for (const Field& field : state.fields()) {
    if (!is_for_restoring(field)) fields.push_back({field.name, readable_part(field.value)});
  }
  return Value::record(std::move(fields));
}

}  // namespace

Value shown_value(const DebugEvent& event) {
  return event.what == "state" ? component_states(event.value) : event.value;
}

std::string to_string(const DebugEvent& event) {
  constexpr std::size_t longest = 300;
  return fmt::format("{}: {} {}: {}", to_string(event.tag), event.what, event.place,
                     abridged_json(shown_value(event), longest));
}

void DebugTrace::attach(Bus& bus) {
  bus.observe(*this);
  bus.trace(*this, window_.from, window_.to);
}

std::string DebugTrace::path(const Link& link) const {
  return scheme_.output_path(link.from) + " -> " + scheme_.input_path(link.to);
}

void DebugTrace::keep(DebugEvent event) {
  monitor_.log("debug", to_string(event));
  writer_.append(run_, std::move(event));
}

void DebugTrace::sent(Tag tag, Endpoint from, const Value& value) {
  if (window_.holds(tag.time)) keep({tag, "sent", scheme_.output_path(from), value});
}

void DebugTrace::delivered(Tag tag, const Link& link, Tag /*sent*/, const Value& value) {
  keep({tag, "delivered", path(link), value});
}

void DebugTrace::undelivered(Tag arrival, const Link& link, Tag sent, const Value& value) {
  keep({sent, "undelivered", fmt::format("{}, due at {}", path(link), to_string(arrival.time)), value});
}

void DebugTrace::dropped(Tag tag, Endpoint from, const Value& value) {
  keep({tag, "dropped", scheme_.output_path(from), value});
}

void DebugTrace::stepped(Tag tag, std::uint32_t simulator, const Value& state) {
  keep({tag, "state", scheme_.participants()[simulator].name, readable_part(state)});
}

}  // namespace simweft
