#include "simweft/results/measures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "measure.hpp"

namespace simweft {

using namespace results;

MeasurePlan::MeasurePlan(const Setting& table, Problems& problems) {
  const Section must_be_table(table, problems);
  if (table.form != Setting::Form::table) return;
  for (const Setting& entry : table.children) {
    specs_.push_back(std::make_shared<const MeasureSpec>(read_measure(entry, problems)));
  }
}

std::vector<std::string> MeasurePlan::names() const {
  std::vector<std::string> names;
  names.reserve(specs_.size());
  for (const auto& spec : specs_) names.push_back(spec->name);
  return names;
}

class Measures::Impl {
 public:
  Impl(const MeasurePlan& plan, const CouplingScheme& scheme, std::optional<Date> start, Time until,
       Problems& problems)
      : plan_(plan), names_(plan.names()), start_(start), measures_(names_.size()) {
    for (const Participant& participant : scheme.participants()) {
      readers_.emplace_back(participant.simulator->ports().outputs.size());
    }
    Binding binding{scheme, until, problems, std::vector(names_.size(), Stage::waiting)};
    for (std::size_t i = 0; i < names_.size(); ++i) bind(i, binding);
  }

  std::span<const std::size_t> readers(Endpoint output) const {
    return readers_[output.simulator][output.port];
  }

  bool idle() const {
    return std::ranges::none_of(measures_, [](const Measure& measure) { return measure.gauge.has_value(); });
  }

  std::size_t position(std::string_view name) const {
    const auto found = std::ranges::lower_bound(names_, name);
    if (found != names_.end() && *found == name) return found - names_.begin();
    throw Error("unknown measure " + in_quotes(name), suggest(name, names_, "measures"));
  }

  const std::string& unit(std::string_view name) const {
    return measures_[position(name.substr(0, name.find('[')))].unit();
  }

  void sent(Tag tag, Endpoint from, const Value& value) {
    for (const std::size_t reader : readers(from)) {
      Measure& measure = measures_[reader];
      try {
        measure.probe->feed(*measure.gauge, tag.time, value);
      } catch (const Error& error) {
        throw RunError("measures." + measure.spec->name, tag, error.message(), error.hint());
      }
    }
  }

  /// Sets `failure`, unless it is set already, if it leaves a measure out.
  std::vector<Measured> values(Time end, std::optional<RunError>& failure) const {
    std::vector<Readings> readings(measures_.size());
    std::vector<bool> is_read(measures_.size());
    std::size_t groups = 0;
    for (const std::size_t i : order_) {
      const Measure& measure = measures_[i];
      if (!std::ranges::all_of(measure.operands,
                               [&](std::size_t operand) -> bool { return is_read[operand]; }))
        continue;
      try {
        readings[i] = read(measure, readings, end);
        is_read[i] = true;
        groups += readings[i].values.size();
      } catch (const Error& error) {
        if (!failure)
          failure.emplace("measures." + measure.spec->name, Tag{end}, error.message(), error.hint());
      }
    }
    std::vector<Measured> values;
    values.reserve(groups);
    for (std::size_t i = 0; i < measures_.size(); ++i) list(measures_[i], readings[i], values);
    return values;
  }

  Value save() const {
    std::vector<Field> states;
    for (const Measure& measure : measures_) {
      if (!measure.gauge) continue;
      states.push_back({measure.spec->name, Value::record({{"unit", measure.probe->source_unit()},
                                                           {"series", measure.gauge->save()}})});
    }
    return Value::record(std::move(states));
  }

  void restore(const Value& state) {
    for (Measure& measure : measures_) {
      if (!measure.gauge) continue;
      const Value& saved = state.at(measure.spec->name);
      measure.probe->set_source_unit(saved.at("unit").text());
      measure.gauge->restore(saved.at("series"));
    }
  }

 private:
  enum class Stage : std::uint8_t { waiting, under_way, bound, broken };
  struct Binding {
    const CouplingScheme& scheme;
    Time until;
    Problems& problems;
    std::vector<Stage> stages;
  };

  /// Binds a measure after those that it is worked out from, and returns whether it can be worked out.
  bool bind(std::size_t index, Binding& binding) {
    Stage& stage = binding.stages[index];
    Measure& measure = measures_[index];
    const MeasureSpec& spec = *(measure.spec = plan_.specs_[index].get());
    if (stage == Stage::under_way) {
      binding.problems.add(spec.source.at,
                           fmt::format("the measure `{}` is worked out from itself", spec.name));
    }
    if (stage != Stage::waiting) return stage == Stage::bound;
    stage = Stage::under_way;
    const std::size_t before = binding.problems.size();
    bool usable = !spec.broken;
    if (usable) {
      binding.problems.attempt(spec.source.at, [&] {
        spec.reads_port() ? bind_port(index, binding) : void(usable = bind_derived(measure, binding));
      });
    }
    stage = usable && binding.problems.size() == before ? Stage::bound : Stage::broken;
    if (stage == Stage::bound) order_.push_back(index);
    return stage == Stage::bound;
  }

