// The bus alone: simulators in one process, 1 ms a link, the digest on and recording off.

#include <fmt/format.h>

#include "simweft/bus/bus.hpp"
#include "simweft/core/random.hpp"
#include "simweft/mpi/job.hpp"
#include "workloads.hpp"

namespace simweft::bench {
namespace {

/// Sends a token at each of its events.
class TokenSender : public Simulator {
 public:
  explicit TokenSender(Tag first) : first_(first) {}

  const Ports& ports() const override { return ports_; }
  Tag start() override { return first_; }
  void output(Tag /*tag*/, std::vector<Message>& outputs) override { outputs.push_back({0, token}); }
  std::optional<Value> save() override { return std::nullopt; }
  Tag restore(const Value& /*state*/) override { return never_tag; }

 protected:
  std::uint64_t token = 0;

 private:
  Tag first_;
  Ports ports_{{{"in", {Kind::unsigned_integer}}}, {{"out", {Kind::unsigned_integer}}}};
};

/// Passes the token on at once, and counts the messages that it gets.
class Relay final : public TokenSender {
 public:
  Relay(bool has_token, std::int64_t& hops) : TokenSender(has_token ? Tag{} : never_tag), hops_(hops) {}

  Tag transition(Tag tag, std::span<const Message> inputs) override {
    if (inputs.empty()) return never_tag;
    hops_ += std::ssize(inputs);
    token = inputs.back().value.unsigned_integer() + 1;
    return tag.after({});
  }

 private:
  std::int64_t& hops_;
};

/// Makes `draws` dependent random draws in each millisecond, starting from what it last heard.
class Cruncher final : public TokenSender {
 public:
  explicit Cruncher(std::int64_t draws) : TokenSender({}), draws_(draws) {}

  Tag transition(Tag tag, std::span<const Message> inputs) override {
    Random random(inputs.empty() ? token : inputs.back().value.unsigned_integer(), 0);
    for (std::int64_t draw = 0; draw < draws_; ++draw) random = random.derive(std::uint64_t{0});
    token = random.bits();
    return tag.after(1ms);
  }

 private:
  std::int64_t draws_;
};

/// With `ranks`, simulators that are added in a row go to different ones.
void place(CouplingScheme& scheme, std::string name, std::unique_ptr<Simulator> simulator,
           const Ranks* ranks) {
  const auto rank =
      static_cast<unsigned>(ranks == nullptr ? 0 : scheme.participants().size() % ranks->size());
  if (ranks != nullptr && rank != ranks->self()) simulator = stand_in(simulator->ports());
  scheme.add(std::move(name), std::move(simulator), {}, rank);
}

CouplingScheme relays(std::uint32_t count, std::int64_t& hops, const Ranks* ranks = nullptr) {
  CouplingScheme scheme;
  for (std::uint32_t i = 0; i < count; ++i)
    place(scheme, fmt::format("relay{}", i), std::make_unique<Relay>(i == 0, hops), ranks);
  return scheme;
}

void link_in_1ms(CouplingScheme& scheme, std::uint32_t from, std::uint32_t to) {
  scheme.link({from, 0}, {to, 0}, {.delay = 1ms});
}

Figures run_bus(CouplingScheme& scheme, std::int64_t milliseconds, const BusOptions& options = {}) {
  Monitor monitor;
  Bus bus(scheme, monitor, options);
  Timer timer;
  const Outcome outcome = bus.run(Duration(1ms) * milliseconds);
  if (outcome.failure) throw RunError(*outcome.failure);
  return {{"run_s", timer.lap()}, {"digest", outcome.digest}};
}

Figures run_ring(const Arguments& arguments, Ranks* ranks) {
  const auto count = static_cast<std::uint32_t>(arguments.number(1));
  std::int64_t hops = 0;
  CouplingScheme scheme = relays(count, hops, ranks);
  for (std::uint32_t i = 0; i < count; ++i) link_in_1ms(scheme, i, (i + 1) % count);
  Figures figures = run_bus(scheme, arguments.number(2), {.ranks = ranks});
  if (ranks != nullptr) {
    const std::vector<std::string> counts = share(*ranks, std::to_string(std::exchange(hops, 0)));
    for (const std::string& text : counts) hops += std::stoll(text);
  }
  figures.push_back({"hops", hops});
  return figures;
}

/// Two simulators that need each other's result of the step before.
Figures run_busy(std::int64_t steps, std::int64_t draws, const BusOptions& options) {
  CouplingScheme scheme;
  for (const char* name : {"a", "b"}) place(scheme, name, std::make_unique<Cruncher>(draws), options.ranks);
  link_in_1ms(scheme, 0, 1);
  link_in_1ms(scheme, 1, 0);
  return run_bus(scheme, steps - 1, options);
}

}  // namespace

Figures ring(const Arguments& arguments) { return run_ring(arguments, nullptr); }

/// Under `mpirun`: every hop goes to another rank.
Figures ring_mpi(const Arguments& arguments) {
  const std::unique_ptr<Ranks> ranks = mpi::world();
  Figures figures = run_ring(arguments, ranks.get());
  return ranks->self() == 0 ? figures : Figures();
}

/// One simulator sends to all others, and each of them answers.
Figures fan(const Arguments& arguments) {
  const auto count = static_cast<std::uint32_t>(arguments.number(1, 2));
  std::int64_t hops = 0;
  CouplingScheme scheme = relays(count, hops);
  for (std::uint32_t i = 1; i < count; ++i) {
    link_in_1ms(scheme, 0, i);
    link_in_1ms(scheme, i, 0);
  }
  Figures figures = run_bus(scheme, arguments.number(2) / (count - 1));
  figures.push_back({"hops", hops});
  return figures;
}

Figures busy(const Arguments& arguments) {
  return run_busy(arguments.number(2), arguments.number(3, 0),
                  {.threads = static_cast<unsigned>(arguments.number(1))});
}

/// Under `mpirun`: the two are on different ranks.
Figures busy_mpi(const Arguments& arguments) {
  const std::unique_ptr<Ranks> ranks = mpi::world();
  Figures figures = run_busy(arguments.number(1), arguments.number(2, 0), {.ranks = ranks.get()});
  return ranks->self() == 0 ? figures : Figures();
}

}  // namespace simweft::bench
