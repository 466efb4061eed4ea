#include "control.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simweft/core/codec.hpp"
#include "simweft/core/saved.hpp"

namespace simweft::formal {
namespace {

bool is_whole_record(const Type& type) { return type.kind == Kind::record || type.is_any(); }

std::vector<std::string> id_fields(const Class& formal) {
  if (formal.is_object()) return {"id", "parent"};
  if (formal.target) return {formal.attributes[*formal.target].name};
  return formal.resolved ? std::vector<std::string>{"entity"} : std::vector<std::string>{};
}

std::string class_name(const Class& formal) { return fmt::format("the class `{}`", formal.name); }

Mapping::Spec publication_spec(const Binding& binding, const Attachment& attachment) {
  const Class& formal = *binding.formal;
  Mapping::Spec spec{.from = attachment.record,
                     .to = update_type(formal),
                     .map = binding.map,
                     .ids = id_fields(formal),
                     .at = binding.at("map"),
                     .source_name = attachment.name,
                     .destination_name = class_name(formal)};
  if (formal.is_object()) spec.excuse = update_field::removed;
  for (std::size_t i = 0; i < spec.to.members.size() - formal.attributes.size(); ++i) {
    spec.unmentioned.push_back({.required = i == update_field::id});
  }
  for (std::size_t i = 0; i < formal.attributes.size(); ++i) {
    spec.unmentioned.push_back({binding.gives[i], binding.must_give[i],
                                formal.is_object() ? Value() : formal.attributes[i].initial});
  }
  return spec;
}

template <class Typed>
bool have_shapes(std::span<const Value> values, const std::vector<Typed>& typed) {
  return std::ranges::equal(values, typed, has_shape, {}, &Typed::type);
}

/// Calls `work`, and says in an Error from it which binding was at work.
template <class Work>
void in_binding(const Binding& binding, std::string_view verb, Work work) {
  try {
    work();
  } catch (const Error& error) {
    throw Error(
        fmt::format("cannot {} `{}` ({}): {}", verb, binding.name, binding.formal->name, error.message()),
        error.hint());
  }
}

}  // namespace

Attachment::Attachment(const Binding& binding, const std::vector<Port>& ports, std::string_view direction)
    : record{Kind::record, {}, ports}, name(fmt::format("the simulator's list of {}s", direction)) {
  const Member* found = record.find(binding.port);
  if (found == nullptr) {
    // Loose ports need no port of that name, but then none of them carries records.
    const bool meant_one = std::ranges::any_of(ports, [](const Port& each) {
      return each.type.kind == Kind::record || each.type.kind == Kind::list;
    });
    if (!binding.names_port && !binding.map.children.empty() && !(meant_one && ports.size() == 1)) return;
    const auto is_port = [&](const Attribute& attribute) { return record.find(attribute.name) != nullptr; };
    if (!binding.names_port && !meant_one && std::ranges::any_of(binding.formal->attributes, is_port)) return;
    throw InputError({binding.at("port"),
                      fmt::format("the simulator has no {} `{}`", direction, binding.port),
                      suggest(binding.port, record.member_names(), fmt::format("its {}s", direction))});
  }
  listed = found->type.kind == Kind::list && is_whole_record(found->type.members.front().type);
  if (!listed && !is_whole_record(found->type)) return;
  port = static_cast<std::uint32_t>(found - record.members.data());
  record = listed ? ports[*port].type.members.front().type : ports[*port].type;
  name = fmt::format("the port `{}`", binding.port);
}

Publisher::Publisher(const Binding& binding, const Ports& model, std::uint32_t port, Problems& problems)
    : binding_(binding),
      port_(port),
      attachment_(binding, model.outputs, "output"),
      mapping_(publication_spec(binding, attachment_), problems) {
  if (!binding.where.empty()) {
    problems.attempt(binding.at("where"), [&] { where_.emplace(binding.where, attachment_.record); });
  }
  if (attachment_.port) return;
  const std::vector<std::string> tested = where_ ? where_->fields() : std::vector<std::string>{};
  for (const Port& loose : model.outputs) {
    read_.push_back(loose.name == binding.port || mapping_.uses(loose.name) ||
                    std::ranges::count(tested, loose.name) > 0);
  }
  latest_.resize(read_.size());
}

void Publisher::publish(Time time, std::vector<Message>& outputs, std::size_t first, std::size_t last) {
  in_binding(binding_, "publish", [&] {
    if (!attachment_.port) return gather(time, outputs, first, last);
    for (std::size_t i = first; i < last; ++i) {
      if (outputs[i].port != attachment_.port) continue;
      if (outputs[i].value.kind() != Kind::list) {
        map(outputs[i].value, time, outputs);
        continue;
      }
      for (const Value& record : outputs[i].value.items()) map(record, time, outputs);
    }
  });
}

void Publisher::restore(const Value& state) {
  latest_.assign(state.items().begin(), state.items().end());
  check_saved(attachment_.port ? latest_.empty() : have_shapes(latest_, attachment_.record.members),
              fmt::format("the publication `{}`", binding_.name));
}

void Publisher::map(const Value& record, Time time, std::vector<Message>& outputs) {
  if (where_ && (*where_)(record, time) == 0) return;
  outputs.emplace_back(port_, mapping_(record, time));
}

/// A record ends with the step, or where a port speaks again, as it does for the next row of a table.
void Publisher::gather(Time time, std::vector<Message>& outputs, std::size_t first, std::size_t last) {
  std::vector<std::uint32_t> spoken;
  const auto end_record = [&] {
    spoken.clear();
    for (std::size_t port = 0; port < read_.size(); ++port) {
      if (read_[port] && latest_[port].is_none() && !attachment_.record.members[port].type.optional) return;
    }
    map(make_record(attachment_.record, latest_), time, outputs);
  };
  for (std::size_t i = first; i < last; ++i) {
    const std::uint32_t port = outputs[i].port;
    if (!read_[port]) continue;
    if (std::ranges::count(spoken, port) > 0) end_record();
    spoken.push_back(port);
    latest_[port] = outputs[i].value;
  }
  if (!spoken.empty()) end_record();
}

Inlet::Inlet(const Binding& binding, const Type& formal, const Ports& model, Problems& problems)
    : binding_(binding),
      attachment_(binding, model.inputs, "input"),
      map_(binding.map),
      mapping_(specify(formal, model), problems) {}

Mapping::Spec Inlet::specify(const Type& formal, const Ports& model) {
  Mapping::Spec spec{.from = formal,
                     .to = attachment_.record,
                     .map = map_,
                     .publishing = false,
                     .ids = id_fields(*binding_.formal),
                     .at = binding_.at("map"),
                     .source_name = class_name(*binding_.formal),
                     .destination_name = attachment_.name};
  if (attachment_.port) return spec;
  const auto add_line = [&](const std::string& port, const std::string& field) {
    map_.children.push_back({.single = field, .key = port, .at = spec.at, .key_at = spec.at});
  };
  if (map_.children.empty() && attachment_.record.find(binding_.port) != nullptr) {
    // One loose port with no map takes the attribute of its name or, failing that, the id.
    const bool by_name = formal.find(binding_.port) != nullptr || !binding_.formal->is_object();
    add_line(binding_.port, by_name ? binding_.port : "id");
  } else if (map_.children.empty()) {
    for (const Port& port : model.inputs) {
      if (formal.find(port.name) != nullptr) add_line(port.name, port.name);
    }
  }
  const auto is_mapped = [&](const Port& port) { return map_.find(port.name) != nullptr; };
  for (std::uint32_t port = 0; port < model.inputs.size(); ++port) {
    if (is_mapped(model.inputs[port])) ports_.push_back(port);
    spec.unmentioned.push_back({.by_name = false, .required = false});
  }
  return spec;
}

void Inlet::map(std::span<const Value> records, Time time, std::vector<Message>& inputs) {
  std::vector<Value> list;
  in_binding(binding_, "deliver", [&] {
    for (const Value& record : records) {
      Value mapped = mapping_(record, time);
      for (const std::uint32_t port : ports_) {
        if (const Value& value = mapped.fields()[port].value; !value.is_none())
          inputs.push_back({port, value});
      }
      if (attachment_.listed) {
        list.push_back(std::move(mapped));
      } else if (attachment_.port) {
        inputs.push_back({*attachment_.port, std::move(mapped)});
      }
    }
  });
  if (!list.empty()) inputs.push_back({*attachment_.port, Value::list(std::move(list))});
}

Mirror::Mirror(const Binding& binding, const Inlet& inlet)
    : binding_(binding), view_(view_type(*binding.formal)) {
  for (std::size_t i = 0; i < binding.formal->attributes.size(); ++i) {
    if (inlet.uses(binding.formal->attributes[i].name)) needed_.push_back(i);
  }
}

std::uint32_t Mirror::admit(const Value& id) {
  if (state_.free.empty()) {
    state_.free.push_back(static_cast<std::uint32_t>(state_.instances.size()));
    state_.instances.emplace_back();
  }
  const std::uint32_t place = state_.free.back();
  state_.free.pop_back();
  state_.instances[place].id = id;
  places_.emplace(id.text(), place);
  return place;
}

void Mirror::update(const Value& update, Tag tag) {
  const std::span<const Field> fields = update.fields();
  const Value& id = fields[update_field::id].value;
  const auto found = places_.find(id.text());
  if (found == places_.end() && !binding_.entities.empty() && !matches_any(binding_.entities, id.text()))
    return;
  const std::uint32_t place = found == places_.end() ? admit(id) : found->second;

  Instance& instance = state_.instances[place];
  const std::vector<Attribute>& attributes = binding_.formal->attributes;
  instance.removed = fields[update_field::removed].value == Value(true);
  instance.attributes.resize(attributes.size());
  const std::span<const Field> given = fields.last(attributes.size());
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    if (!given[i].value.is_none()) instance.attributes[i] = given[i].value;
    if (instance.attributes[i].is_none()) instance.attributes[i] = attributes[i].initial;
  }
  state_.pacer.mark(place, due_time(tag, binding_.period.value_or(Duration{})));
}

