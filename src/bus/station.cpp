#include "simweft/bus/station.hpp"

#include <fmt/format.h>

#include "simweft/core/codec.hpp"

namespace simweft::bus {
namespace {

/// Whether `next` is never_tag, or microstep 0 of a time that is not before `earliest`.
bool starts_a_time(Tag next, Time earliest) { return next.microstep == 0 && next.time >= earliest; }

[[noreturn]] void refuse_next(Tag next, std::string_view rule) {
  throw Error(fmt::format("it asked for its next event at {}", to_string(next)), std::string(rule));
}

Time just_after(Time time) { return time.is_never() ? never : Time::from_ns(time.ns() + 1); }

}  // namespace

Station::Station(const Wiring& wiring, const StationRules& rules, StationId id)
    : id_(id), simulator_(wiring.participant(id).simulator.get()), wiring_(&wiring), rules_(&rules) {}

template <class Work>
void Station::guarded(Tag tag, Work work) {
  try {
    work();
  } catch (...) {
    next_ = never_tag;
    failure_ =
        std::make_unique<Failure>(Failure{tag, id_, current_run_error(wiring_->participant(id_).name, tag)});
  }
}

void Station::start() {
  guarded({}, [&] {
    stopwatch_.time([&] { next_ = simulator_->start(); });
    if (!starts_a_time(next_, {}))
      refuse_next(next_, "a first event is at microstep 0 of a time from 0 s on");
  });
}

void Station::restore(const Value& state, Time time) {
  guarded({time, 0}, [&] {
    next_ = simulator_->restore(state);
    if (!starts_a_time(next_, just_after(time))) refuse_next(next_, "the saved run is already past that");
  });
}

void Station::finish(Time time) {
  guarded({time, 0}, [&] { simulator_->finish(); });
}

Tag Station::earliest_output() const {
  if (failure_) return never_tag;
  return std::min(gave_outputs_ ? next_.after({}) : next_, inbox_.first().after({}));
}

void Station::give_outputs(Outbox& outbox) {
  const std::size_t before = outbox.deliveries.size();
  gave_outputs_ = true;
  guarded(next_, [&] {
    outbox.scratch.clear();
    stopwatch_.time([&] { simulator_->output(next_, outbox.scratch); });
    std::uint32_t sequence = 0;
    for (Message& message : outbox.scratch) {
      route(message, sequence, outbox);
      outbox.entries.emplace_back(next_, id_, message.port, Entry::What::sent, std::move(message.value));
    }
  });
  if (failure_) outbox.deliveries.resize(before);
}

void Station::route(const Message& message, std::uint32_t& sequence, Outbox& outbox) const {
  if (message.port >= wiring_->output_count(id_)) {
    throw Error(fmt::format("it sent on output port number {}, which it does not have", message.port));
  }
  for (const Route& route : wiring_->routes(id_, message.port)) {
    try {
      const Tag arrival = arrival_tag(next_, route.delay, route.step);
      if (arrival == never_tag) throw Error("the time of arrival overflows the limit of 292 years");
      outbox.deliveries.emplace_back(
          arrival, next_, id_, sequence++, static_cast<std::uint32_t>(&route - wiring_->routes().data()),
          route.transforms ? route.link->transform(message.value, next_.time) : message.value);
    } catch (const Error& error) {
      const CouplingScheme& scheme = wiring_->scheme();
      throw Error(fmt::format("on the link from {} to {}, {}", scheme.output_path(route.link->from),
                              scheme.input_path(route.link->to), error.message()),
                  error.hint());
    }
  }
}

void Station::transition(Tag tag, Outbox& outbox) {
  if (failure_) return;
  guarded(tag, [&] {
    const bool traced = rules_->traces(tag.time);
    outbox.scratch.clear();
    while (inbox_.first() == tag) {
      inbox_.pop([&](Delivery& delivery) {
        if (!delivery.has_route()) [[unlikely]] {
          return outbox.scratch.push_back(
              {delivery.route - Delivery::from_outside, std::move(delivery.value)});
        }
        if (traced) {
          outbox.entries.push_back(
              {tag, id_, delivery.route, Entry::What::delivered,
               Value::record({{"sent", to_value(delivery.sent)}, {"value", delivery.value}})});
        }
        outbox.scratch.emplace_back(wiring_->routes()[delivery.route].input, std::move(delivery.value));
      });
    }
    gave_outputs_ = false;
    stopwatch_.time([&] { next_ = simulator_->transition(tag, outbox.scratch); });
    if (next_ != Tag{tag.time, tag.microstep + 1} && !starts_a_time(next_, just_after(tag.time))) {
      refuse_next(next_, "an event is at the next microstep, or at microstep 0 of a later time");
    }
    if (traced) {
      outbox.entries.push_back({tag, id_, 0, Entry::What::stepped, simulator_->save().value_or(Value())});
    }
    constexpr std::uint64_t longest_loop = 1000;
    const std::uint64_t limit = rules_->max_microsteps;
    if (limit - tag.microstep <= std::min(limit / 2, longest_loop)) enter_loop(tag, outbox);
  });
}

void Station::enter_loop(Tag tag, Outbox& outbox) const {
  const std::string& name = wiring_->participant(id_).name;
  std::vector<std::string> names = simulator_->active_models();
  for (std::string& model : names) {
    if (model != name && !model.starts_with(name + ".")) model.insert(0, model.empty() ? name : name + ".");
  }
  if (names.empty()) names.push_back(name);
  outbox.entries.push_back({tag, id_, 0, Entry::What::looping, to_value(names)});
}

}  // namespace simweft::bus
