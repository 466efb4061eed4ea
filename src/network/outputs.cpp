#include "outputs.hpp"

#include <algorithm>

#include "simweft/core/saved.hpp"

namespace simweft::network {
namespace {

using Reduce = NetworkOutput::Reduce;

/// Whether it passes the components' messages on as they come.
bool is_relay(const NetworkOutput& output) {
  return output.reduce == Reduce::none && output.from.front().attribute == nullptr;
}

}  // namespace

Outputs::Outputs(World& world, std::vector<PortMessage>& outbox)
    : world_(world), outbox_(outbox), tallies_(world.plan.outputs.size()) {
  const Plan& plan = world.plan;
  for (std::uint32_t number = 0; number < plan.outputs.size(); ++number) {
    const NetworkOutput& output = plan.outputs[number];
    if (output.reduce >= Reduce::components) continue;
    const std::string unit = plan.output_unit(output.from.front());
    for (const Terminal& terminal : output.from) {
      const std::string own = plan.output_unit(terminal);
      const bool converts = own != unit && output.reduce != Reduce::count;
      taps_.push_back({number, &terminal, converts ? unit_conversion(own, unit) : UnitConversion{}});
      if (terminal.attribute == nullptr) world.pools[terminal.population].tapped[terminal.port] = true;
    }
  }
  world.on_output = [this](Slot sender, std::uint32_t port, const Value& value) {
    for (const Tap& tap : taps_) {
      const Terminal& from = *tap.terminal;
      if (from.attribute != nullptr || from.port != port || from.population != world_.places[sender].pool)
        continue;
      // Those with which the network starts have the serials that follow from their slots.
      if (from.only != no_slot && world_.identities[sender].serial != std::uint64_t{from.only} + 1) continue;
      const Reduce reduce = world_.plan.outputs[tap.output].reduce;
      reduce == Reduce::none ? pass_on(tap.output, sender, value)
                             : gather(tap, reduce == Reduce::count ? 1 : value.number());
    }
  };
}

Duration Outputs::period_of(const NetworkOutput& output) const {
  return output.period > Duration{} ? output.period : world_.plan.step;
}

std::vector<Duration> Outputs::periods() const {
  std::vector<Duration> list;
  for (const NetworkOutput& output : world_.plan.outputs) {
    if (!is_relay(output)) list.push_back(period_of(output));
  }
  return list;
}

void Outputs::gather(const Tap& tap, double number) {
  const Reduce reduce = world_.plan.outputs[tap.output].reduce;
  if (reduce == Reduce::count && number == 0) return;
  Tally& tally = tallies_[tap.output];
  number = tap.convert(number);
  if (tally.count++ == 0) {
    tally.value = number;
  } else if (reduce == Reduce::min || reduce == Reduce::max) {
    tally.value = reduce == Reduce::min ? std::min(tally.value, number) : std::max(tally.value, number);
  } else {
    tally.value += number;
  }
}

void Outputs::pass_on(std::uint32_t output, Slot sender, const Value& value) {
  const bool by_id = world_.plan.outputs[output].by_id;
  outbox_.push_back({output, by_id ? Value::record({{"id", world_.id(sender)}, {"value", value}}) : value});
}

void Outputs::read_attribute(const Tap& tap) {
  const Terminal& from = *tap.terminal;
  const Pool& pool = world_.pools[from.population];
  std::span<const Resident> residents = pool.roll.residents;
  if (from.only != no_slot) {
    const Resident* one = pool.resident(from.only - world_.plan.first_slot(from.population));
    residents = {one, one == nullptr ? 0U : 1U};
  }
  const NetworkOutput& output = world_.plan.outputs[tap.output];
  for (const Resident& resident : residents) {
    if (resident.slot == no_slot) continue;
    const void* holder = pool.holder(resident.index, *from.attribute);
    if (output.reduce != Reduce::none) {
      gather(tap, from.attribute->number(holder));
      continue;
    }
    const Value value = from.attribute->get(holder);
    const bool on_news = from.only != no_slot && period_of(output) == Duration{};
    if (!on_news || std::exchange(tallies_[tap.output].last, value) != value)
      pass_on(tap.output, resident.slot, value);
  }
}

Value Outputs::aggregate(std::uint32_t output) {
  const NetworkOutput& spec = world_.plan.outputs[output];
  std::int64_t count = std::exchange(tallies_[output].count, 0);
  const double value = std::exchange(tallies_[output].value, 0);
  switch (spec.reduce) {
    case Reduce::links:
      return static_cast<std::int64_t>(world_.channels[spec.kind].graph.size());
    case Reduce::components:
      for (const Terminal& from : spec.from)
        count += static_cast<std::int64_t>(world_.pools[from.population].roll.size());
      return count;
    case Reduce::count:
      return count;
    case Reduce::sum:
      return value;
    default:
      return count == 0 ? Value()
                        : Value(spec.reduce == Reduce::mean ? value / static_cast<double>(count) : value);
  }
}

void Outputs::report(bool periodic) {
  for (std::uint32_t number = 0; number < tallies_.size(); ++number) {
    const NetworkOutput& output = world_.plan.outputs[number];
    if (is_relay(output)) continue;
    Tally& tally = tallies_[number];
    const Duration period = period_of(output);
    const bool on_news = period == Duration{};
    const bool has_messages = tally.count > 0;
    if (on_news) {
      std::uint64_t changes = output.reduce == Reduce::links ? world_.channels[output.kind].graph.size() : 0;
      for (const Terminal& from : output.from) changes += world_.pools[from.population].roll.changes;
      const bool of_ports =
          output.reduce < Reduce::components && std::ranges::none_of(output.from, &Terminal::attribute);
      if (!has_messages && (of_ports || std::exchange(tally.seen, changes) == changes)) continue;
    } else if (!periodic || world_.tag.time.ns() % period.ns() != 0) {
      continue;
    }
    for (const Tap& tap : taps_) {
      if (tap.output == number && tap.terminal->attribute != nullptr) read_attribute(tap);
    }
    const Value value = aggregate(number);
    if (value.is_none() || (on_news && std::exchange(tally.last, value) == value && !has_messages)) continue;
    outbox_.push_back({number, value});
  }
}

Value Outputs::save() const { return to_value(tallies_); }

void Outputs::restore(const Value& saved) {
  if (saved.items().size() != tallies_.size()) throw Error("the saved state has other outputs");
  assign(tallies_, saved);
  for (const Tally& tally : tallies_)
    check_saved(tally.count >= 0 && tally.count < INT64_MAX / 2, "the outputs");
}

}  // namespace simweft::network
