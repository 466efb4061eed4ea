#include <filesystem>

#include "simweft/results/recorder.hpp"
#include "workloads.hpp"

namespace simweft::bench {
namespace {

/// Sends a number, or an entity's position, on each of its ports once a second.
class Sensors final : public Simulator {
 public:
  static constexpr std::uint32_t count = 10;

  explicit Sensors(bool records) : records_(records) {
    for (std::uint32_t i = 0; i < count; ++i) ports_.outputs.push_back({"p" + std::to_string(i), {}});
  }

  const Ports& ports() const override { return ports_; }
  Tag start() override { return {1s, 0}; }
  void output(Tag tag, std::vector<Message>& outputs) override {
    for (std::uint32_t i = 0; i < count; ++i) {
      const double x = tag.time.seconds() / (i + 3);
      outputs.push_back({i, records_ ? Value::record({{"id", i}, {"x", x}, {"y", 100.0 * i}}) : x});
    }
  }
  Tag transition(Tag tag, std::span<const Message> /*inputs*/) override { return tag.after(1s); }
  std::optional<Value> save() override { return std::nullopt; }
  Tag restore(const Value& /*state*/) override { return start(); }

 private:
  bool records_;
  Ports ports_;
};

RunInfo info_of(const CouplingScheme& scheme, Time until) {
  return {.provenance = std::make_shared<Provenance>(
              Provenance{.path = "record", .coupling = describe_coupling(scheme), .until = until})};
}

}  // namespace

Figures record(const Arguments& arguments) {
  const std::int64_t runs = arguments.number(1);
  const std::int64_t steps = arguments.number(2, 0) / Sensors::count;
  const std::string& shape = arguments.words.at(3);
  if (shape != "numbers" && shape != "records")
    throw Error("expected numbers or records, but got " + in_quotes(shape));
  const std::string& file = arguments.words.at(4);

  Timer timer;
  {
    ResultsWriter writer(file);
    RunInfo info;
    for (std::int64_t run = 0; run < runs; ++run) {
      CouplingScheme scheme;
      scheme.add("sensors", std::make_unique<Sensors>(shape == "records"));
      if (run == 0) info = info_of(scheme, Duration(1s) * steps);
      Problems problems;
      Recorder recorder({}, scheme, problems);
      // One run streams its rows, as `simweft run` does. Many are stored whole, as a study's are.
      if (runs == 1) recorder.stream_to(writer, writer.begin(info));
      Monitor monitor;
      Bus bus(scheme, monitor);
      bus.observe(recorder);
      const RunResult result{.outcome = bus.run(info.provenance->until), .measures = {{"steps", steps, ""}}};
      if (runs == 1) {
        recorder.end(result);
      } else {
        writer.add(info, result, recorder.take());
      }
    }
    writer.flush();
  }
  return {{"run_s", timer.lap()},
          {"runs", runs},
          {"rows", runs * steps * Sensors::count},
          {"bytes", std::filesystem::file_size(file)}};
}

}  // namespace simweft::bench
