#pragma once

#include <gtest/gtest.h>

#include <thread>

#include "simweft/bus/monitor.hpp"
#include "simweft/simulators/process.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"
#include "support/settings.hpp"

namespace simweft::test {

/// Waits until `holds` returns true, or long enough to be sure that it never will.
template <class Condition>
bool eventually(Condition holds) {
  const auto deadline = std::chrono::steady_clock::now() + 30s;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(1ms);
  }
  return true;
}

/// Starts shell scripts as simulators. In them, `ask` reads a request and logs it, `say` replies, and `hello`
/// gets through `init`, with the float input `in`, the float output `out` and an event at time 0.
class ProcessTest : public ::testing::Test {
 protected:
  /// `keys` are more keys for the simulator, as JSON with a comma before each.
  std::unique_ptr<Blueprint> script(const std::string& body, const std::string& keys = "") {
    const std::string name = "model" + std::to_string(++scripts_) + ".sh";
    folder.write(name, R"(ask() { read -r line; printf '%s\n' "$line" >&2; }
      say() { printf '%s\n' "$1"; }
      hello() { read -r line; say '{"inputs":{"in":"float"},"outputs":{"out":"float"},"next":0'"$1}"; }
      )" + body);
    return read(R"({"command": ["sh", ")" + name + "\"]" + keys + "}");
  }

  std::unique_ptr<Blueprint> read(const std::string& json) {
    const Setting table = settings(json, folder.path() + "/scenario.toml");
    Problems problems;
    Section section(table, problems);
    auto blueprint = read_process(section, files);
    section.finish();
    problems.throw_if_any();
    return blueprint;
  }

  std::unique_ptr<Simulator> create(const Blueprint& blueprint, const std::string& name = "town") {
    return blueprint.create({name, Random(1, 0).derive(name), never, {}, monitor});
  }

  std::unique_ptr<Simulator> started(const std::string& body, const std::string& keys = "") {
    auto simulator = create(*script(body, keys));
    simulator->start();
    return simulator;
  }

  static std::vector<Message> grant(Simulator& simulator, Tag tag = {}) {
    std::vector<Message> outputs;
    simulator.output(tag, outputs);
    return outputs;
  }

  static Tag give(Simulator& simulator, Tag tag, const Value& value) {
    const Message input{0, value};
    return simulator.transition(tag, {&input, 1});
  }

  Scratch folder;
  InputFiles files{folder.path()};
  std::vector<std::string> log;
  std::atomic<bool> stop = false;
  Monitor monitor{[this](std::string_view, std::string_view line) { log.emplace_back(line); }, &stop};

 private:
  int scripts_ = 0;
};

}  // namespace simweft::test
