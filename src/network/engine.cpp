#include "engine.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simweft/core/saved.hpp"

namespace simweft::network {
namespace {

constexpr std::int64_t saved_format = 1;
constexpr std::size_t active_shown = 8;

const Plan& within_limits(const Plan* given) {
  const Plan& plan = *given;
  if (plan.size() <= plan.max_components) return plan;
  throw Error(
      fmt::format("the network starts with more than its limit of {} components", plan.max_components),
      "if that is meant, raise `max_components`");
}

bool is_multiple(Time time, Duration period) { return period > Duration{} && time.ns() % period.ns() == 0; }

}  // namespace

Engine::Engine(const Plan& plan, const Random& random, std::string name)
    : name_(std::move(name)),
      world_(within_limits(&plan), random),
      history_(world_, outbox_),
      linker_(world_, history_),
      outputs_(world_, outbox_),
      periods_(outputs_.periods()) {
  if (plan.history) periods_.push_back(*plan.history);
  reports_news_ = std::ranges::count(periods_, Duration{}) > 0;
  periods_.push_back(plan.step);
  for (const Connection& connection : plan.connections) periods_.push_back(connection.period);
  std::erase(periods_, Duration{});
  linker_.connect_at_start();
}

template <class Work>
void Engine::guarded(Work work) {
  try {
    work();
  } catch (...) {
    throw current_run_error(world_.current == no_slot ? name_ : name_ + '.' + world_.id(world_.current),
                            world_.tag);
  }
}

std::vector<PortMessage> Engine::output() {
  world_.tag = next_;
  active_.clear();
  guarded([&] {
    const bool new_time = world_.tag.microstep == 0 && world_.tag.time > Time{};
    if (world_.tag == Tag{}) start();
    deliver_mail();
    wake_due();
    if (new_time && is_multiple(world_.tag.time, world_.plan.step)) round_of_all(&ComponentType::step);
    restructure();
    if (new_time) linker_.connect_periodically();
    report();
  });
  return std::exchange(outbox_, {});
}

Tag Engine::transition(Tag tag, std::span<const PortMessage> inputs) {
  world_.tag = tag;
  guarded([&] {
    for (const PortMessage& message : inputs) take_input(message);
    restructure();
  });
  schedule();
  if (!inputs.empty() && (reports_news_ || !outbox_.empty() || world_.dropped > 0)) next_ = tag.after({});
  return next_;
}

void Engine::start() {
  for (Slot slot = 0; slot < world_.places.size() && history_.is_on(); ++slot)
    history_.tell(LifeEvent::born, slot);
  for (const Channel& channel : world_.channels) {
    for (std::uint32_t link = 0; link < channel.graph.size() && history_.is_on(); ++link) {
      history_.tell(LinkEvent::born, channel, link);
    }
  }
  round_of_all(&ComponentType::init);
  for (Slot slot = 0; slot < world_.places.size() && history_.is_on(); ++slot) history_.introduce(slot);
}

void Engine::open_mail(Channel& channel, std::vector<ComponentRef>& receivers) {
  if (channel.mail.empty() || channel.mail.begin()->first != world_.tag) return;
  std::vector<Envelope>& arrived = channel.arrived;
  arrived = std::move(channel.mail.begin()->second);
  channel.mail.erase(channel.mail.begin());
  for (const Envelope& envelope : arrived) channel.free_payloads.push_back(envelope.payload);
  world_.dropped += static_cast<std::int64_t>(
      std::erase_if(arrived, [&](const Envelope& one) { return !world_.is_alive(one.to); }));
  std::ranges::stable_sort(arrived, [](const Envelope& a, const Envelope& b) {
    return std::tie(a.to.serial, a.sent, a.from.serial) < std::tie(b.to.serial, b.sent, b.from.serial);
  });
  const auto earlier = static_cast<std::ptrdiff_t>(receivers.size());
  for (std::size_t i = 0; i < arrived.size(); ++i) {
    // A copy, since replies reuse the places of the payloads.
    channel.arrived_payloads->copy(i, *channel.payloads, arrived[i].payload);
    if (i == 0 || arrived[i].to != arrived[i - 1].to) receivers.push_back(arrived[i].to);
  }
  std::inplace_merge(receivers.begin(), receivers.begin() + earlier, receivers.end());
}

void Engine::deliver_mail() {
  std::vector<ComponentRef> receivers;
  for (Channel& channel : world_.channels) open_mail(channel, receivers);
  receivers.erase(std::unique(receivers.begin(), receivers.end()), receivers.end());
  for (const ComponentRef receiver : receivers) {
    for (Channel& channel : world_.channels) {
      channel.first = channel.last;
      while (channel.last < channel.arrived.size() && channel.arrived[channel.last].to == receiver)
        ++channel.last;
    }
    call(&ComponentType::receive, receiver.slot);
  }
  for (Channel& channel : world_.channels) {
    channel.arrived.clear();
    channel.first = channel.last = 0;
  }
  for (const ComponentRef receiver : receivers) show(receiver.slot);
  end_round();
}

void Engine::wake_due() {
  std::vector<Slot> due;
  const auto take = [&](Slot slot) {
    if (world_.identities[slot].wake != world_.tag) return;
    world_.identities[slot].wake = never_tag;
    due.push_back(slot);
  };
  if (next_timer() == world_.tag) world_.timers.pop(world_.tag.time, take);
  for (const Slot slot : world_.restless) take(slot);
  std::ranges::sort(due, {}, [&](Slot slot) { return world_.identities[slot].serial; });
  round_of(&ComponentType::wake, due);
}

void Engine::take_input(const PortMessage& message) {
  const Plan& plan = world_.plan;
  const NetworkInput& input = plan.inputs.at(message.port);
  Pool& pool = world_.pools[input.to.population];
  const Value& value = input.by_id ? message.value.at("value") : message.value;
  std::optional<std::uint64_t> number;
  if (input.to.only != no_slot) number = input.to.only - plan.first_slot(input.to.population);
  if (input.by_id) {
    const std::string& id = message.value.at("id").text();
    const auto located = plan.locate(id);
    if (!located || located->first != input.to.population || located->second >= pool.roll.next_number) {
      throw Error(fmt::format("the input `{}` got a message for {}, but no `{}` has had that id", input.name,
                              in_quotes(id), pool.population->name));
    }
    number = located->second;
  }
  const Resident* one = number ? pool.resident(*number) : nullptr;
  if (number && one == nullptr) {
    ++world_.dropped;
    return;
  }
  const auto residents = number ? std::span(one, 1) : std::span<const Resident>(pool.roll.residents);
  if (const Attribute* attribute = input.to.attribute) {
    for (const Resident& resident : residents) {
      if (resident.slot == no_slot) continue;
      world_.current = resident.slot;
      void* holder = (attribute->in_state ? pool.states : pool.models)->at(resident.index);
      attribute->set(holder, value);
      if (!attribute->in_state && pool.type->validate) pool.type->validate(holder);
    }
  } else {
    world_.input_port = input.to.port;
    world_.input_value = &value;
    pool.type->input(world_, pool, residents);
  }
  one != nullptr ? show(one->slot) : show(pool);
  end_round();
}

void Engine::report() {
  if (world_.dropped > 0)
    outbox_.push_back({world_.plan.port(OwnOutput::dropped), std::exchange(world_.dropped, 0)});
  // What is still to happen at this time would make totals wrong, such as matter on a link with no delay.
  const Time now = world_.tag.time;
  if (next_event().time == now) return;
  const bool periodic = std::exchange(reported_, now) != now;
  outputs_.report(periodic);
  const std::optional<Duration>& history = world_.plan.history;
  if (history && (*history == Duration{} || (periodic && is_multiple(now, *history))))
    history_.flush_if_due();
}

Tag Engine::next_timer() {
  const auto holds = [&](Time time, Slot slot) { return world_.identities[slot].wake == Tag{time}; };
  world_.timers.prune(world_.places.size(), holds);
  return {world_.timers.next(holds)};
}

Tag Engine::next_event() {
  const Tag soon = world_.tag.after({});
  std::erase_if(world_.restless, [&](Slot slot) { return world_.identities[slot].wake != soon; });
  if (!world_.restless.empty()) return soon;
  Tag first = next_timer();
  for (const Channel& channel : world_.channels) {
    if (!channel.mail.empty()) first = std::min(first, channel.mail.begin()->first);
  }
  return first;
}

void Engine::schedule() {
  next_ = next_event();
  const Time now = world_.tag.time;
  for (const Duration period : periods_) {
    const std::int64_t left = period.ns() - now.ns() % period.ns();
    if (left < never.ns() - now.ns()) next_ = std::min(next_, Tag{now + Duration::from_ns(left)});
  }
}

void Engine::round_of_all(ComponentType::Hook ComponentType::* hook) {
  for (Pool& pool : world_.pools) {
    if (pool.type->*hook) (pool.type->*hook)(world_, pool, pool.roll.residents);
  }
  for (Pool& pool : world_.pools) {
    if (pool.type->*hook) show(pool);
  }
  end_round();
}

void Engine::round_of(ComponentType::Hook ComponentType::* hook, std::span<const Slot> slots) {
  for (const Slot slot : slots) call(hook, slot);
  for (const Slot slot : slots) show(slot);
  end_round();
}

void Engine::call(ComponentType::Hook ComponentType::* hook, Slot slot) {
  Pool& pool = world_.pool_of(slot);
  if (!(pool.type->*hook)) return;
  if (active_.size() < active_shown) active_.push_back(world_.ref(slot));
  const Resident resident = world_.resident(slot);
  (pool.type->*hook)(world_, pool, {&resident, 1});
}

void Engine::show(Slot slot) {
  Pool& pool = world_.pool_of(slot);
  const std::uint32_t index = world_.places[slot].index;
  pool.shown->copy(index, *pool.states, index);
  ++pool.roll.changes;
  history_.touch(slot);
}

void Engine::show(Pool& pool) {
  pool.shown->copy_all(*pool.states);
  ++pool.roll.changes;
  history_.touch(pool);
}

void Engine::end_round() {
  world_.current = no_slot;
  for (Channel& channel : world_.channels) {
    for (const std::uint32_t end : channel.edited) {
      channel.shown_ends->copy(end, *channel.ends, end);
      history_.touch(channel, end / 2);
    }
    channel.edited.clear();
  }
}

std::vector<std::string> Engine::active_components() const {
  std::vector<std::string> paths;
  for (const ComponentRef ref : active_) {
    if (world_.is_alive(ref)) paths.push_back(name_ + '.' + world_.id(ref.slot));
  }
  return paths;
}

Value Engine::save() const {
  return Value::record({{"format", saved_format},
                        {"world", world_.save()},
                        {"history", history_.save()},
                        {"thinning", to_value(history_.thinning)},
                        {"outputs", outputs_.save()},
                        {"outbox", to_value(outbox_)},
                        {"next", to_value(next_)},
                        {"reported", reported_}});
}

void Engine::restore(const Value& state) {
  if (state.at("format").integer() != saved_format) throw Error("the network was saved by another version");
  world_.restore(state.at("world"));
  assign(next_, state.at("next"));
  history_.restore(state.at("history"), next_ != Tag{});
  if (const Value* thinning = state.find("thinning")) assign(history_.thinning, *thinning);
  outputs_.restore(state.at("outputs"));
  linker_.forget_positions();
  assign(outbox_, state.at("outbox"));
  assign(reported_, state.at("reported"));
  const std::vector<Port> ports = world_.plan.ports().outputs;
  for (const auto& [port, value] : outbox_)
    check_saved(port < ports.size() && has_shape(value, ports[port].type), "the network's outputs");
  const bool is_new = next_ == Tag{} && world_.tag == Tag{};
  check_saved(is_new || (next_ > world_.tag && next_ <= next_event()), "the network's next event");
}

}  // namespace simweft::network