  void bind_port(std::size_t index, Binding& binding) {
    Measure& measure = measures_[index];
    const MeasureSpec& spec = *measure.spec;
    if (spec.per.needs_date() && !start_) {
      binding.problems.add(spec.per_at, "calendar periods need the date of time 0",
                           "give `start` in [run], or a duration such as per = \"30 d\"");
    }
    const Endpoint output = binding.scheme.output(spec.source.text);
    measure.grouping = {spec.by.given(), spec.per};
    measure.probe.emplace(spec, binding.scheme.output_port(output).type, binding.problems);
    measure.gauge.emplace(spec, measure.grouping, start_.value_or(Date{}), spec.from, spec.until);
    binding.problems.attempt(spec.per_at, [&] { measure.gauge->check_size(binding.until); });
    readers_[output.simulator][output.port].push_back(index);
  }

  bool is_measure(std::string_view name) const { return std::ranges::binary_search(names_, name); }

  /// Makes an expression whose variables are the measure's operands, in their order.
  void bind_expression(Measure& measure) const {
    const std::string& text = measure.spec->source.text;
    std::vector<std::string> names = MessageExpression(text, Type()).fields();
    // It reads as the constant there.
    if (is_measure("pi")) names.emplace_back("pi");
    // An unknown name is refused, with the nearest of all as the hint.
    if (!std::ranges::all_of(names, [&](const std::string& name) { return is_measure(name); }))
      names = names_;
    measure.expression.emplace(text, names);
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (measure.expression->uses(i)) measure.operands.push_back(position(names[i]));
    }
  }

  bool bind_derived(Measure& measure, Binding& binding) {
    const MeasureSpec& spec = *measure.spec;
    if (spec.statistic == Statistic::expression) {
      bind_expression(measure);
    } else if (is_measure(spec.source.text) && spec.source.text != spec.name) {
      measure.operands.push_back(position(spec.source.text));
    } else {
      throw Error(in_quotes(spec.source.text) + " is neither a port nor another measure",
                  "write a port as \"simulator.port\"; " + suggest(spec.source.text, names_, "measures"));
    }
    if (!std::ranges::all_of(measure.operands, [&](std::size_t operand) { return bind(operand, binding); })) {
      return false;
    }
    if (measure.expression) {
      measure.grouping = joint_grouping(measure.operands);
    } else {
      const Measure& source = measures_[measure.operands.front()];
      measure.grouping = grouping_after(spec, source.grouping);
      measure.probe.emplace(spec, Type{Kind::real, source.unit()}, binding.problems);
    }
    return true;
  }

  Grouping joint_grouping(std::span<const std::size_t> operands) const {
    Grouping joint;
    for (const std::size_t operand : operands) {
      const Grouping& grouping = measures_[operand].grouping;
      joint.by_component |= grouping.by_component;
      if (!grouping.per.given()) continue;
      if (joint.per.given() && joint.per != grouping.per) {
        throw Error(fmt::format("`{}` has other periods than the rest of the expression", names_[operand]));
      }
      joint.per = grouping.per;
    }
    return joint;
  }

  Readings read(const Measure& measure, std::span<const Readings> others, Time end) const {
    if (measure.expression) return evaluate(measure, measures_, others);
    if (!measure.gauge) {
      const std::size_t source = measure.operands.front();
      return summarise(measure, measures_[source], others[source], start_.value_or(Date{}));
    }
    Readings readings = measure.gauge->read(end);
    measure.probe->convert(readings);
    return readings;
  }

  void list(const Measure& measure, const Readings& readings, std::vector<Measured>& values) const {
    const Grouping& grouping = measure.grouping;
    const Periods periods(grouping.per, start_.value_or(Date{}));
    auto value = readings.values.begin();
    for (const std::string& component : readings.components) {
      for (std::int64_t i = 0; i < readings.period_count; ++i) {
        std::vector<std::string> group;
        if (grouping.by_component) group.push_back(component);
        if (grouping.per.given()) group.push_back(periods.label(readings.first_period + i));
        const std::string& name = measure.spec->name;
        values.push_back({group.empty() ? name : fmt::format("{}[{}]", name, fmt::join(group, ",")), *value++,
                          measure.unit()});
      }
    }
  }

  MeasurePlan plan_;
  std::vector<std::string> names_;
  std::optional<Date> start_;
  std::vector<Measure> measures_;
  /// The measures that can be worked out, each after its operands.
  std::vector<std::size_t> order_;
  /// For each simulator and output port, the measures that read it.
  std::vector<std::vector<std::vector<std::size_t>>> readers_;
};

Measures::Measures(const MeasurePlan& plan, const CouplingScheme& scheme, std::optional<Date> start,
                   Time until, Problems& problems)
    : impl_(std::make_unique<Impl>(plan, scheme, start, until, problems)) {}
Measures::~Measures() = default;

bool Measures::reads(Endpoint output) const { return !impl_->readers(output).empty(); }
bool Measures::idle() const { return impl_->idle(); }
const std::string& Measures::unit(std::string_view name) const { return impl_->unit(name); }
void Measures::sent(Tag tag, Endpoint from, const Value& value) { impl_->sent(tag, from, value); }

std::vector<Measured> Measures::values(Time end) const {
  std::optional<RunError> failure;
  std::vector<Measured> values = impl_->values(end, failure);
  if (failure) throw RunError(*failure);
  return values;
}

void Measures::conclude(RunResult& result) const {
  Outcome& outcome = result.outcome;
  result.measures = impl_->values(outcome.time, outcome.failure);
  if (outcome.failure) outcome.status = Status::failed;
}

Value Measures::save() const { return impl_->save(); }
void Measures::restore(const Value& state) { impl_->restore(state); }

}  // namespace simweft
