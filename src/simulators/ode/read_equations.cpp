#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "comparisons.hpp"
#include "equations.hpp"
#include "simweft/core/text.hpp"
#include "simweft/core/units.hpp"

namespace simweft::ode {
namespace {

constexpr std::size_t max_names = 2000;
using Need = Section::Need;

bool is_variable_name(std::string_view name) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; };
  return !name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, fits);
}

/// An entry may be a table, or the value of its main key alone.
Setting as_table(const Setting& entry, const std::string& main_key) {
  if (entry.form != Setting::Form::single) return entry;
  Setting table{.form = Setting::Form::table, .children = {entry}, .key = entry.key, .at = entry.at};
  table.children.front().key = main_key;
  return table;
}

class Reader {
 public:
  Reader(Section& section, const Setting* params)
      : section_(section), problems_(section.problems()), given_(params) {}

  std::optional<Equations> read() && {
    const std::size_t before = problems_.size();
    read_timing();
    if (!declare_names()) return std::nullopt;
    read_params();
    read_states();
    read_inputs();
    read_formulas();
    read_events();
    if (problems_.size() == before) find_guards();
    if (problems_.size() != before) return std::nullopt;
    return std::move(result_);
  }

 private:
  enum class Role : std::uint8_t { time, state, mode, parameter, input, formula };

  void read_timing() {
    const Setting* sample = section_.get("sample");
    if (sample == nullptr) sample = section_.get("step");
    if (sample == nullptr) {
      problems_.add(section_.at(), "the key `sample` is missing",
                    "it is the time between outputs, such as \"1 s\"");
    } else if (const auto period = read_setting(*sample, type_of<Duration>(), problems_)) {
      result_.sample = period->duration();
      if (result_.sample <= Duration{} && sample->key == "sample")
        problems_.add(sample->at, "`sample` must be above zero");
    }
    if (const auto unit = section_.text("time_unit")) {
      problems_.attempt(section_.at("time_unit"),
                        [&] { result_.seconds_per_unit = unit_conversion(*unit, "s")(1); });
    }
    if (const auto options = section_.read("solver", type_of<continuous::Options>())) {
      assign(result_.setup.options, *options);
      problems_.attempt(section_.at("solver"), [&] { result_.setup.options.validate(); });
    }
  }

  bool declare_names() {
    declare({.key = "t"}, Role::time);
    states_ = section_.entries("states");
    if (states_.empty())
      problems_.add(section_.at("states"), "`states` names no state",
                    "such as states.h = { start = 1, rate = \"-h\" }");
    for (const Setting& state : states_) {
      if (state.find("rate") != nullptr) declare(state, Role::state);
    }
    for (const Setting& state : states_) {
      if (state.find("rate") == nullptr) declare(state, Role::mode);
    }
    for (const Setting& entry : params_ = section_.entries("params")) declare(entry, Role::parameter);
    for (const Setting& entry : inputs_ = section_.entries("inputs")) declare(entry, Role::input);
    for (const Setting& entry : outputs_ = section_.entries("outputs")) declare(entry, Role::formula);
    events_ = section_.entries("events");
    result_.start.resize(roles_.size());
    if (roles_.size() + events_.size() <= max_names) return true;
    problems_.add(section_.at(), fmt::format("equations in a scenario have at most {} names", max_names),
                  "write larger systems in C++");
    return false;
  }

  void declare(const Setting& entry, Role role) {
    if (!is_variable_name(entry.key)) {
      problems_.add(entry.key_at, fmt::format("{} cannot be used in an expression", in_quotes(entry.key)),
                    "a name has letters, digits and underscores, and starts with no digit");
    }
    if (!positions_.emplace(entry.key, roles_.size()).second) {
      problems_.add(
          entry.key_at, fmt::format("the name `{}` is taken", entry.key),
          entry.key == "t" ? "`t` is the time" : "states, params, inputs and outputs share their names");
    }
    result_.names.push_back(entry.key);
    roles_.push_back(role);
  }

  /// After a problem, one that stands in for it.
  Expression expression(const Setting* setting, const std::string& otherwise = "0") {
    std::optional<Expression> read;
    if (setting == nullptr) return {otherwise, result_.names};
    problems_.attempt(setting->at, [&] {
      const Value& value = setting->single;
      if (value.kind() != Kind::string && !value.is_number()) throw Error("expected an expression in quotes");
      read.emplace(value.is_number() ? fmt::format("{}", value.number()) : value.text(), result_.names);
    });
    return read ? std::move(*read) : Expression("0", result_.names);
  }

