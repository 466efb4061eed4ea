#include "process_simulator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "replies.hpp"
#include "simweft/bus/monitor.hpp"
#include "simweft/core/encoding.hpp"
#include "simweft/core/json.hpp"
#include "simweft/core/saved.hpp"

namespace simweft::process {
namespace {

constexpr int protocol_version = 1;
constexpr std::string_view stop_request = "{\"op\":\"stop\"}\n";

/// Calls `work`, and makes an Error from it a problem with the scenario's command.
template <class Work>
auto blaming_command(const Program& program, const RunSetup& setup, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw InputError({program.at, fmt::format("{}: {}", setup.name, error.message()), error.hint()});
  }
}

class ProcessSimulator final : public Simulator {
 public:
  ProcessSimulator(const Program& program, const RunSetup& setup)
      : child_(blaming_command(program, setup,
                               [&] { return Child(program.command, setup.monitor, setup.name); })) {
    const auto seed = static_cast<std::int64_t>(Random(setup.random).bits() >> 33);
    begin("init");
    add("protocol", protocol_version);
    add("name", setup.name);
    add("seed", seed);
    add("stream", to_hex(std::get<0>(setup.random.simweft_fields())));
    add("params", program.params);
    add("scratch", child_.scratch());
    if (setup.start) add("start", to_string(*setup.start));
    const Value first = ask([&](const Value& reply) {
      next_ = {read_next(reply, {}), 0};
      two_phase_ = announces(reply, "two_phase");
      can_save_ = announces(reply, "save");
    });
    ports_ = blaming_command(
        program, setup, [&] { return Ports{read_ports(first, "inputs"), read_ports(first, "outputs")}; });
    for (const std::string& slip : ignored_slips(first)) setup.monitor.log(setup.name, "warning: " + slip);
    output_reader_ = OutputReader(ports_.outputs);
    for (const Port& port : ports_.inputs) input_prefixes_.push_back("[" + to_json(port.name) + ",");
  }

  ~ProcessSimulator() override {
    if (!started_) dismiss();
  }

  const Ports& ports() const override { return ports_; }

  Tag start() override {
    started_ = true;
    return next_;
  }

  void output(Tag tag, std::vector<Message>& outputs) override {
    outputs.insert(outputs.end(), held_.begin(), held_.end());
    held_.clear();
    if (tag != next_) return;
    begin("grant");
    add("t", tag.time.ns());
    ask([&](const Value& reply) {
      output_reader_.read(reply, outputs);
      if (!two_phase_) schedule(reply, tag);
    });
  }

  Tag transition(Tag tag, std::span<const Message> inputs) override {
    now_ = tag;
    if (!inputs.empty() || (two_phase_ && tag == next_)) {
      begin("input");
      add("t", tag.time.ns());
      add_inputs(inputs);
      ask([&](const Value& reply) {
        output_reader_.read(reply, held_);
        schedule(reply, tag);
      });
    }
    return next_event();
  }

  void finish() override {
    if (started_) child_.stop(stop_request);
  }

  std::optional<Value> save() override {
    if (!can_save_) return std::nullopt;
    Value state;
    begin("save");
    ask([&](const Value& reply) { state = reply.at("state"); });
    std::vector<Value> held;
    held.reserve(held_.size());
    for (const auto& [port, value] : held_) held.push_back(Value::list({port, value}));
    return Value::record({{"program", state},
                          {"now", Value::list({now_.time, now_.microstep})},
                          {"next", Value::list({next_.time, next_.microstep})},
                          {"held", Value::list(std::move(held))}});
  }

  Tag restore(const Value& state) override {
    if (!can_save_)
      throw Error("the program cannot take up a saved state", R"(its first reply lacks "save": true)");
    started_ = true;
    now_ = saved_tag(state.at("now"));
    next_ = saved_tag(state.at("next"));
    held_.clear();
    for (const Value& pair : state.at("held").items()) {
      const std::span<const Value> parts = pair.items();
      const std::vector<Port>& outputs = ports().outputs;
      check_saved(parts.size() == 2 && parts[0].unsigned_integer() < outputs.size() &&
                      has_shape(parts[1], outputs[parts[0].unsigned_integer()].type),
                  "the program's outputs");
      held_.push_back({static_cast<std::uint32_t>(parts[0].integer()), parts[1]});
    }
    begin("restore");
    add("t", now_.time.ns());
    add("state", state.at("program"));
    ask([](const Value&) {});
    return next_event();
  }

