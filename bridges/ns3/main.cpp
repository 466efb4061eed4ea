// SPDX-License-Identifier: GPL-2.0-only
// simweft-ns3: radio.Network on ns-3, with the same parameters and ports, speaking the process protocol.

#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <memory>
#include <simweft/core/convert.hpp>
#include <simweft/core/json.hpp>
#include <simweft/core/setting_of.hpp>
#include <simweft/models/radio/network.hpp>
#include <simweft/simulators/declarations.hpp>
#include <sstream>

#include "network.hpp"

namespace simweft::ns3_bridge {
namespace {

template <class Ports>
Value declare_ports() {
  std::vector<Field> ports;
  const Ports all;
  for_each_field(all, [&]<class Port>(const std::string& name, const Port&) {
    ports.push_back({name, process::declare(type_of<typename Port::Payload>())});
  });
  return Value::record(std::move(ports));
}

template <class Message>
Message read_message(const Value& json) {
  static const Type type = type_of<Message>();
  return from_value<Message>(conform(json, type));
}

/// ns-3 cannot save its state, but the same seed and inputs lead to it again.
struct Saved {
  std::int64_t seed = 0;
  std::vector<Value> inputs;
  SIMWEFT_FIELDS(seed, inputs)
};

/// The requests that had inputs. They wait in a file, so that a long run's memory does not grow with them.
class InputLog {
 public:
  InputLog() {
    if (!file_) throw Error("cannot make a temporary file");
  }

  void add(const Value& request) {
    const std::string line = to_json(request) + '\n';
    if (std::fwrite(line.data(), 1, line.size(), file_.get()) != line.size()) refuse();
    size_ += line.size();
  }

  std::vector<Value> all() const {
    std::string text(size_, '\0');
    if (std::fflush(file_.get()) != 0 ||
        ::pread(::fileno(file_.get()), text.data(), size_, 0) != std::ssize(text))
      refuse();
    std::vector<Value> requests;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) requests.push_back(parse_json(line));
    return requests;
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  [[noreturn]] static void refuse() { throw Error("cannot keep the inputs in a temporary file"); }

  std::unique_ptr<std::FILE, Close> file_{std::tmpfile()};
  std::size_t size_ = 0;
};

class Session {
 public:
  Value answer(const Value& request) {
    const std::string& op = request.at("op").text();
    if (op == "init" && !network_) return init(request);
    if (!network_) throw Error("the first request must be `init`");
    if (op == "grant" || op == "input") return step(request);
    if (op == "save") return Value::record({{"state", to_value(Saved{seed_, inputs_.all()})}});
    if (op == "restore") return restore(request);
    throw Error("unexpected request " + in_quotes(op));
  }

 private:
  Value init(const Value& request) {
    Problems problems;
    const auto given =
        read_setting(setting_of(request.at("params"), {"params"}), type_of<radio::Network>(), problems);
    problems.throw_if_any();
    parameters_ = from_value<radio::Network>(*given);
    start(request.at("seed").integer());
    return Value::record({{"inputs", declare_ports<radio::Network::In>()},
                          {"outputs", declare_ports<radio::Network::Out>()},
                          {"save", true},
                          {"next", {}}});
  }

  void start(std::int64_t seed) {
    seed_ = seed;
    network_.reset();
    network_.emplace(parameters_.link, parameters_.procedure, seed);
  }

  Value step(const Value& request) {
    const Time time = Time::from_ns(request.at("t").integer());
    std::vector<Value> y;
    run_to(time, y);
    if (const Value* x = request.find("x")) {
      inputs_.add(request);
      take<radio::Station>(*x, "stations", [&](const auto& station) { network_->place(station); });
      take<radio::Voice>(*x, "voice", [&](const auto& voice) { network_->send(voice); });
      take<radio::Data>(*x, "data", [&](const auto& data) { network_->send(data); });
      run_to(time, y);
    }
    const Time next = network_->next();
    return Value::record({{"y", Value::list(std::move(y))}, {"next", next == never ? Value() : next.ns()}});
  }

  template <class Message, class Use>
  static void take(const Value& inputs, std::string_view port, Use use) {
    for (const Value& input : inputs.items()) {
      const std::span<const Value> pair = input.items();
      if (pair.size() != 2) throw Error("an input must be a port and a value");
      if (pair[0].text() == port) use(read_message<Message>(pair[1]));
    }
  }

  void run_to(Time time, std::vector<Value>& y) {
    for (const radio::Outcome& outcome : network_->advance(time)) {
      if (outcome.delivered) {
        y.push_back(Value::list({outcome.medium == radio::Medium::voice ? "voice_heard" : "data_heard",
                                 to_value(radio::Receipt{outcome.id, outcome.from, outcome.to})}));
      }
      y.push_back(Value::list({"outcomes", to_value(outcome)}));
    }
  }

  Value restore(const Value& request) {
    const auto saved = from_value<Saved>(request.at("state"));
    start(saved.seed);
    for (const Value& input : saved.inputs) step(input);
    network_->advance(Time::from_ns(request.at("t").integer()));
    return Value::record({});
  }

  radio::Network parameters_;
  std::int64_t seed_ = 0;
  std::optional<Network> network_;
  InputLog inputs_;
};

int serve() {
  Session session;
  try {
    for (std::string line; std::getline(std::cin, line);) {
      const Value request = parse_json(line);
      if (request.at("op").text() == "stop") break;
      std::cout << to_json(session.answer(request)) << '\n' << std::flush;
    }
  } catch (const std::exception& error) {
    std::cout << to_json(Value::record({{"error", error.what()}})) << '\n';
    return 1;
  }
  return 0;
}

}  // namespace
}  // namespace simweft::ns3_bridge

int main(int count, char** /*arguments*/) {  // NOLINT(bugprone-exception-escape)
  if (count == 1 && ::isatty(STDIN_FILENO) == 0) return simweft::ns3_bridge::serve();
  std::cerr << "simweft-ns3 is the model radio.Network on ns-3. A scenario starts it, as\n"
               "  simulators.net = { kind = \"process\", command = [\"simweft-ns3\"] }\n";
  return 2;
}
