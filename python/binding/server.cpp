// The far end of the process protocol, around the very simulator that would run inside Simweft.

#include <algorithm>

#include "python.hpp"
#include "simweft/bus/monitor.hpp"
#include "simweft/core/codec.hpp"
#include "simweft/core/convert.hpp"
#include "simweft/core/encoding.hpp"
#include "simweft/core/json.hpp"
#include "simweft/models/builtin.hpp"
#include "simweft/simulators/declarations.hpp"
#include "simweft/simulators/devs.hpp"
#include "simweft/simulators/network.hpp"

namespace simweft::python {
namespace {

/// A program cannot know whether its `attributes` are measured or linked, so it thins them only if told to.
Value with_whole_history(const Value& keys) {
  std::vector<Field> fields(keys.fields().begin(), keys.fields().end());
  if (keys.find("history") == nullptr) fields.push_back({"history", true});
  return Value::record(std::move(fields));
}

class Server {
 public:
  /// Serves the model called `model`, or if that is empty, a network.
  Server(nb::handle classes, nb::handle model) : model_(from_str(model)) {
    add_builtin_models(registry_);
    add_classes(classes, registry_);
  }

  /// One line of JSON, or an empty one for `stop`.
  std::string answer(std::string_view line) {
    try {
      const Value request = parse_json(line);
      return request.at("op").text() == "stop" ? "" : to_json(Value::record(reply_to(request))) + '\n';
    } catch (const RunError& error) {
      // The other end adds the simulator's name and the time.
      const std::string part = error.source() == name_ ? "" : error.source() + ": ";
      return complaint(Error(part + error.cause(), error.hint()));
    } catch (const Error& error) {
      return complaint(error);
    }
  }

 private:
  static std::string complaint(const Error& error) {
    return to_json(Value::record({{"error", error.what()}})) + '\n';
  }

  std::vector<Field> reply_to(const Value& request) {
    const std::string& op = request.at("op").text();
    if (op == "init") return init(request);
    if (!simulator_) throw Error("the first request must be `init`");
    if (op == "grant") return grant();
    if (op == "input") return input(request);
    if (op == "save") return {{"state", save()}};
    if (op != "restore") throw Error("unknown request " + in_quotes(op));
    restore(request.at("state"));
    return {};
  }

  std::vector<Field> init(const Value& request) {
    const Value& params = request.at("params");
    const Setting keys = given_setting(
        model_.empty() ? with_whole_history(params) : Value::record({{"model", model_}, {"params", params}}),
        "params");
    Problems problems;
    Section section(keys, problems);
    InputFiles files(".");
    blueprint_ = (model_.empty() ? read_network : read_devs)(section, files, registry_);
    section.finish();
    problems.throw_if_any();
    Random random;
    std::get<0>(random.simweft_fields()) = std::stoull(request.at("stream").text(), nullptr, 16);
    name_ = request.at("name").text();
    const RunSetup setup{name_, random, never, {}, monitor_};
    simulator_ = blueprint_->create(setup);
    // A simulator takes up a saved state in place of starting, and `restore` may yet come.
    spare_ = [this, setup] { return blueprint_->create(setup); };
    next_ = simulator_->start();
    const Ports& ports = simulator_->ports();
    return {{"inputs", process::declare(ports.inputs)},
            {"outputs", process::declare(ports.outputs)},
            {"two_phase", true},
            {"save", can_save()},
            next_field()};
  }

  bool can_save() {
    try {
      return simulator_->save().has_value();
    } catch (const Error&) {
      // Asking for a checkpoint shows why.
      return true;
    }
  }

  Field next_field() const { return {"next", next_.time.is_never() ? Value() : next_.time.ns()}; }

  std::vector<Field> grant() {
    std::vector<Message> outputs;
    simulator_->output(next_, outputs);
    granted_ = true;
    std::vector<Value> pairs;
    pairs.reserve(outputs.size());
    for (const auto& [port, value] : outputs)
      pairs.push_back(Value::list({simulator_->ports().outputs[port].name, value}));
    return {{"y", Value::list(std::move(pairs))}};
  }

  std::vector<Field> input(const Value& request) {
    const std::vector<Port>& ports = simulator_->ports().inputs;
    std::vector<Message> inputs;
    for (const Value& pair : request.at("x").items()) {
      const auto port =
          std::ranges::find(ports, pair.items().size() == 2 ? pair.items()[0].text() : "", &Port::name);
      if (port == ports.end()) throw Error("an input must be a declared port and a value");
      inputs.push_back(
          {static_cast<std::uint32_t>(port - ports.begin()), conform(pair.items()[1], port->type)});
    }
    // The protocol has no microsteps, and only their order matters.
    const Tag tag = std::exchange(granted_, false)
                        ? next_
                        : std::max(earliest_, Tag{Time::from_ns(request.at("t").integer()), 0});
    next_ = simulator_->transition(tag, inputs);
    earliest_ = tag.after({});
    return {next_field()};
  }

  /// In binary, since JSON would lose kinds and infinities.
  Value save() {
    std::string bytes;
    encode(bytes, Value::list({simulator_->save().value_or(Value()), earliest_.time, earliest_.microstep}));
    return Value::bytes(std::move(bytes));
  }

  void restore(const Value& hex) {
    const Value bytes = conform(hex, {Kind::bytes});
    std::string_view rest = bytes.text();
    const Value saved = decode(rest);
    if (saved.items().size() != 3) throw Error("the state was not saved by this program");
    simulator_ = spare_();
    next_ = simulator_->restore(saved.items()[0]);
    earliest_ = {saved.items()[1].duration(), saved.items()[2].unsigned_integer()};
  }

  std::string model_;
  std::string name_;
  Monitor monitor_;
  Registry registry_;
  std::unique_ptr<Blueprint> blueprint_;
  std::function<std::unique_ptr<Simulator>()> spare_;
  std::unique_ptr<Simulator> simulator_;
  Tag next_;
  /// The first tag after the latest step.
  Tag earliest_;
  bool granted_ = false;
};

}  // namespace

void bind_server(nb::module_& module) {
  nb::class_<Server>(module, "Server")
      .def(nb::init<nb::handle, nb::handle>())
      .def("answer", [](Server& server, const nb::bytes& request) {
        const std::string reply = server.answer({request.c_str(), request.size()});
        return nb::bytes(reply.data(), reply.size());
      });
}

}  // namespace simweft::python
