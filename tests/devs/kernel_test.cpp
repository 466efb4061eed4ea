#include <gtest/gtest.h>

#include <memory>

#include "script.hpp"
#include "simweft/core/encoding.hpp"
#include "simweft/models/std/channel.hpp"
#include "support/errors.hpp"

namespace simweft::test {
namespace {

TEST(Kernel, DecimalPeriodsShareTheirTicksExactly) {
  int shared = 0;
  Kernel kernel(Bench{[&](auto& parts) {
    const auto probe =
        parts.add("probe", Probe<>{[&](const auto& in, auto&) { shared += in.size() == 2 ? 1 : 0; }});
    parts.link(parts.add("fast", Ticker<>{parse_duration("0.1 s")}).out.out, probe.in.in);
    parts.link(parts.add("slow", Ticker<>{parse_duration("0.3 s")}).out.out, probe.in.in);
  }});
  kernel.run(10'000s);
  kernel.run(30'000s);
  EXPECT_EQ(shared, 100'000);
}

TEST(Kernel, ASourceTwoLevelsDeepFiresOnceWhileASiblingTicks) {
  const Bench inner{[](auto& parts) {
    parts.add("sibling", Ticker<>{});
    parts.link(parts.add("source", Ticker<>{2s, 1, 7}).out.out, parts.out.out);
  }};
  const Bench outer{[&](auto& parts) { parts.link(parts.add("inner", inner).out.out, parts.out.out); }};
  std::vector<int> seen;
  Kernel(Bench{[&](auto& parts) {
    const Probe<> probe{[&](const auto& in, auto&) { seen.insert(seen.end(), in.begin(), in.end()); }};
    parts.link(parts.add("outer", outer).out.out, parts.add("probe", probe).in.in);
  }}).run(10s);
  EXPECT_EQ(seen, std::vector{7});
}

struct Timeout {
  using In = Bench::In;
  struct State {
    Duration clock;
    Duration left = 2s;
    std::string log;
  };
  Duration time_advance(const State& s) const { return s.left; }
  void internal(State& s) const {
    s.clock += std::exchange(s.left, 2s);
    s.log += "i";
  }
  void external(State& s, Duration elapsed, const In& /*x*/) const {
    s.clock += elapsed;
    s.left -= elapsed;
    s.log += "x";
  }
};

TEST(Kernel, ElapsedTimesAddUpToTheClock) {
  Kernel kernel(Bench{[](auto& parts) {
    const auto timer = parts.template add<Timeout>("timer");
    for (const int second : {1, 2, 4}) {
      parts.link(parts.add("input", second, Ticker<>{std::chrono::seconds(second), 1}).out.out, timer.in.in);
    }
  }});
  kernel.run(6s);
  Timeout::State state;
  kernel.for_each<Timeout>([&](const Timeout&, const Timeout::State& found) { state = found; });
  EXPECT_EQ(state.clock, Duration(6s));
  EXPECT_EQ(state.log, "xixixi");
}

struct Late {
  std::function<Duration()> second_advance;
  Duration first = 3s;
  using State = bool;
  Duration time_advance(const State& begun) const { return begun ? second_advance() : first; }
  void internal(State& begun) const { begun = true; }
};

TEST(Kernel, ABadTimeAdvanceNamesTheModelTheTimeAndTheValue) {
  const auto run = [](const Late& late) {
    Kernel(Bench{[&](auto& parts) { parts.add("late", late); }}).run(never);
  };
  EXPECT_ERROR(run({[] { return -2s; }}), "model.late at 3 s", "-2 s");
  EXPECT_ERROR(run({[] { return seconds(std::nan("")); }}), "model.late at 3 s", "NaN");
  EXPECT_ERROR(run({[] { return 2ns; }, Duration::from_ns(INT64_MAX - 1)}), "model.late at", "292 years");
  EXPECT_ERROR(run({[]() -> Duration { throw std::out_of_range("no such row"); }}),
               "model.late at 3 s: no such row");
}

struct Echo {
  int limit = INT32_MAX;
  using In = Bench::In;
  using Out = Bench::Out;
  struct State {
    int sent = 0;
    bool owes = true;
  };
  Duration time_advance(const State& s) const { return s.owes && s.sent < limit ? Duration{} : never; }
  void output(const State& s, Out& y) const { y.out.send(s.sent); }
  void internal(State& s) const { s = {s.sent + 1, false}; }
  void external(State& s, Duration /*elapsed*/, const In& /*x*/) const { s.owes = true; }
};

TEST(Kernel, AnEndlessEchoNamesBothModels) {
  const auto run = [](int limit) {
    Kernel kernel(Bench{[&](auto& parts) {
      const auto ping = parts.add("ping", Echo{limit});
      const auto pong = parts.add("pong", Echo{limit});
      parts.add("bystander", Echo{1});
      parts.link(ping.out.out, pong.in.in);
      parts.link(pong.out.out, ping.in.in);
    }});
    kernel.run(1s, 200);
    return kernel.next();
  };
  EXPECT_ERROR(run(INT32_MAX), "at 0 s", "200 microsteps", ": model.ping, model.pong");
  EXPECT_EQ(run(50), never_tag);
}

TEST(Kernel, ConvertsUnitsAndRefusesOtherDimensions) {
  double metres = 0;
  Kernel(Bench{[&](auto& parts) {
    const Probe<double, "m"> probe{[&](const auto& in, auto&) { metres = in.front(); }};
    parts.link(parts.add("scout", Ticker<double, "km">{1s, 1, 7.8}).out.out, parts.add("map", probe).in.in);
  }}).run(1s);
  EXPECT_EQ(metres, 7800);
  const Bench wrong{[](auto& parts) {
    parts.link(parts.add("scout", Ticker<double, "km">{}).out.out,
               parts.add("radio", Probe<double, "W">{}).in.in);
  }};
  EXPECT_ERROR(Kernel{wrong}, "model.scout.out", "model.radio.in", "length");
}

TEST(Kernel, ANumberKeepsItsUnitThroughPortsOfAnyTypeAndThroughSaving) {
  double metres = 0;
  const Bench bench{[&](auto& parts) {
    const auto hold = parts.template add<standard::Delay<Value>>("hold");
    const Probe<double, "m"> probe{[&](const auto& in, auto&) { metres = in.front(); }};
    parts.link(parts.add("scout", Ticker<double, "km">{1s, 1, 7.8}).out.out, hold.in.in);
    parts.link(hold.out.out, parts.add("map", probe).in.in);
  }};
  Kernel first(bench);
  first.run(1s);
  std::string bytes;
  encode(bytes, first.save().value());
  std::string_view rest = bytes;
  Kernel second(bench);
  second.restore(decode(rest));
  second.run(2s);
  EXPECT_EQ(metres, 7800);
}

TEST(Kernel, StoresAPayloadOnceAndDestroysItAfterTheStep) {
  using Payload = std::shared_ptr<int>;
  const Payload payload = std::make_shared<int>(5);
  std::vector<const Payload*> places;
  Kernel kernel(Bench{[&](auto& parts) {
    const auto sender = parts.add("sender", Ticker<Payload>{1s, 1, payload});
    for (int i = 0; i < 3; ++i) {
      const Probe<Payload> probe{[&](const auto& in, auto&) { places.push_back(&in.back()); }};
      parts.link(sender.out.out, parts.add("probe", i, probe).in.in);
    }
  }});
  const long owners = payload.use_count();
  kernel.run(1s);
  EXPECT_EQ(places, std::vector(3, places.at(0)));
  EXPECT_EQ(payload.use_count(), owners);
}

TEST(Kernel, CarriesLargeAndOveralignedPayloads) {
  struct alignas(128) Large {
    std::array<char, 5000> text;
  };
  int received = 0;
  Kernel(Bench{[&](auto& parts) {
    const auto probe = parts.add("probe", Probe<Large>{[&](const auto& in, auto&) {
                                   for (const Large& large : in) {
                                     EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&large) % 128, 0U);
                                     EXPECT_EQ(large.text[0], received++ % 40);
                                   }
                                 }});
    for (char i = 0; i < 40; ++i)
      parts.link(parts.add("sender", i, Ticker<Large>{1s, 2, {{i}}}).out.out, probe.in.in);
  }}).run(never);
  EXPECT_EQ(received, 80);
}

TEST(Kernel, AddingAModelLeavesTheDrawsOfOthersAlone) {
  const auto draws = [](const std::vector<std::string>& names) {
    std::map<std::string, std::uint64_t> drawn;
    Kernel(Bench{[&](auto& parts) {
      const auto ticker = parts.add("ticker", Ticker<>{});
      for (const std::string& name : names) {
        const Probe<> probe{[&](const auto&, Context& c) { drawn[name] = c.random().bits(); }};
        parts.link(ticker.out.out, parts.add(name, probe).in.in);
      }
    }}).run(1s);
    return drawn;
  };
  EXPECT_EQ(draws({"a", "b"}).at("b"), draws({"b"}).at("b"));
  EXPECT_NE(draws({"a", "b"}).at("a"), draws({"b"}).at("b"));
}

TEST(Kernel, RefusesBadStructuresWithThePath) {
  const auto build = [](const std::function<void(Parts<Bench>&)>& wire) {
    Kernel(Bench{[&](auto& parts) { parts.add("inner", Bench{wire}); }});
  };
  EXPECT_ERROR(build([](auto& parts) { parts.link(parts.in.in, parts.out.out); }), "model.inner", "straight");
  EXPECT_ERROR(build([](auto& parts) { parts.link(parts.add("a", Echo{}).in.in, parts.out.out); }),
               "model.inner.a.in", "starts at");
  EXPECT_ERROR(build([](auto& parts) { parts.link(parts.in.in, parts.add("a", Echo{}).out.out); }),
               "ends at");
  EXPECT_ERROR(build([](auto& parts) {
                 for (const char* name : {"a", "b", "a"}) parts.add(name, Echo{});
               }),
               "two parts are named `a`");
  Bench endless;
  endless.wire = [&](auto& parts) { parts.add("again", endless); };
  EXPECT_ERROR(Kernel{endless}, "model.again.again", "nest more than 4096");
}

}  // namespace
}  // namespace simweft::test
