#include "player.hpp"

#include <algorithm>

namespace simweft::table_simulator {
namespace {

class Player final : public Simulator {
 public:
  Player(const Schedule& schedule, Duration shift) : schedule_(schedule), shift_(shift) {}

  const Ports& ports() const override { return schedule_.ports; }

  Tag start() override { return seek({}); }

  void output(Tag /*tag*/, std::vector<Message>& outputs) override {
    for (std::size_t i = next_, end = after_next(); i < end; ++i) {
      for (std::uint32_t port = 0; port < schedule_.series.size(); ++port) {
        if (Value value = schedule_.series[port][i]; !value.is_none())
          outputs.push_back({port, std::move(value)});
      }
    }
  }

  Tag transition(Tag tag, std::span<const Message> /*inputs*/) override {
    from_ = saturated(tag.time, 1ns);
    if (tag == next_tag()) next_ = after_next();
    if (next_ == schedule_.times.size() && repeats()) {
      next_ = 0;
      shift_ = saturated(shift_, schedule_.period);
    }
    return next_tag();
  }

  /// A time, not a row, so that a run can go on with another file.
  std::optional<Value> save() override { return from_; }
  Tag restore(const Value& state) override { return seek(state.duration()); }

 private:
  /// Goes to the first row that is not before `time`.
  Tag seek(Time time) {
    from_ = time;
    const std::vector<Time>& times = schedule_.times;
    const Duration overdue = time - (times.back() + shift_);
    if (repeats() && overdue > Duration{}) {
      shift_ += schedule_.period * ((overdue.ns() - 1) / schedule_.period.ns() + 1);
    }
    next_ = static_cast<std::size_t>(std::ranges::lower_bound(times, time - shift_) - times.begin());
    return next_tag();
  }

  /// A row past the limit of time is past `until` too, so it is no error.
  static Time saturated(Time time, Duration later) {
    return later.is_never() || (later > Duration{} && time.ns() >= never.ns() - later.ns()) ? never
                                                                                            : time + later;
  }

  bool repeats() const { return schedule_.period > Duration{}; }

  Tag next_tag() const {
    return next_ < schedule_.times.size() ? Tag{saturated(schedule_.times[next_], shift_), 0} : never_tag;
  }

  /// The first row with a later time than the next one's.
  std::size_t after_next() const {
    std::size_t end = next_ + 1;
    while (end < schedule_.times.size() && schedule_.times[end] == schedule_.times[next_]) ++end;
    return end;
  }

  const Schedule& schedule_;
  Duration shift_;
  std::size_t next_ = 0;
  /// Every row before this time has been sent.
  Time from_;
};

}  // namespace

std::unique_ptr<Simulator> play(const Schedule& schedule, Duration shift) {
  return std::make_unique<Player>(schedule, shift);
}

}  // namespace simweft::table_simulator