bool Mirror::is_complete(const Instance& instance) const {
  return std::ranges::none_of(needed_, [&](std::size_t i) { return instance.attributes[i].is_none(); });
}

void Mirror::flush(Time now, std::vector<Value>& views) {
  for (const std::uint32_t place : state_.pacer.take(now)) {
    Instance& instance = state_.instances[place];
    if (instance.removed ? instance.announced : is_complete(instance)) {
      const Value head[] = {instance.id, !instance.announced, instance.removed};
      views.push_back(make_record(view_, head, instance.attributes));
      instance.announced = true;
    }
    if (!instance.removed) continue;
    places_.erase(instance.id.text());
    instance = {};
    state_.free.push_back(place);
  }
}

Value Mirror::save() const { return to_value(state_); }

void Mirror::restore(const Value& state) {
  assign(state_, state);
  const std::vector<Instance>& instances = state_.instances;
  bool fits = state_.pacer.is_sound(instances.size());
  std::vector<std::uint32_t> vacant;
  for (std::uint32_t place = 0; fits && place < instances.size(); ++place) {
    const Instance& instance = instances[place];
    if (instance.id.is_none()) {
      vacant.push_back(place);
      fits = !state_.pacer.has(place);
    } else {
      fits = places_.emplace(instance.id.text(), place).second &&
             have_shapes(instance.attributes, binding_.formal->attributes);
    }
  }
  std::vector<std::uint32_t> free = state_.free;
  std::ranges::sort(free);
  check_saved(fits && free == vacant, fmt::format("the subscription `{}`", binding_.name));
}

bool is_visible(const Value& view, const Inlet& inlet) {
  return !view.at("removed").boolean() || inlet.uses("removed");
}

std::vector<Value> switch_messages(const Value& order) {
  std::vector<Value> messages;
  for (const Value& view : order.at("entities").items()) {
    std::vector<Field> fields(view.fields().begin(), view.fields().end());
    for (const char* name : {"action", "cause"}) fields.push_back({name, order.at(name)});
    messages.push_back(Value::record(std::move(fields)));
  }
  return messages;
}

}  // namespace simweft::formal