  std::string unit_of(Section& entry) {
    const std::string unit = entry.text("unit").value_or("");
    return unit.empty() || problems_.attempt(entry.at("unit"), [&] { check_unit(unit); }) ? unit : "";
  }

  /// A number, an amount in another unit, or an expression over the parameters.
  double constant(const Setting& setting, const std::string& unit, bool may_use_parameters) {
    if (setting.single.kind() == Kind::boolean) return setting.single.number();
    const bool is_text = setting.single.kind() == Kind::string;
    const bool is_amount = is_text && Problems().attempt({}, [&] { parse_amount(setting.single.text()); });
    if (is_amount && unit.empty() && !parse_amount(setting.single.text()).unit.empty()) {
      problems_.add(
          setting.at, fmt::format("{} has a unit, but none is declared", in_quotes(setting.single.text())),
          may_use_parameters ? "add the `unit` in which the equations use it"
                             : "write { value = …, unit = … }, with the unit in which the equations use it");
      return 0;
    }
    if (!is_text || is_amount)
      return read_setting(setting, {Kind::real, unit}, problems_).value_or(0).number();
    Expression value = expression(&setting);
    for (std::size_t variable = 0; variable < roles_.size(); ++variable) {
      if (!value.uses(variable) || (may_use_parameters && roles_[variable] == Role::parameter)) continue;
      problems_.add(setting.at, fmt::format("`{}` cannot be used here", result_.names[variable]),
                    "a start may use params alone, and a parameter no names");
    }
    const double number = value(result_.start);
    if (!std::isfinite(number)) problems_.add(setting.at, fmt::format("this gives {}", number));
    return number;
  }

  void read_params() {
    std::optional<Section> given;
    if (given_ != nullptr) given.emplace(*given_, problems_);
    for (const Setting& parameter : params_) {
      const Setting table = as_table(parameter, "value");
      Section entry(table, problems_);
      const std::string unit = unit_of(entry);
      const Setting* value = entry.get("value", Need::required);
      if (const Setting* other = given ? given->get(parameter.key) : nullptr) value = other;
      if (value != nullptr) result_.start[positions_[parameter.key]] = constant(*value, unit, false);
      entry.finish();
    }
    if (given) given->finish();
  }

  /// Reads `unit` and `start`.
  Port read_variable(const Setting& table, Section& entry, Need need) {
    const std::string unit = unit_of(entry);
    if (const Setting* start = entry.get("start", need)) {
      result_.start[positions_[table.key]] = constant(*start, unit, true);
    }
    return {table.key, {Kind::real, unit}};
  }

  void read_states() {
    for (const Setting& state : states_) {
      Section entry(state, problems_);
      result_.ports.outputs.push_back(read_variable(state, entry, Need::required));
      result_.shown.push_back(positions_[state.key]);
      if (const Setting* rate = entry.get("rate")) result_.rates.push_back(expression(rate));
      entry.finish();
    }
  }

  std::vector<Equations::Assignment> read_set(Section& entry) {
    std::vector<std::string> states;
    for (const Setting& state : states_) states.push_back(state.key);
    std::vector<Equations::Assignment> set;
    for (const Setting& target : entry.entries("set")) {
      if (std::ranges::count(states, target.key) == 0) {
        problems_.add(target.key_at, fmt::format("`{}` is not a state", target.key),
                      suggest(target.key, states, "states"));
      } else {
        set.push_back({positions_[target.key], expression(&target)});
      }
    }
    return set;
  }

  void read_inputs() {
    for (const Setting& input : inputs_) {
      const Setting table = as_table(input, "start");
      Section entry(table, problems_);
      result_.ports.inputs.push_back(read_variable(table, entry, Need::optional));
      result_.inputs.push_back({positions_[input.key], read_set(entry)});
      entry.finish();
    }
    result_.setup.interruptible = !inputs_.empty();
  }

