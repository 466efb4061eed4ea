#include <fmt/format.h>

#include "plan.hpp"
#include "simweft/core/units.hpp"

namespace simweft {
namespace {

/// `integrate` or `average`: a period, or true for the receiver's step.
std::optional<Duration> read_reduction(Section& section, std::string_view key,
                                       const SimulatorPlan* receiver) {
  const Setting* given = section.get(key);
  if (given == nullptr || given->single.kind() != Kind::boolean) return section.period(key);
  if (!given->single.boolean() || receiver == nullptr) return std::nullopt;
  if (receiver->step > Duration{}) return receiver->step;
  section.problems().add(
      given->at, fmt::format("`{} = true` uses the receiver's `step`, but {} has none", key, receiver->name),
      fmt::format("give it a step, or give the period here: {} = \"1 h\"", key));
  return std::nullopt;
}

LinkOptions read_link_options(Section& section, const SimulatorPlan* receiver) {
  Problems& problems = section.problems();
  LinkOptions options{.delay = section.duration("delay").value_or(Duration{}),
                      .expression = section.text("expression").value_or(""),
                      .unit = section.text("unit")};
  if (options.unit && section.get("expression") == nullptr) {
    problems.add(section.at("unit"), "`unit` is the unit of an `expression`, but the link has none",
                 "a link converts between the units of its ports by itself");
  } else if (options.unit && !options.unit->empty()) {
    problems.attempt(section.at("unit"), [&] { check_unit(*options.unit); });
  }
  const auto integrate = read_reduction(section, "integrate", receiver);
  const auto average = read_reduction(section, "average", receiver);
  if (integrate && average)
    problems.add(section.at("average"), "a link cannot both `integrate` and `average`");
  if (integrate || average) {
    options.reduce = integrate ? LinkOptions::Reduce::integrate : LinkOptions::Reduce::average;
    options.period = integrate ? *integrate : *average;
  }
  return options;
}

}  // namespace

std::optional<LinkPlan> read_link(const Setting& table, const std::vector<SimulatorPlan>& simulators,
                                  Problems& problems) {
  Section section(table, problems);
  const auto from = section.text("from", Section::Need::required);
  const auto to = section.text("to", Section::Need::required);
  const std::size_t before = problems.size();
  std::optional options = read_link_options(section, owner_of(to.value_or(""), simulators));
  section.finish();
  if (!from || !to) return std::nullopt;
  if (problems.size() != before) options.reset();
  return LinkPlan{{*from, section.at("from")}, {*to, section.at("to")}, std::move(options)};
}

}  // namespace simweft
