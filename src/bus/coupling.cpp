#include "simweft/bus/coupling.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reducer.hpp"
#include "simweft/core/convert.hpp"
#include "simweft/core/text.hpp"
#include "simweft/core/units.hpp"
#include "transform.hpp"

namespace simweft {
namespace {

bool is_finite_span(Duration span) { return span >= Duration{} && !span.is_never(); }

std::string port_with_type(const std::string& path, const Type& type) {
  return fmt::format("{} ({})", path, type.is_number() && !type.unit.empty() ? type.unit : to_string(type));
}

/// Whether a plain link would do. A port without a unit fits any unit, but is no use as a suggestion.
bool fits_plainly(const Type& from, const Type& to) {
  if (!to.unit.empty() && from.unit.empty()) return false;
  return Problems().attempt({}, [&] { conversion(from, to); });
}

std::string link_hint(const Participant& sender, const Type& from, const Type& to) {
  constexpr std::size_t shown = 20;
  std::vector<std::string> fitting;
  for (const Port& port : sender.simulator->ports().outputs) {
    if (fitting.size() < shown && fits_plainly(port.type, to)) fitting.push_back(port.name);
  }
  if (!fitting.empty()) {
    return fmt::format("{}'s ports {}: {}", sender.name,
                       to.unit.empty() ? "that fit" : "in a unit that converts to " + to.unit,
                       fmt::join(fitting, ", "));
  }
  if (!from.unit.empty() && !to.unit.empty() &&
      fits_plainly({Kind::real, unit_times_seconds(from.unit)}, to)) {
    return fmt::format("`integrate` on the link turns {} into {}", from.unit, to.unit);
  }
  return {};
}

}  // namespace

std::uint32_t CouplingScheme::add(std::string name, std::unique_ptr<Simulator> simulator, Duration step,
                                  unsigned rank, bool hidden) {
  if (name.empty() || name.find('.') != std::string::npos) {
    throw Error(fmt::format("{} cannot name a simulator", in_quotes(name)), "use a name without a dot");
  }
  if (!is_finite_span(step)) throw Error(fmt::format("{} cannot have a step of {}", name, to_string(step)));
  const auto position = static_cast<std::uint32_t>(participants_.size());
  if (!positions_.emplace(name, position).second) {
    throw Error(fmt::format("there are two simulators called `{}`", name));
  }
  participants_.push_back({std::move(name), std::move(simulator), step, hidden, rank});
  return position;
}

Endpoint CouplingScheme::output(std::string_view path) const { return find(path, true); }
Endpoint CouplingScheme::input(std::string_view path) const { return find(path, false); }

const Port& CouplingScheme::output_port(Endpoint at) const {
  return participants_.at(at.simulator).simulator->ports().outputs.at(at.port);
}

const Port& CouplingScheme::input_port(Endpoint at) const {
  return participants_.at(at.simulator).simulator->ports().inputs.at(at.port);
}

std::string CouplingScheme::output_path(Endpoint at) const {
  return participants_.at(at.simulator).name + "." + output_port(at).name;
}

std::string CouplingScheme::input_path(Endpoint at) const {
  return participants_.at(at.simulator).name + "." + input_port(at).name;
}

Endpoint CouplingScheme::find(std::string_view path, bool output) const {
  const std::size_t dot = path.find('.');
  if (dot == std::string_view::npos) {
    throw Error(fmt::format("{} does not name a port", in_quotes(path)), "write it as \"simulator.port\"");
  }
  const std::string_view name = path.substr(0, dot);
  const std::string_view port = path.substr(dot + 1);
  const auto found = positions_.find(name);
  if (found == positions_.end()) {
    std::vector<std::string> names;
    for (const auto& [known, position] : positions_) {
      if (!participants_[position].hidden) names.push_back(known);
    }
    throw Error(fmt::format("there is no simulator `{}`", name), suggest(name, names, "simulators"));
  }

  const Ports& ports = participants_[found->second].simulator->ports();
  const std::vector<Port>& wanted = output ? ports.outputs : ports.inputs;
  auto at = std::ranges::find(wanted, port, &Port::name);
  // A table's port `max_temp` is also known by its header, "Max Temp".
  if (at == wanted.end()) at = std::ranges::find(wanted, plain_name(port), &Port::name);
  if (at != wanted.end()) return {found->second, static_cast<std::uint32_t>(at - wanted.begin())};

  const std::string_view side = output ? "output" : "input";
  std::vector<std::string> names(wanted.size());
  std::ranges::transform(wanted, names.begin(), &Port::name);
  std::string hint = suggest(port, names, fmt::format("{} ports", side));
  if (std::ranges::count(output ? ports.inputs : ports.outputs, port, &Port::name) > 0) {
    hint = fmt::format("`{}` is an {}; {}", port, output ? "input" : "output", hint);
  }
  throw Error(fmt::format("{} has no {} port `{}`", name, side, port), hint);
}

void CouplingScheme::link(Endpoint from, Endpoint to, const LinkOptions& options) {
  try {
    if (!is_finite_span(options.delay)) throw Error("the delay cannot be " + to_string(options.delay));
    if (options.reduce != LinkOptions::Reduce::none) return link_reduced(from, to, options);
    links_.push_back(
        {from, to, options.delay, bus::make_transform(output_port(from).type, input_port(to).type, options)});
  } catch (const Error& reason) {
    refuse(from, to, options, reason);
  }
}

void CouplingScheme::link_reduced(Endpoint from, Endpoint to, const LinkOptions& options) {
  if (!is_finite_span(options.period) || options.period == Duration{}) {
    throw Error("the period cannot be " + to_string(options.period));
  }
  const Type& sent = output_port(from).type;
  const Type& taken = input_port(to).type;
  std::string unit = bus::link_unit(sent, options);
  if (unit.empty() && sent.is_any() && !taken.unit.empty()) {
    // The numbers bring their own units, which have to be converted before they are added up.
    unit = options.reduce == LinkOptions::Reduce::average ? taken.unit : fmt::format("({})/s", taken.unit);
  }
  auto reducer = bus::make_reducer(options.reduce, options.period, unit);

  // A switch counts as 0 or 1, so that its average is the share of the time that it was on.
  LinkOptions inward = options;
  if (sent.kind == Kind::boolean && inward.expression.empty()) inward.expression = "x";
  bus::Transform before = bus::make_transform(sent, reducer->ports().inputs.front().type, inward);
  bus::Transform after = bus::make_transform(reducer->ports().outputs.front().type, taken, {});

  const Endpoint hidden{static_cast<std::uint32_t>(participants_.size()), 0};
  const std::string path = fmt::format("{} -> {}", output_path(from), input_path(to));
  std::string name = path;
  for (int count = 2; !positions_.emplace(name, hidden.simulator).second; ++count) {
    name = fmt::format("{} ({})", path, count);
  }
  participants_.push_back(
      {std::move(name), std::move(reducer), {}, true, participants_[from.simulator].rank});
  links_.push_back({from, hidden, {}, std::move(before)});
  links_.push_back({hidden, to, options.delay, std::move(after)});
}

void CouplingScheme::refuse(Endpoint from, Endpoint to, const LinkOptions& options,
                            const Error& reason) const {
  const Type& sent = output_port(from).type;
  const Type& taken = input_port(to).type;
  std::string hint = reason.hint();
  if (hint.empty() && !options.expression.empty()) {
    if (!options.unit && !taken.unit.empty()) {
      hint = "an expression's result is in the sender's unit, unless the link gives its `unit`";
    }
  } else if (hint.empty() && options.reduce == LinkOptions::Reduce::none && !fits_plainly(sent, taken)) {
    hint = link_hint(participants_[from.simulator], sent, taken);
  }
  throw Error(fmt::format("cannot link {}{} to {}: {}",
                          options.reduce == LinkOptions::Reduce::integrate ? "the integral of " : "",
                          port_with_type(output_path(from), sent), port_with_type(input_path(to), taken),
                          reason.message()),
              hint);
}

}  // namespace simweft