  void read_formulas() {
    std::vector<Equations::Assignment> left;
    for (const Setting& output : outputs_) {
      const Setting table = as_table(output, "value");
      Section entry(table, problems_);
      result_.ports.outputs.push_back({output.key, {Kind::real, unit_of(entry)}});
      result_.shown.push_back(positions_[output.key]);
      left.push_back({positions_[output.key], expression(entry.get("value", Need::required))});
      entry.finish();
    }
    std::vector<std::size_t> waits(left.size());
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < left.size(); ++i) {
      for (const auto& other : left) waits[i] += left[i].value.uses(other.variable) ? 1 : 0;
      if (waits[i] == 0) order.push_back(i);
    }
    for (std::size_t done = 0; done < order.size(); ++done) {
      for (std::size_t i = 0; i < left.size(); ++i) {
        if (left[i].value.uses(left[order[done]].variable) && --waits[i] == 0) order.push_back(i);
      }
    }
    for (const std::size_t i : order) result_.formulas.push_back(std::move(left[i]));
    for (std::size_t i = 0; i < left.size(); ++i) {
      if (waits[i] == 0) continue;
      problems_.add(outputs_[i].at, fmt::format("`{}` depends on outputs that form a loop", outputs_[i].key),
                    "solve the loop by hand, or make one of them a state");
    }
  }

  void read_events() {
    for (const Setting& event : events_) {
      Section entry(event, problems_);
      if (positions_.contains(event.key))
        problems_.add(event.key_at, fmt::format("the name `{}` is taken", event.key));
      result_.events.push_back({expression(entry.get("when", Need::required)), read_set(entry),
                                expression(entry.get("send"), "1")});
      result_.ports.outputs.push_back({event.key, {Kind::real, unit_of(entry)}});
      entry.finish();
    }
  }

  /// The positions of the formulas that `users` need, at first hand or through others.
  std::vector<std::size_t> needed_by(std::vector<const Expression*> users) const {
    std::vector<std::size_t> needed;
    for (std::size_t i = result_.formulas.size(); i-- > 0;) {
      const auto uses_it = [&](const Expression* user) { return user->uses(result_.formulas[i].variable); };
      if (std::ranges::none_of(users, uses_it)) continue;
      users.push_back(&result_.formulas[i].value);
      needed.push_back(i);
    }
    std::ranges::reverse(needed);
    return needed;
  }

  bool varies(const Expression& value) const {
    return std::ranges::any_of(varying_, [&](std::size_t variable) { return value.uses(variable); });
  }

  void add_guard(Expression guard) {
    if (varies(guard) && std::ranges::count(result_.guards, guard.text(), &Expression::text) == 0)
      result_.guards.push_back(std::move(guard));
  }

  /// Returns whether one of the comparisons is an equality, which no guard can follow.
  bool add_guards(const Expression& value) {
    bool has_equality = false;
    for (const Comparison& comparison : comparisons_in(value.text())) {
      Expression guard(comparison.guard, result_.names);
      if (!varies(guard)) continue;
      has_equality = has_equality || comparison.is_equality;
      if (!comparison.is_equality) add_guard(std::move(guard));
    }
    for (const std::string& jump : jumps_in(value.text())) add_guard({jump, result_.names});
    return has_equality;
  }

  void find_guards() {
    Equations& result = result_;
    for (std::size_t variable = 0; variable <= result.rates.size(); ++variable) varying_.push_back(variable);
    for (const auto& formula : result.formulas) {
      if (varies(formula.value)) varying_.push_back(formula.variable);
    }

    std::vector<const Expression*> users;
    users.reserve(result.rates.size());
    for (const Expression& rate : result.rates) users.push_back(&rate);
    result.for_rates = needed_by(users);
    for (const std::size_t i : result.for_rates) users.push_back(&result.formulas[i].value);
    for (const Expression* user : users) {
      add_guards(*user);
      // Free steps could pass over a pulse in time without a trace.
      Duration& max_step = result.setup.options.max_step;
      if (user->uses(Equations::time)) max_step = std::min(max_step, result.sample);
    }
    result.kinks = static_cast<std::uint32_t>(result.guards.size());

    for (std::size_t event = 0; event < events_.size(); ++event) {
      users = {&result.events[event].when};
      for (const std::size_t i : needed_by(users)) users.push_back(&result.formulas[i].value);
      bool compares = false;
      bool has_equality = false;
      for (const Expression* user : users) {
        compares = compares || !comparisons_in(user->text()).empty();
        has_equality = add_guards(*user) || has_equality;
      }
      if (has_equality || (!compares && varies(*users.front()))) {
        problems_.add(events_[event].find("when")->at,
                      "a continuous value is hardly ever exactly equal to another",
                      "compare it with <=, <, >= or >");
      }
    }
    users.clear();
    for (const Expression& guard : result.guards) users.push_back(&guard);
    result.for_guards = needed_by(users);
    result.setup.guards = result.guards.size();
  }

  Section& section_;
  Problems& problems_;
  const Setting* given_;
  std::span<const Setting> states_;
  std::span<const Setting> params_;
  std::span<const Setting> inputs_;
  std::span<const Setting> outputs_;
  std::span<const Setting> events_;
  std::map<std::string, std::size_t> positions_;
  std::vector<Role> roles_;
  /// The variables that change between events.
  std::vector<std::size_t> varying_;
  Equations result_;
};

}  // namespace

std::optional<Equations> read_equations(Section& section, const Setting* params) {
  return Reader(section, params).read();
}

}  // namespace simweft::ode
