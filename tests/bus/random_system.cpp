#include "random_system.hpp"

#include <fmt/format.h>

#include "simweft/bus/ranks.hpp"
#include "simweft/core/codec.hpp"
#include "simweft/core/json.hpp"
#include "simweft/core/random.hpp"

namespace simweft::test {
namespace {

struct ErraticState {
  Random random;
  Tag next;
  SIMWEFT_FIELDS(random, next)
};

class Erratic final : public Simulator {
 public:
  Erratic(Random random, double haste, double frailty) : state_{random}, haste_(haste), frailty_(frailty) {}

  const Ports& ports() const override { return ports_; }

  Tag start() override {
    stumble();
    return state_.next = state_.random.chance(0.2) ? never_tag : Tag{1s * state_.random.below(3), 0};
  }

  void output(Tag, std::vector<Message>& outputs) override {
    for (std::uint64_t left = state_.random.below(4); left > 0; --left) {
      outputs.push_back({static_cast<std::uint32_t>(state_.random.below(2)),
                         static_cast<double>(state_.random.below(300))});
    }
    stumble();
  }

  Tag transition(Tag tag, std::span<const Message> inputs) override {
    Random& random = state_.random;
    random = random.derive(static_cast<std::uint64_t>(tag.time.ns())).derive(tag.microstep);
    for (const Message& input : inputs) random = random.derive(input.port).derive(to_json(input.value));
    stumble();
    if (random.chance(frailty_)) return tag;
    if (tag != state_.next && random.chance(0.5)) return state_.next;
    if (random.chance(haste_)) return state_.next = tag.after({});
    return state_.next = random.chance(0.1) ? never_tag : tag.after(1s * (1 + random.below(3)));
  }

  std::optional<Value> save() override { return to_value(state_); }
  Tag restore(const Value& state) override {
    assign(state_, state);
    return state_.next;
  }

 private:
  void stumble() {
    if (state_.random.chance(frailty_)) throw Error("stumbled");
  }

  Ports ports_{{{"a", {Kind::real}}, {"b", {Kind::real}}}, {{"x", {Kind::real}}, {"y", {Kind::real}}}};
  ErraticState state_;
  double haste_;
  double frailty_;
};

std::string along(const CouplingScheme& scheme, const Link& link, Tag sent, const Value& value) {
  return fmt::format("{} from {} at {} to {}", to_json(value), scheme.output_path(link.from), to_string(sent),
                     scheme.input_path(link.to));
}

}  // namespace

CouplingScheme random_system(std::uint64_t seed, const Ranks* ranks) {
  Random random(seed, 0);
  const std::uint64_t size = 1 + random.below(7);
  const double haste = random.chance(0.15) ? 0.75 : 0.3;
  const double frailty = random.chance(0.3) ? (random.chance(0.3) ? 0.05 : 0.003) : 0;
  const double delayed = random.uniform();
  CouplingScheme scheme;
  for (std::uint64_t i = 0; i < size; ++i) {
    const Duration step = 500ms * (random.chance(0.25) ? 1 + random.below(6) : 0);
    std::unique_ptr<Simulator> simulator = std::make_unique<Erratic>(random.derive(i), haste, frailty);
    const auto rank = static_cast<unsigned>(random.below(ranks == nullptr ? 1 : ranks->size()));
    if (ranks != nullptr && rank != ranks->self()) simulator = stand_in(simulator->ports());
    scheme.add(fmt::format("{}{}", "abZ"[random.below(3)], i), std::move(simulator), step, rank);
  }
  const auto endpoint = [&] {
    return Endpoint{static_cast<std::uint32_t>(random.below(size)),
                    static_cast<std::uint32_t>(random.below(2))};
  };
  for (std::uint64_t left = random.below(3 * size + 1); left > 0; --left) {
    LinkOptions options;
    if (random.chance(delayed)) options.delay = 1s * (1 + random.below(4));
    if (frailty > 0 && random.chance(0.2)) options.expression = "1 / (x - 7)";
    if (random.chance(0.08)) {
      options.reduce = random.chance(0.5) ? LinkOptions::Reduce::integrate : LinkOptions::Reduce::average;
      options.period = 2s;
    }
    const Endpoint from = endpoint();
    scheme.link(from, endpoint(), options);
  }
  return scheme;
}

void TraceLog::delivered(Tag tag, const Link& link, Tag sent, const Value& value) {
  lines.push_back(fmt::format("{}: delivered {}", to_string(tag), along(scheme, link, sent, value)));
}

void TraceLog::undelivered(Tag arrival, const Link& link, Tag sent, const Value& value) {
  lines.push_back(fmt::format("{}: undelivered {}", to_string(arrival), along(scheme, link, sent, value)));
}

void TraceLog::dropped(Tag tag, Endpoint from, const Value& value) {
  lines.push_back(
      fmt::format("{}: dropped {} from {}", to_string(tag), to_json(value), scheme.output_path(from)));
}

void TraceLog::stepped(Tag tag, std::uint32_t simulator, const Value& state) {
  lines.push_back(
      fmt::format("{}: {} is {}", to_string(tag), scheme.participants()[simulator].name, to_json(state)));
}

std::string summary(const Outcome& outcome) {
  return fmt::format("{} at {}, digest {}, {} undelivered; {}", to_string(outcome.status),
                     to_string(outcome.time), outcome.digest, outcome.undelivered,
                     outcome.failure ? outcome.failure->what() : "");
}

}  // namespace simweft::test
