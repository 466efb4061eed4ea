#include "receiver.hpp"

#include "simweft/adapter/formal.hpp"

namespace simweft::foreign {
namespace {

/// Timestamps wrap each hour, and senders may reset their clocks, so only a little way back counts as older.
bool is_overtaken(std::optional<Duration> stamp, std::optional<Duration> latest) {
  if (!stamp || !latest) return false;
  const Duration back = *latest >= *stamp ? *latest - *stamp : *latest + 1h - *stamp;
  return back > Duration{} && back < 10s;
}

}  // namespace

Receiver::Receiver(Membership& membership, const Plan& plan, std::uint32_t port)
    : membership_(membership), plan_(plan), port_(port), channel_(membership, plan.receptions[port].topic) {
  channel_.subscribe();
}

bool Receiver::concerns(const hla::Event& event) const {
  using What = hla::Event::What;
  if (event.what == What::reflected || event.what == What::removed) return objects_.contains(event.object);
  return event.what == (channel_.topic().is_object ? What::discovered : What::received) &&
         event.subject == channel_.handle();
}

void Receiver::discover(const hla::Event& event) {
  objects_.try_emplace(event.object, Object{event.name});
  // An object may be gone again before its discovery is heard of.
  Problems().attempt({}, [&] { membership_.link().request_values(event.object, channel_.fields()); });
}

void Receiver::deliver(const hla::Event& event, Time now, std::vector<Message>& outputs) {
  if (!channel_.topic().is_object) {
    std::vector<Value> values = channel_.decode(event.payload);
    for (std::size_t slot = 0; slot < values.size(); ++slot)
      values[slot] = channel_.inward(slot, values[slot]);
    outputs.push_back(message({}, timestamp_of(event.payload.tag), values));
    return;
  }
  Object& object = objects_.at(event.object);
  if (event.what == hla::Event::What::removed) {
    if (!object.values.empty()) report(object, true, now, outputs);
    moving_.erase(object.id);
    objects_.erase(event.object);
    return;
  }
  try {
    update(object, event.payload, now);
  } catch (const Error& error) {
    throw Error("from the object " + in_quotes(object.id) + ": " + error.message(), error.hint());
  }
  object.motion.moves() ? void(moving_[object.id] = &object) : void(moving_.erase(object.id));
  report(object, false, now, outputs);
}

void Receiver::update(Object& object, const hla::Payload& payload, Time now) const {
  const std::vector<Value> decoded = channel_.decode(payload);
  object.values.resize(decoded.size());
  object.stamp = plan_.stamped ? timestamp_of(payload.tag) : std::nullopt;
  for (std::size_t slot = 0; slot < decoded.size(); ++slot) {
    const bool is_fix = slot == channel_.topic().spatial;
    if (decoded[slot].is_none() || (is_fix && !payload.time && is_overtaken(object.stamp, object.fix_stamp)))
      continue;
    object.values[slot] = channel_.inward(slot, decoded[slot]);
    if (!is_fix) continue;
    object.motion = Motion::from_spatial(decoded[slot]);
    object.fixed = now;
    object.fix_stamp = object.stamp;
  }
}

void Receiver::report(Object& object, bool removed, Time now, std::vector<Message>& outputs) const {
  if (object.motion.moves() && now > object.fixed)
    object.values[*channel_.topic().spatial] =
        plan_.globe.state(object.motion.after((now - object.fixed).seconds()));
  outputs.push_back(message({object.id, removed}, object.stamp, object.values));
}

Message Receiver::message(std::vector<Value> head, std::optional<Duration> stamp,
                          std::span<const Value> values) const {
  if (plan_.stamped) head.push_back(stamp ? Value(*stamp) : Value());
  return {port_, formal::make_record(plan_.ports.outputs[port_].type, head, values)};
}

Time Receiver::next_reckoning(Time now) const {
  const Duration period = plan_.receptions[port_].period;
  return period == Duration{} || moving_.empty() ? never : period * (now.ns() / period.ns() + 1);
}

void Receiver::reckon(Time now, std::vector<Message>& outputs) {
  const Duration period = plan_.receptions[port_].period;
  if (period == Duration{} || now.ns() % period.ns() != 0) return;
  for (const auto& [id, object] : moving_) {
    if (object->fixed < now) report(*object, false, now, outputs);
  }
}

}  // namespace simweft::foreign
