#include "sender.hpp"

#include <algorithm>

namespace simweft::foreign {
namespace {

bool is_removal(const Value& record) { return record.at("removed") == Value(true); }

/// A mapping makes a record of absent fields out of a message that says nothing of it.
bool says_nothing(const Value& value) {
  return value.is_none() ||
         (value.kind() == Kind::record && std::ranges::all_of(value.fields(), says_nothing, &Field::value));
}

}  // namespace

Sender::Sender(Membership& membership, const Plan& plan, std::uint32_t port, std::int64_t& registered)
    : membership_(membership),
      plan_(plan),
      transmission_(plan.transmissions[port]),
      channel_(membership, transmission_.topic),
      registered_(registered) {
  channel_.publish();
}

void Sender::send(std::span<const Value> records, Time now) {
  for (std::size_t i = 0; i < records.size(); ++i) {
    const Value& record = records[i];
    if (!channel_.topic().is_object) {
      channel_.send(now, record);
      continue;
    }
    const std::string& id = record.at("id").text();
    if (!objects_.contains(id)) {
      if (is_removal(record)) continue;
      register_new(records.subspan(i));
    }
    Object& object = objects_.at(id);
    try {
      const bool fresh = object.values.empty();
      if (fresh) fill_in(object, id);
      update(object, record, fresh, now);
    } catch (const Error& error) {
      throw Error("for the object " + in_quotes(id) + ": " + error.message(), error.hint());
    }
    if (!is_removal(record)) continue;
    membership_.link().delete_object(object.handle, membership_.envelope(now));
    by_handle_.erase(object.handle);
    objects_.erase(id);
  }
}

/// All at once, since each reservation takes a round trip.
void Sender::register_new(std::span<const Value> records) {
  std::vector<std::string> ids;
  for (const Value& record : records) {
    const std::string& id = record.at("id").text();
    if (!is_removal(record) && objects_.try_emplace(id).second) ids.push_back(id);
  }
  const std::vector<std::string> names = membership_.reserve(ids);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    Object& object = objects_.at(ids[i]);
    object.handle = membership_.link().register_object(channel_.handle(), names[i]);
    by_handle_[object.handle] = &object;
  }
}

/// RPR and NETN require these of every entity.
void Sender::fill_in(Object& object, const std::string& id) {
  const Topic& topic = channel_.topic();
  object.values.resize(topic.slots.size());
  if (!plan_.stamped) return;
  for (const char* name : {"UniqueId", "Callsign"}) {
    const auto slot = topic.find(name);
    if (slot && topic.slots[*slot].shape.type().kind == Kind::string) object.values[*slot] = id;
  }
  const auto slot = topic.find("EntityIdentifier");
  if (slot && to_string(topic.slots[*slot].shape.type()) ==
                  "{FederateIdentifier: {SiteID: int, ApplicationID: int}, EntityNumber: int}") {
    // When the numbers of one application are used up, those of the next follow.
    constexpr std::int64_t numbers = 65533;
    const std::int64_t application = (plan_.application - 1 + registered_ / numbers) % numbers + 1;
    object.values[*slot] = Value::record(
        {{"FederateIdentifier", Value::record({{"SiteID", plan_.site}, {"ApplicationID", application}})},
         {"EntityNumber", registered_++ % numbers + 1}});
  }
}

void Sender::update(Object& object, const Value& record, bool fresh, Time now) {
  const Topic& topic = channel_.topic();
  std::vector<std::size_t> changed;
  for (std::size_t slot = 0; slot < topic.slots.size(); ++slot) {
    const Value* given = record.find(topic.slots[slot].name);
    const bool says = given != nullptr && !says_nothing(*given);
    const Value earlier = object.values[slot];
    if (says) object.values[slot] = overlaid(earlier, *given);
    const bool differs = object.values[slot] != earlier;
    if (slot != topic.spatial) {
      if (differs || (fresh && !earlier.is_none())) changed.push_back(slot);
      continue;
    }
    // A subscription repeats the whole state when any of it changes, which is no news of the position.
    if (differs) {
      object.truth = {plan_.globe.motion(object.values[slot]), now};
      object.news = true;
    }
    if (strays(object, now)) changed.push_back(slot);
  }
  tell(object, changed, now);
}

bool Sender::strays(const Object& object, Time now) const {
  if (!object.news || !object.told) return object.news;
  const Motion truth = object.truth->at(now);
  const Motion believed = object.told->at(now);
  return truth.frozen != believed.frozen ||
         distance(truth.position, believed.position) >= transmission_.distance ||
         angle_between(truth.body, believed.body) >= transmission_.angle;
}

void Sender::tell(Object& object, std::span<const std::size_t> slots, Time now) {
  if (slots.empty()) return;
  hla::Payload payload = membership_.envelope(now);
  for (const std::size_t slot : slots) {
    if (slot != channel_.topic().spatial) {
      payload.data.push_back(channel_.encode(slot, object.values[slot]));
      continue;
    }
    object.told = {object.truth->at(now), now};
    object.news = false;
    payload.data.push_back(
        {channel_.fields()[slot], channel_.topic().slots[slot].codec.encode(object.told->motion.spatial())});
  }
  membership_.link().update(object.handle, payload);
}

void Sender::provide(const hla::Event& request, Time now) {
  const auto found = by_handle_.find(request.object);
  if (found == by_handle_.end()) return;
  Object& object = *found->second;
  std::vector<std::size_t> slots;
  for (std::size_t slot = 0; slot < object.values.size(); ++slot) {
    const bool wanted =
        std::ranges::count(request.payload.data, channel_.fields()[slot], &hla::Datum::field) > 0;
    if (wanted && !object.values[slot].is_none()) slots.push_back(slot);
  }
  tell(object, slots, now);
}

void Sender::correct(Time now) {
  const std::optional<std::size_t>& slot = channel_.topic().spatial;
  if (!slot) return;
  for (auto& [id, object] : objects_) {
    if (strays(object, now)) tell(object, {&*slot, 1}, now);
  }
}

void Sender::withdraw(Time now) {
  by_handle_.clear();
  for (const auto& [id, object] : std::exchange(objects_, {}))
    membership_.link().delete_object(object.handle, membership_.envelope(now));
}

}  // namespace simweft::foreign
