#include "simweft/bus/ranks.hpp"

#include <thread>

#include "simweft/bus/monitor.hpp"

namespace simweft {
namespace {

class StandIn final : public Simulator {
 public:
  explicit StandIn(Ports ports) : ports_(std::move(ports)) {}

  const Ports& ports() const override { return ports_; }
  Tag start() override { return never_tag; }
  void output(Tag, std::vector<Message>&) override {}
  Tag transition(Tag, std::span<const Message>) override { throw Error("it runs in another process"); }
  std::optional<Value> save() override { return std::nullopt; }
  Tag restore(const Value&) override { return never_tag; }

 private:
  Ports ports_;
};

}  // namespace

std::unique_ptr<Simulator> stand_in(Ports ports) { return std::make_unique<StandIn>(std::move(ports)); }

void wait_until(const std::function<bool()>& ready, const std::function<void()>& idle) {
  using Clock = std::chrono::steady_clock;
  constexpr int eager_tries = 32;
  for (int tries = 0; tries < eager_tries; ++tries) {
    if (ready()) return;
  }
  const Clock::time_point begin = Clock::now();
  for (Clock::time_point idled = begin; !ready();) {
    const Clock::time_point now = Clock::now();
    if (now - begin < 2ms) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<Clock::duration>((now - begin) / 64, 2ms));
    }
    if (idle && now - idled > Monitor::patience) {
      idled = now;
      idle();
    }
  }
}

std::string next_letter(Ranks& ranks, unsigned from) {
  std::string letter;
  wait_until(
      [&] { return ranks.receive(from, letter) || (ranks.linger(from), ranks.receive(from, letter)); });
  return letter;
}

std::vector<std::string> share(Ranks& ranks, const std::string& letter) {
  for (unsigned rank = 0; rank < ranks.size(); ++rank) {
    if (rank != ranks.self()) ranks.send(rank, letter);
  }
  std::vector<std::string> letters;
  letters.reserve(ranks.size());
  for (unsigned rank = 0; rank < ranks.size(); ++rank) {
    letters.push_back(rank == ranks.self() ? letter : next_letter(ranks, rank));
  }
  ranks.flush();
  return letters;
}

}  // namespace simweft
