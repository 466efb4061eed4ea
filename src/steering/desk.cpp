#include "desk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "simweft/core/json.hpp"
#include "simweft/core/text.hpp"
#include "simweft/core/units.hpp"

namespace simweft::steering {
namespace {

struct Usage {
  const char* verb;
  const char* arguments;
  const char* does;
};

constexpr Usage usages[] = {
    {"status", "", "the time, and whom the run waits for"},
    {"measures", "", "the measures so far"},
    {"state", "SIMULATOR", "its whole state"},
    {"pause", "[TIME]", "pause now, or just before that time"},
    {"step", "[DURATION]", "run the next event's time, or for that long, and pause"},
    {"resume", "", "go on"},
    {"wait", "", "answer once the run has paused or ended"},
    {"break", "PORT [CONDITION]", "pause after a message on that output which meets the condition"},
    {"clear", "", "forget the breakpoints and the time to pause at"},
    {"send", "PORT VALUE", "send a number, a text or JSON to that input"},
    {"switch", "ENTITY [LEVEL] [PERIOD]", "switch an entity's resolution"},
    {"speed", "FACTOR|max", "pace the run against the wall clock, or not"},
    {"checkpoint", "[FILE]", "write a checkpoint"},
    {"stop", "", "end the run as Ctrl-C does"},
    {"help", "", "list the commands"},
};

/// Takes the first word off `text`. One with spaces stands in double quotes.
std::string take_word(std::string_view& text) {
  const bool quoted = text.starts_with('"');
  if (quoted) text.remove_prefix(1);
  const std::size_t end = std::min(text.find_first_of(quoted ? "\"" : " \t"), text.size());
  std::string word(text.substr(0, end));
  text = trimmed(text.substr(std::min(end + 1, text.size())));
  return word;
}

Value said(std::string text, std::vector<Field> more = {}) {
  more.insert(more.begin(), {"text", std::move(text)});
  return Value::record(std::move(more));
}

/// Throws an Error for an unknown command, or for one with too much or too little after it.
void check_usage(const std::string& verb, std::string_view rest) {
  const Usage* usage = std::ranges::find_if(usages, [&](const Usage& known) { return verb == known.verb; });
  if (usage == std::end(usages)) {
    std::vector<std::string> verbs;
    for (const Usage& known : usages) verbs.emplace_back(known.verb);
    throw Error("unknown command " + in_quotes(verb), suggest(verb, verbs, "commands"));
  }
  const std::string_view arguments = usage->arguments;
  if (arguments.empty() != rest.empty() && !arguments.starts_with('[')) {
    throw Error(std::string(trimmed(fmt::format("expected: {} {}", verb, arguments))));
  }
}

Value help_text() {
  std::string text;
  for (const auto& [verb, arguments, does] : usages) {
    text += fmt::format("{}{:<32}{}", text.empty() ? "" : "\n", fmt::format("{} {}", verb, arguments), does);
  }
  return said(text);
}

}  // namespace

Desk::Desk(Flight& flight, const Steering& steering)
    : flight_(flight),
      helm_(steering.helm != nullptr ? *steering.helm : own_helm_),
      checkpoint_(steering.checkpoint),
      paused_(steering.paused) {
  helm_.open([this] { return status(); });
}

Desk::~Desk() { close({.status = Status::failed, .time = flight_.done()}); }

void Desk::serve() {
  for (Helm::Request& request : helm_.take()) {
    try {
      std::string_view rest = request.command;
      const std::string verb = take_word(rest);
      check_usage(verb, rest);
      const Value reply = carry_out(verb, rest);
      reply.is_none() ? waiting_.push_back(std::move(request)) : answer(request, reply);
    } catch (const std::exception& error) {
      request.answer.set_value(said(error.what(), {{"error", error.what()}}));
    }
  }
  if (!paused_) return;
  paused_at_ = flight_.done();
  flight_.parts.monitor.working(flight_.parts.monitor.intern("a host"));
  for (Helm::Request& request : std::exchange(waiting_, {})) {
    answer(request, said(fmt::format("paused {}{}", position_text(flight_.done()), met_),
                         {{"state", "paused"}, {"time_ns", flight_.now().ns()}}));
  }
}

void Desk::close(const Outcome& outcome) {
  const std::string state(to_string(outcome.status));
  const Value last = said(fmt::format("{} at {}", state, to_string(outcome.time)),
                          {{"state", state}, {"time_ns", outcome.time.ns()}, {"digest", outcome.digest}});
  helm_.close(last);
  for (Helm::Request& request : std::exchange(waiting_, {})) answer(request, last);
}

void Desk::answer(Helm::Request& request, const Value& reply) {
  std::vector<Field> fields(reply.fields().begin(), reply.fields().end());
  fields.front().value = std::exchange(refusals_, {}) + fields.front().value.text();
  request.answer.set_value(Value::record(std::move(fields)));
}

void Desk::observe() {
  if (!std::exchange(observing_, true)) flight_.bus.observe(*this);
}

Value Desk::carry_out(std::string_view verb, std::string_view rest) {
  if (verb == "help") return help_text();
  if (verb == "wait") return {};
  if (verb == "measures") return measures();
  if (verb == "state") return state(rest);
  if (verb == "pause") return pause(rest);
  if (verb == "step") return step(rest);
  if (verb == "break") return add_breakpoint(rest);
  if (verb == "switch") return switch_entity(rest);
  if (verb == "checkpoint") return checkpoint(rest);
  if (verb == "send") {
    const std::string port = take_word(rest);
    if (rest.empty()) check_usage("send", rest);
    return send(port, std::string(rest));
  }
  if (verb == "stop") {
    stopped_ = true;
    paused_ = false;
    return {};
  }
  if (verb == "resume") resume();
  if (verb == "clear") {
    breakpoints_.clear();
    pause_after_ = never;
  }
  if (verb == "speed") {
    const std::optional<Amount> factor = rest == "max" ? std::nullopt : std::optional(parse_amount(rest));
    if (factor && (factor->number <= 0 || !factor->unit.empty()))
      throw Error("a speed is a number above zero, or max");
    set_speed(factor ? std::optional(factor->number) : std::nullopt);
  }
  if (paused_) paused_at_ = flight_.done();
  return status();
}

Value Desk::status() const {
  const std::string end = to_string(flight_.until);
  if (paused_) {
    const Time done = paused_at_;
    return said(fmt::format("paused {} of {}", position_text(done), end),
                {{"state", "paused"}, {"time_ns", done.ns() + 1}});
  }
  const auto [time, simulator] = flight_.parts.monitor.progress();
  return said(fmt::format("running at {} of {}{}{}", to_string(time), end,
                          simulator.empty() ? "" : ", waiting for ", simulator),
              {{"state", "running"}, {"time_ns", time.ns()}, {"waiting_for", simulator}});
}

Value Desk::measures() const {
  std::string text = "measures " + position_text(flight_.done());
  std::vector<Field> values;
  for (const auto& [name, value, unit] : flight_.parts.measures.values(std::max(flight_.done(), Time{}))) {
    text += value ? fmt::format("\n  {} {:.6g} {}", name, *value, unit) : fmt::format("\n  {} null", name);
    values.push_back({name, or_none(value)});
  }
  return said(text, {{"measures", Value::record(std::move(values))}});
}

Value Desk::state(std::string_view name) const {
  std::vector<std::string> names;
  for (const Participant& participant : flight_.parts.scheme.participants()) {
    if (!participant.hidden) names.push_back(participant.name);
    if (participant.name != name) continue;
    const std::optional<Value> saved = participant.simulator->save();
    if (!saved) throw Error(participant.name + " does not show its state");
    return said(abridged_json(*saved, 4000), {{"saved", *saved}});
  }
  throw Error("unknown simulator " + in_quotes(name), suggest(name, names, "simulators"));
}

Value Desk::pause(std::string_view time) {
  const Time at = time.empty() ? flight_.now() : parse_duration(time);
  if (at < flight_.now())
    throw Error(fmt::format("that is past: the run is {}", position_text(flight_.done())));
  if (at == flight_.now()) {
    paused_ = true;
    return {};
  }
  pause_after_ = at - 1ns;
  return said("will pause before " + to_string(at));
}

Value Desk::step(std::string_view span) {
  const Duration length = span.empty() ? Duration{} : parse_duration(span);
  if (!span.empty() && length <= Duration{}) throw Error("a step is longer than zero");
  const Time end =
      span.empty() ? flight_.bus.next() : flight_.done() + std::min(length, flight_.until - flight_.done());
  resume();
  pause_after_ = end;
  stepping_ = true;
  return {};
}

void Desk::resume() {
  if (!paused_.exchange(false)) return;
  flight_.parts.monitor.working(nullptr);
  met_.clear();
  stepping_ = false;
  if (clock_) clock_->anchor(flight_.now());
}

void Desk::set_speed(std::optional<double> speed) {
  clock_.reset();
  speed_ = speed.value_or(1);
  if (speed) clock_.emplace(*speed).anchor(flight_.now());
}

Value Desk::add_breakpoint(std::string_view words) {
  const CouplingScheme& scheme = flight_.parts.scheme;
  Breakpoint breakpoint{scheme.output(take_word(words))};
  breakpoint.text = scheme.output_path(breakpoint.port);
  if (!words.empty())
    breakpoint.condition.emplace(std::string(words), scheme.output_port(breakpoint.port).type);
  observe();
  breakpoints_.push_back(std::move(breakpoint));
  return said(fmt::format("will pause after {} sends{}{}", breakpoints_.back().text,
                          words.empty() ? "" : " with ", words));
}

void Desk::sent(Tag tag, Endpoint from, const Value& value) {
  if (from == verdicts_ && value.at("verdict").text() == "refused" && value.at("by").text() == "host") {
    const std::string line =
        fmt::format("the switch of {} at {} was refused: {}", in_quotes(value.at("entity").text()),
                    to_string(tag.time), value.at("reason").text());
    flight_.parts.monitor.log("host", line);
    refusals_ += line + "\n";
  }
  for (Breakpoint& breakpoint : breakpoints_) {
    if (breakpoint.port != from || !met_.empty()) continue;
    bool meets = !breakpoint.condition;
    // A condition that cannot be worked out must not fail the run.
    if (!meets) Problems().attempt({}, [&] { meets = (*breakpoint.condition)(value, tag.time) != 0; });
    if (meets) met_ = fmt::format(": {} sent {}", breakpoint.text, abridged_json(value, 400));
  }
}

Value Desk::send(const std::string& port, const std::string& value) {
  flight_.send(port, value);
  return said(fmt::format("sent to {} at {}", port, to_string(flight_.now())),
              {{"time_ns", flight_.now().ns()}});
}

Value Desk::switch_entity(std::string_view words) {
  if (!Problems().attempt({}, [&] { flight_.parts.scheme.input("entities.host"); })) {
    throw Error("the scenario has no [entities] to switch");
  }
  std::vector<Field> request{{"entity", take_word(words)}};
  if (words.empty()) check_usage("switch", words);
  if (!is_digit(words.front())) request.push_back({"level", take_word(words)});
  if (!words.empty()) request.push_back({"period", to_string(parse_duration(words))});
  verdicts_ = flight_.parts.scheme.output("entities.switches");
  observe();
  return send("entities.host", to_json(Value::record(std::move(request))));
}

Value Desk::checkpoint(std::string_view path) {
  const std::string file = path.empty() ? checkpoint_ : std::string(path);
  if (file.empty()) throw Error("expected: checkpoint FILE", "the run was started without --checkpoint");
  flight_.save(file);
  return said(fmt::format("wrote {} {}", file, position_text(flight_.done())),
              {{"time_ns", flight_.now().ns()}});
}

Time Desk::limit() const {
  return breakpoints_.empty() ? pause_after_ : std::min(pause_after_, flight_.bus.next());
}

void Desk::leg_ended() {
  const bool reached = flight_.done() >= pause_after_;
  if (reached) pause_after_ = never;
  if (!reached && met_.empty()) return;
  paused_at_ = flight_.done();
  paused_ = true;
}

}  // namespace simweft::steering