 private:
  static Tag saved_tag(const Value& pair) {
    check_saved(pair.items().size() == 2, "the program's time");
    return {pair.items()[0].duration(), pair.items()[1].unsigned_integer()};
  }

  Tag next_event() const { return held_.empty() ? next_ : now_.after({}); }

  void schedule(const Value& reply, Tag tag) {
    const Time time = read_next(reply, tag.time);
    next_ = time == tag.time ? tag.after({}) : Tag{time, 0};
  }

  /// Ends a program that was started only for its ports. They are known, so how it ends no longer matters.
  void dismiss() noexcept {
    try {
      child_.stop(stop_request);
    } catch (const Error&) {
      return;
    }
  }

  void begin(std::string_view operation) {
    operation_ = operation;
    request_.assign(R"({"op":")").append(operation) += '"';
  }

  void add(std::string_view key, const Value& value) {
    request_.append(",\"").append(key).append("\":");
    append_json(request_, value);
  }

  void add_inputs(std::span<const Message> inputs) {
    request_ += R"(,"x":[)";
    for (const Message& input : inputs) {
      if (!fits_json(input.value)) {
        throw Error(fmt::format("the input on the port `{}` is not finite, so JSON cannot carry it",
                                ports_.inputs[input.port].name));
      }
      if (&input != inputs.data()) request_ += ',';
      request_ += input_prefixes_[input.port];
      append_json(request_, input.value);
      request_ += ']';
    }
    request_ += ']';
  }

  /// Sends the request and hands the reply to `read`. An Error from that gets the offending line added.
  template <class Read>
  Value ask(Read read) {
    request_ += "}\n";
    const std::string_view line = child_.ask(request_);
    Value reply;
    const Value* complaint = nullptr;
    try {
      reply = read_object(line);
      complaint = reply.find("error");
      if (complaint == nullptr || complaint->is_none()) {
        read(reply);
        return reply;
      }
    } catch (const Error& error) {
      throw Error(fmt::format("bad reply to `{}`: {}: {}", operation_, error.message(), shown(line)),
                  error.hint());
    }
    throw Error(complaint->kind() == Kind::string ? complaint->text() : to_json(*complaint));
  }

  /// A short line of printable characters is shown as it is, since escaping would bury JSON in backslashes.
  static std::string shown(std::string_view line) {
    const bool plain = line.starts_with('{') && line.size() <= 400 &&
                       std::ranges::all_of(line, [](char c) { return c >= ' ' && c <= '~'; });
    return plain ? std::string(line) : in_quotes(line);
  }

  Child child_;
  Ports ports_;
  OutputReader output_reader_;
  std::vector<std::string> input_prefixes_;
  bool two_phase_ = false;
  bool can_save_ = false;
  bool started_ = false;

  Tag now_;
  /// The program's own next event.
  Tag next_;
  /// Outputs from a reply to `input`, which leave at the next microstep.
  std::vector<Message> held_;

  std::string_view operation_;
  std::string request_;
};

}  // namespace

bool fits_json(const Value& value) {
  switch (value.kind()) {
    case Kind::real:
    case Kind::duration:
      return std::isfinite(value.number());
    case Kind::list:
      return std::ranges::all_of(value.items(), fits_json);
    case Kind::record:
      return std::ranges::all_of(value.fields(), fits_json, &Field::value);
    case Kind::variant:
      return fits_json(value.alternative().value);
    default:
      return true;
  }
}

std::unique_ptr<Simulator> start_program(const Program& program, const RunSetup& setup) {
  return std::make_unique<ProcessSimulator>(program, setup);
}

}  // namespace simweft::process
