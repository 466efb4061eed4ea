#include "support/reference_bus.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "simweft/core/json.hpp"

namespace simweft::test {
namespace {

struct InFlight {
  Tag arrival;
  Tag sent;
  std::string sender;
  std::size_t order = 0;
  std::size_t link = 0;
  Value value;
};

class ReferenceBus {
 public:
  explicit ReferenceBus(CouplingScheme& scheme) : scheme_(scheme), next_(scheme.participants().size()) {
    for (std::uint32_t i = 0; i < next_.size(); ++i) by_name_[scheme.participants()[i].name] = i;
  }

  ReferenceRun run(Time until, std::uint64_t max_microsteps) {
    for_each_living([&](std::uint32_t i) { next_[i] = simulator(i).start(); });
    Tag tag;
    for (; tag.time <= until && tag != never_tag && tag.microstep <= max_microsteps; tag = least_tag()) {
      for_each_living([&](std::uint32_t i) { output(i, tag); });
      for_each_living([&](std::uint32_t i) { transition(i, tag); });
      if (!dead_.empty()) break;
    }
    if (!dead_.empty()) result_.failed = *dead_.begin();
    if (!dead_.empty() || tag.microstep > max_microsteps) result_.failed_at = tag;
    std::erase_if(result_.messages, [&](const Sent& sent) { return sent.tag >= result_.failed_at; });
    for (const InFlight& message : in_flight_) {
      if (message.sent < result_.failed_at && message.arrival.time > until) ++result_.undelivered;
    }
    return result_;
  }

 private:
  Simulator& simulator(std::uint32_t i) const { return *scheme_.participants()[i].simulator; }

  template <class Call>
  void for_each_living(Call call) {
    for (const auto& [name, i] : by_name_) {
      try {
        if (!dead_.contains(name)) call(i);
      } catch (const std::exception&) {
        dead_.insert(name);
      }
    }
  }

  Tag least_tag() const {
    Tag least = never_tag;
    for (const Tag tag : next_) least = std::min(least, tag);
    for (const InFlight& message : in_flight_) least = std::min(least, message.arrival);
    return least;
  }

  Tag arrival(const Link& link, Tag sent) const {
    const Tag tag = link.delay == Duration{} ? sent : Tag{sent.time + link.delay, 0};
    const Duration step = scheme_.participants()[link.to.simulator].step;
    if (step == Duration{}) return tag;
    Tag tick{step * (tag.time.ns() / step.ns()), 0};
    while (tick < tag) tick.time += step;
    return tick;
  }

  void output(std::uint32_t i, Tag tag) {
    if (next_[i] != tag) return;
    const Participant& sender = scheme_.participants()[i];
    std::vector<Message> outputs;
    simulator(i).output(tag, outputs);
    std::vector<InFlight> leaving;
    for (std::size_t order = 0; order < outputs.size(); ++order) {
      const auto& [port, value] = outputs[order];
      if (!sender.hidden) result_.messages.push_back({tag, {i, port}, value});
      for (std::size_t l = 0; l < scheme_.links().size(); ++l) {
        const Link& link = scheme_.links()[l];
        if (link.from != Endpoint{i, port}) continue;
        leaving.push_back({arrival(link, tag), tag, sender.name, order, l,
                           link.transform ? link.transform(value, tag.time) : value});
      }
    }
    in_flight_.insert(in_flight_.end(), leaving.begin(), leaving.end());
  }

  void transition(std::uint32_t i, Tag tag) {
    std::map<std::tuple<Tag, std::string, std::size_t, std::size_t>, Message> ordered;
    std::erase_if(in_flight_, [&](const InFlight& message) {
      const Endpoint to = scheme_.links()[message.link].to;
      if (message.arrival != tag || to.simulator != i) return false;
      ordered[{message.sent, message.sender, message.order, message.link}] = {to.port, message.value};
      return true;
    });
    if (ordered.empty() && next_[i] != tag) return;
    std::vector<Message> inputs;
    inputs.reserve(ordered.size());
    for (const auto& [key, message] : ordered) inputs.push_back(message);
    next_[i] = simulator(i).transition(tag, inputs);
    if (next_[i] <= tag) throw Error("the next event is not in the future");
  }

  CouplingScheme& scheme_;
  std::map<std::string, std::uint32_t> by_name_;
  std::vector<Tag> next_;
  std::vector<InFlight> in_flight_;
  std::set<std::string> dead_;
  ReferenceRun result_;
};

}  // namespace

std::ostream& operator<<(std::ostream& out, const Sent& sent) {
  return out << to_string(sent.tag) << ": " << sent.from.simulator << "." << sent.from.port << " = "
             << to_json(sent.value);
}

ReferenceRun run_reference(CouplingScheme& scheme, Time until, std::uint64_t max_microsteps) {
  return ReferenceBus(scheme).run(until, max_microsteps);
}

}  // namespace simweft::test
