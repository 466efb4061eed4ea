#include "reducer.hpp"

#include "simweft/core/codec.hpp"
#include "simweft/core/units.hpp"

namespace simweft::bus {
namespace {

struct ReducerState {
  std::optional<double> held;
  Time now;
  /// The integral over this period so far, and the part of the period that had a value.
  double area = 0;
  Duration covered;
  SIMWEFT_FIELDS(held, now, area, covered)
};

/// Its events fall on microstep 0, so a receiver with the same step gets a period's result as that period
/// ends. It need not wait for the inputs of that time, as they belong to the next period.
class Reducer final : public Simulator {
 public:
  Reducer(bool average, Duration period, const std::string& unit) : average_(average), period_(period) {
    ports_.inputs.push_back({"in", {Kind::real, unit}});
    ports_.outputs.push_back(
        {"out", {Kind::real, average || unit.empty() ? unit : unit_times_seconds(unit)}});
  }

  const Ports& ports() const override { return ports_; }
  Tag start() override { return next_event(); }

  void output(Tag tag, std::vector<Message>& outputs) override {
    hold_until(tag.time);
    if (!average_) {
      outputs.push_back({0, state_.area});
    } else if (state_.covered > Duration{}) {
      outputs.push_back({0, state_.area / state_.covered.seconds()});
    }
    state_.area = 0;
    state_.covered = {};
  }

  Tag transition(Tag tag, std::span<const Message> inputs) override {
    hold_until(tag.time);
    if (!inputs.empty()) state_.held = inputs.back().value.number();
    return next_event();
  }

  std::optional<Value> save() override { return to_value(state_); }
  Tag restore(const Value& state) override {
    assign(state_, state);
    return next_event();
  }

 private:
  void hold_until(Time time) {
    const Duration span = time - std::exchange(state_.now, time);
    if (!state_.held || span == Duration{}) return;
    state_.area += *state_.held * span.seconds();
    state_.covered += span;
  }

  Tag next_event() const {
    const Time begun = period_ * (state_.now.ns() / period_.ns());
    return period_.ns() < never.ns() - begun.ns() ? Tag{begun + period_, 0} : never_tag;
  }

  bool average_;
  Duration period_;
  Ports ports_;
  ReducerState state_;
};

}  // namespace

std::unique_ptr<Simulator> make_reducer(LinkOptions::Reduce reduce, Duration period,
                                        const std::string& unit) {
  return std::make_unique<Reducer>(reduce == LinkOptions::Reduce::average, period, unit);
}

}  // namespace simweft::bus
