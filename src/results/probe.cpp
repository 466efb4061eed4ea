#include "probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "simweft/core/json.hpp"
#include "simweft/core/pattern.hpp"

namespace simweft::results {
namespace {

bool is_text(Kind kind) { return kind == Kind::string || kind == Kind::enumeration; }

bool is_allowed(const Value& allowed, const Value& value) {
  if (is_text(value.kind())) return allowed.kind() == Kind::string && matches(allowed.text(), value.text());
  if (!value.is_number() || !allowed.is_number()) return false;
  // Doubles cannot tell large ids apart.
  if (allowed.kind() == Kind::integer && value.kind() == Kind::integer) return allowed == value;
  if (allowed.kind() == Kind::integer && value.kind() == Kind::unsigned_integer) {
    return std::cmp_equal(allowed.integer(), value.unsigned_integer());
  }
  return allowed.number() == value.number();
}

void check_allowed(const Value& allowed, const Type& type) {
  if (type.is_any()) return;
  if (allowed.is_number() ? !type.is_number() : !is_text(type.kind)) {
    throw Error(
        fmt::format("`match`: {} can never equal a value of the type {}", to_json(allowed), to_string(type)),
        type.kind == Kind::record ? "name the field, as in match = { side = \"red\" }" : "");
  }
  const auto fits = [&](const Member& choice) { return matches(allowed.text(), choice.name); };
  if (type.kind == Kind::enumeration && std::ranges::none_of(type.members, fits)) {
    throw Error("`match`: unknown choice " + in_quotes(allowed.text()),
                suggest(allowed.text(), type.member_names(), "choices"));
  }
}

/// The unit in which an integral is given unless another is asked for: "m3" for "m3/s", "mm" for "mm/d".
std::string amount_unit(const std::string& rate) {
  for (const std::string_view per : {"/s", "/min", "/h", "/d"}) {
    if (rate.ends_with(per)) return rate.substr(0, rate.size() - per.size());
  }
  return rate.find_first_of("/. ") == std::string::npos ? rate + ".s" : unit_times_seconds(rate);
}

/// Whether `value` is the plain name of a field, which has a unit, and no formula.
bool names_field(const std::string& text, const Type& type) {
  if (type.kind != Kind::record) return false;
  const std::size_t dot = text.find('.');
  const Member* member = type.find(text.substr(0, dot));
  return member != nullptr && (dot == std::string::npos || names_field(text.substr(dot + 1), member->type));
}

/// Whether a formula gives only 0 or 1: it compares outside any brackets, and does not choose with `?`.
bool is_condition(std::string_view formula) {
  int depth = 0;
  bool compares = false;
  for (const char c : formula) {
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (depth == 0 && c == '?') return false;
    compares = compares || (depth == 0 && std::string_view("<>=&|").find(c) != std::string_view::npos);
  }
  return compares;
}

/// No change, if the units are of different dimensions.
UnitConversion conversion_if_any(std::string_view from, std::string_view to) {
  try {
    return unit_conversion(from, to);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

FieldPath::FieldPath(const std::string& path, const Type& type) : type_(type) {
  for (const auto part : std::views::split(path, '.')) {
    const std::string& name = names_.emplace_back(part.begin(), part.end());
    if (type_.is_any()) continue;
    if (type_.kind != Kind::record) {
      throw Error(fmt::format("a value of the type {} has no field `{}`", to_string(type_), name),
                  type_.kind == Kind::list ? "to measure a list's items, add each = true" : "");
    }
    const Member* member = type_.find(name);
    if (member == nullptr) {
      throw Error(fmt::format("the messages have no field `{}`", name),
                  suggest(name, type_.member_names(), "fields"));
    }
    type_ = Type(member->type);
  }
}

const Value* FieldPath::find(const Value& message) const {
  const Value* value = &message;
  for (const std::string& name : names_) {
    value = value->kind() == Kind::record ? value->find(name) : nullptr;
    if (value == nullptr) return nullptr;
  }
  return value->is_none() ? nullptr : value;
}

Probe::Probe(const MeasureSpec& spec, const Type& type, Problems& problems) : spec_(&spec) {
  if (spec.each && type.kind != Kind::list && !type.is_any()) {
    problems.add(spec.source.at,
                 fmt::format("`each` needs a list, but {} is {}", spec.source.text, to_string(type)));
    return;
  }
  const Type& item = spec.each && !type.is_any() ? type.members.front().type : type;
  bind_filters(item, problems);
  if (!problems.attempt(spec.value.given() ? spec.value.at : spec.source.at, [&] { bind_value(item); }))
    return;
  const Type& read = field_.type();
  problems.attempt(spec.unit.at, [&] { set_source_unit(read.kind == Kind::duration ? "s" : read.unit); });
}

void Probe::bind_filters(const Type& type, Problems& problems) {
  for (const FieldMatch& match : spec_->match) {
    problems.attempt(match.field.at, [&] {
      const Filter& filter = filters_.emplace_back(Filter{{match.field.text, type}, &match.allowed});
      for (const Value& allowed : match.allowed) check_allowed(allowed, filter.field.type());
    });
  }
  if (const Written& by = spec_->by; by.given()) {
    const bool itself = by.text == "x" && (is_text(type.kind) || type.is_number());
    problems.attempt(by.at, [&] { by_ = FieldPath(itself ? "" : by.text, type); });
  }
  if (const Written& where = spec_->where; where.given()) {
    problems.attempt(where.at, [&] { where_.emplace(where.text, type); });
  }
}

void Probe::bind_value(const Type& type) {
  const Written& value = spec_->value;
  if (notes_arrivals(spec_->statistic) || (times_spells(spec_->statistic) && spec_->where.given())) return;
  const bool itself = !value.given() || (value.text == "x" && type.is_number());
  if (!itself && !names_field(value.text, type)) {
    formula_.emplace(value.text, type);
    return;
  }
  field_ = FieldPath(itself ? "" : value.text, type);
  const Type& read = field_.type();
  if (read.is_number() || read.is_any()) return;
  throw Error(fmt::format("`{}` needs a number, but {} is {}",
                          names_of<Statistic>()[static_cast<int>(spec_->statistic)],
                          itself ? spec_->source.text : value.text, to_string(read)),
              read.kind == Kind::record ? "name one of its fields with `value`"
              : read.kind == Kind::list ? "to measure a list's items, add each = true"
                                        : "`count` with `match` or `by` counts such messages");
}

void Probe::set_source_unit(const std::string& unit) {
  source_unit_ = unit;
  const Statistic statistic = spec_->statistic;
  const std::string& wanted = spec_->unit.text;
  const bool counts = statistic == Statistic::count || statistic == Statistic::spells;
  if (!counts && (notes_arrivals(statistic) || times_spells(statistic))) {
    result_unit_ = wanted.empty() ? "s" : wanted;
    if (result_unit_ != "s") each_result_ = unit_conversion("s", result_unit_);
  } else if (counts || unit.empty()) {
    // A plain number has no unit to convert from, so the user's declares one. But its integral counts
    // seconds, and a truth value is a share of 1.
    result_unit_ = wanted;
    if (counts || wanted.empty()) return;
    if (statistic == Statistic::integral) {
      each_result_ = conversion_if_any("s", wanted);
    } else if (formula_ ? is_condition(spec_->value.text) : field_.type().kind == Kind::boolean) {
      each_result_ = conversion_if_any("1", wanted);
    }
  } else if (statistic == Statistic::integral) {
    result_unit_ = wanted.empty() ? amount_unit(unit) : wanted;
    each_result_ = unit_conversion(unit_times_seconds(unit), result_unit_);
  } else {
    result_unit_ = wanted.empty() ? unit : wanted;
    if (result_unit_ != unit) each_value_ = unit_conversion(unit, result_unit_);
  }
}

void Probe::convert(Readings& readings) const {
  for (std::optional<double>& value : readings.values) {
    if (value) value = each_result_(*value);
  }
}

std::optional<double> Probe::number(const Value& message, Time time) {
  if (formula_) return message.is_none() ? std::nullopt : std::optional((*formula_)(message, time));
  const Value* value = field_.find(message);
  if (value == nullptr) return std::nullopt;
  double number = value->number();
  if (const std::string_view unit = value->unit(); !unit.empty() && unit != source_unit_) {
    if (source_unit_.empty()) set_source_unit(std::string(unit));
    number = unit_conversion(unit, source_unit_)(number);
  }
  return each_value_(number);
}

void Probe::feed(Gauge& gauge, std::size_t component, Time time, const Value& message) {
  const Statistic statistic = spec_->statistic;
  const bool meets = !where_ || (!message.is_none() && (*where_)(message, time) != 0);
  // The value is not worked out unless the condition holds, which may be what guards a division.
  if (!meets || notes_arrivals(statistic) || (times_spells(statistic) && where_)) {
    return gauge.take(component, time, 0.0, meets);
  }
  const std::optional<double> value = number(message, time);
  gauge.take(component, time, value, !times_spells(statistic) || value != 0);
}

void Probe::feed_item(Gauge& gauge, Time time, const Value& item) {
  for (const Filter& filter : filters_) {
    const Value* value = filter.field.find(item);
    const auto fits = [&](const Value& allowed) { return is_allowed(allowed, *value); };
    if (value == nullptr || std::ranges::none_of(*filter.allowed, fits)) return;
  }
  if (!spec_->by.given()) return feed(gauge, 0, time, item);
  const Value* key = by_.find(item);
  if (key == nullptr) throw Error(fmt::format("a message has no `{}`", spec_->by.text));
  feed(gauge, is_text(key->kind()) ? gauge.component(key->text()) : gauge.component(to_json(*key)), time,
       item);
}

void Probe::feed(Gauge& gauge, Time time, const Value& message) {
  if (time > spec_->until) return;
  if (!spec_->each) return feed_item(gauge, time, message);
  if (message.is_none()) return;
  for (const Value& item : message.items()) feed_item(gauge, time, item);
}

}  // namespace simweft::results
