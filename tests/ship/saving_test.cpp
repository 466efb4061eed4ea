#include "simweft/bus/bus.hpp"
#include "simweft/core/encoding.hpp"
#include "simweft/scenario/run.hpp"
#include "support/paths.hpp"

namespace simweft::test {
namespace {

/// Fresh simulators of the example, on a bus of the test's own.
struct Engagement {
  Engagement(const Scenario& scenario, Monitor& monitor)
      : run(scenario, monitor), bus(const_cast<CouplingScheme&>(run.scheme()), monitor) {}

  Run run;
  Bus bus;
};

TEST(ShipExample, GoesOnFromASavedStateBitForBit) {
  const ScenarioFile file(source_dir() / "examples/ship/scenario.toml");
  Monitor monitor;
  for (const char* motion : {"builtin", "fmu"}) {
    SCOPED_TRACE(motion);
    const Scenario scenario(
        file, std::array{make_override("motion", motion, "test"), make_override("fmu", TORPEDO_FMU, "test")},
        monitor);
    const Outcome whole = Engagement(scenario, monitor).bus.run(7min);
    ASSERT_FALSE(whole.failure);

    auto engagement = std::make_unique<Engagement>(scenario, monitor);
    for (Time time; time < 7min; time += 23'050ms) {
      engagement->bus.run(time);
      std::string bytes;
      encode(bytes, engagement->bus.save());
      std::string_view rest = bytes;
      engagement = std::make_unique<Engagement>(scenario, monitor);
      engagement->bus.restore(decode(rest));
    }
    const Outcome resumed = engagement->bus.run(7min);
    EXPECT_FALSE(resumed.failure);
    EXPECT_EQ(resumed.digest, whole.digest);
  }
}

}  // namespace
}  // namespace simweft::test
