// Both ends of the line to an isolated FMU. A request is one call of the Simulator interface. Unlike JSON,
// the binary encoding carries NaN, bytes and enumerations as they are, so isolation never changes a result.

#include "isolation.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <fstream>
#include <sstream>

#include "fmu_simulator.hpp"
#include "simweft/core/codec.hpp"
#include "simweft/core/encoding.hpp"
#include "simweft/simulators/fmu.hpp"

namespace simweft::fmu {
namespace {

enum class Call : std::uint8_t { load, create, start, output, transition, save, restore, finish, stop };

/// A line break in the encoding becomes \n, and a backslash is doubled.
std::string to_line(std::vector<Value> parts) {
  std::string bytes;
  encode(bytes, Value::list(std::move(parts)));
  std::string line;
  for (const char c : bytes) {
    if (c == '\n' || c == '\\') line += '\\';
    line += c == '\n' ? 'n' : c;
  }
  return line + '\n';
}

Value from_line(std::string_view line) {
  std::string bytes;
  for (std::size_t i = 0; i < line.size(); ++i) {
    bytes += line[i] != '\\' || i + 1 == line.size() ? line[i] : line[++i] == 'n' ? '\n' : '\\';
  }
  std::string_view rest = bytes;
  return decode(rest);
}

Value pack(Tag tag) { return Value::list({tag.time, tag.microstep}); }
Tag unpack_tag(const Value& packed) {
  return {packed.items()[0].duration(), packed.items()[1].unsigned_integer()};
}

Value pack(std::span<const Message> messages) {
  std::vector<Value> items;
  items.reserve(2 * messages.size());
  for (const auto& [port, value] : messages) items.insert(items.end(), {port, value});
  return Value::list(std::move(items));
}

void unpack_messages(const Value& packed, std::vector<Message>& messages) {
  const std::span<const Value> items = packed.items();
  for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
    messages.push_back({static_cast<std::uint32_t>(items[i].integer()), items[i + 1]});
  }
}

/// An Error that the host reported, as against the host's death.
struct HostError : Error {
  using Error::Error;
};

class IsolatedFmu final : public Simulator {
 public:
  IsolatedFmu(const Plan& plan, const Command& host, const RunSetup& setup, const Location& at)
      : plan_(plan), child_(std::in_place, host, setup.monitor, setup.name) {
    try {
      ask(Call::load, to_value(plan.choices));
    } catch (const HostError& error) {
      throw InputError({at, error.message(), error.hint()});
    }
    ask(Call::create, setup.name);
  }

  const Ports& ports() const override { return plan_.ports; }
  Tag start() override { return unpack_tag(ask(Call::start)); }
  void output(Tag tag, std::vector<Message>& outputs) override {
    unpack_messages(ask(Call::output, pack(tag)), outputs);
  }
  Tag transition(Tag tag, std::span<const Message> inputs) override {
    try {
      return unpack_tag(ask(Call::transition, pack(tag), pack(inputs)));
    } catch (const HostError&) {
      throw;
    } catch (const Error&) {
      if (!plan_.may_stop_early()) throw;
      // It was on its way to the next step, so the failure belongs there, and this step's results stay.
      death_ = current_failure();
      child_.reset();
      return {plan_.end_of_step(tag.time), 0};
    }
  }
  void finish() override {
    if (death_) return;
    ask(Call::finish);
    child_->stop(to_line({static_cast<int>(Call::stop)}));
  }
  std::optional<Value> save() override {
    return plan_.abilities().saves_state ? std::optional(ask(Call::save)) : std::nullopt;
  }
  Tag restore(const Value& state) override { return unpack_tag(ask(Call::restore, state)); }

 private:
  /// A reply is the result alone, or a message and a hint.
  Value ask(Call call, const Value& first = {}, const Value& second = {}) {
    if (death_) throw Error(*death_);
    const Value reply = from_line(child_->ask(to_line({static_cast<int>(call), first, second})));
    const std::span<const Value> parts = reply.items();
    if (parts.size() == 2) throw HostError(parts[0].text(), parts[1].text());
    return parts.front();
  }

  const Plan& plan_;
  std::optional<Child> child_;
  /// How the host died while it worked ahead.
  std::optional<Error> death_;
};

class Host {
 public:
  Value answer(Call call, const Value& first, const Value& second) {
    messages_.clear();
    switch (call) {
      case Call::load:
        load(from_value<Choices>(first));
        return {};
      case Call::create:
        simulator_ = make_simulator(*plan_, *binary_, monitor_, first.text());
        return {};
      case Call::start:
        return pack(simulator_->start());
      case Call::output:
        simulator_->output(unpack_tag(first), messages_);
        return pack(messages_);
      case Call::transition:
        unpack_messages(second, messages_);
        return pack(simulator_->transition(unpack_tag(first), messages_));
      case Call::save:
        return simulator_->save().value();
      case Call::restore:
        return pack(simulator_->restore(first));
      default:
        simulator_->finish();
        simulator_.reset();
        return {};
    }
  }

 private:
  void load(Choices choices) {
    std::ostringstream xml;
    xml << std::ifstream(choices.folder + "/" + description_file, std::ios::binary).rdbuf();
    plan_.emplace(Description(xml.view()), std::move(choices));
    binary_.emplace(plan_->binary_file(), plan_->description.version, plan_->interface());
  }

  Monitor monitor_{[](std::string_view, std::string_view line) { fmt::print(stderr, "{}\n", line); }};
  std::optional<Plan> plan_;
  std::optional<Binary> binary_;
  std::unique_ptr<Simulator> simulator_;
  std::vector<Message> messages_;
};

[[noreturn]] void serve() {
  std::ifstream requests("/dev/fd/3", std::ios::binary);
  std::ofstream replies("/dev/fd/4", std::ios::binary);
  // What the FMU prints should be seen before any crash.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  Host host;
  for (std::string line; std::getline(requests, line);) {
    const Value request = from_line(line);
    const std::span<const Value> parts = request.items();
    const auto call = static_cast<Call>(parts[0].integer());
    if (call == Call::stop) break;
    try {
      line = to_line({host.answer(call, parts[1], parts[2])});
    } catch (...) {
      const RunError error = current_run_error({}, {});
      line = to_line({error.cause(), error.hint()});
    }
    replies << line << std::flush;
  }
  // The instance is freed and the results are in. Some FMUs crash when their binary is unloaded.
  std::fflush(nullptr);
  std::_Exit(0);
}

}  // namespace

Command host_command(bool for_python) {
  Command command{.channel = Command::Channel::separate};
  if (for_python) {
    command.program = "/usr/bin/env";
    command.arguments = {"env", "python3", "-uc",
                         "import ctypes, sys; ctypes.CDLL(sys.argv[1]).simweft_host_fmu()", library_path()};
    return command;
  }
  constexpr const char* name = "simweft-fmu-host";
  const std::optional<std::string> program = bundled_program(name);
  if (!program)
    throw Error(fmt::format("an isolated FMU needs the program {}, which is not installed", name));
  command.program = *program;
  command.arguments = {name};
  return command;
}

std::unique_ptr<Simulator> make_isolated(const Plan& plan, const Command& host, const RunSetup& setup,
                                         const Location& at) {
  return std::make_unique<IsolatedFmu>(plan, host, setup, at);
}

}  // namespace simweft::fmu

void simweft_host_fmu() { simweft::fmu::serve(); }
