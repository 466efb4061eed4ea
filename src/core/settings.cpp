#include "simweft/core/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "simweft/core/convert.hpp"
#include "simweft/core/units.hpp"

namespace simweft {
namespace {

using Form = Setting::Form;

std::string subject(const Setting& setting) {
  return setting.key.empty() ? std::string() : fmt::format("`{}`: ", setting.key);
}

void add_wrong_form(const Setting& setting, std::string_view wanted, Problems& problems) {
  const std::string_view got = setting.form == Form::single ? to_string(setting.single.kind())
                               : setting.form == Form::list ? "a list"
                                                            : "a table";
  problems.add(setting.at, fmt::format("{}expected {}, but got {}", subject(setting), wanted, got));
}

void add_unknown_key(const Setting& entry, std::span<const std::string> known, Problems& problems) {
  problems.add(entry.key_at, fmt::format("unknown key `{}`", entry.key),
               suggest(entry.key, known, "keys here"));
}

Value read_single(const Value& value, const Type& type) {
  const bool is_text = value.kind() == Kind::string;
  if (value.kind() == Kind::real && std::isnan(value.number())) throw Error("nan is not a number");
  if (type.kind == Kind::duration && value.kind() != Kind::boolean) {
    return parse_duration(is_text ? value.text() : fmt::to_string(value.number()));
  }
  if (type.kind == Kind::enumeration && is_text && type.find(value.text()) == nullptr) {
    throw Error("unknown choice " + in_quotes(value.text()),
                suggest(value.text(), type.member_names(), "choices"));
  }
  if (!is_text || !type.is_number() || type.kind == Kind::boolean) return conform(value, type);
  // A double would lose the last digits of a long whole number.
  const std::string_view text = value.text();
  std::int64_t whole = 0;
  if (const auto [end, error] = std::from_chars(text.begin(), text.end(), whole);
      error == std::errc{} && end == text.end()) {
    return conform(whole, type);
  }
  const Amount amount = parse_amount(text);
  if (amount.unit.empty()) return conform(amount.number, type);
  return conform(convert_amount(amount.number, amount.unit, type.unit.empty() ? "1" : type.unit), type);
}

}  // namespace

const Setting* Setting::find(std::string_view name) const {
  if (form != Form::table) return nullptr;
  const auto found = std::ranges::lower_bound(children, name, std::less{}, &Setting::key);
  return found != children.end() && found->key == name ? &*found : nullptr;
}

Value Setting::value() const {
  if (form == Form::single) return single;
  if (form == Form::list) {
    std::vector<Value> items(children.size());
    std::ranges::transform(children, items.begin(), &Setting::value);
    return Value::list(std::move(items));
  }
  std::vector<Field> fields;
  fields.reserve(children.size());
  for (const Setting& entry : children) fields.push_back({entry.key, entry.value()});
  return Value::record(std::move(fields));
}

std::optional<Value> read_setting(const Setting& setting, const Type& type, Problems& problems) {
  if (type.is_any()) return setting.value();
  const std::size_t before = problems.size();
  Value result;
  if (type.kind == Kind::list && setting.form == Form::list) {
    std::vector<Value> items;
    items.reserve(setting.children.size());
    for (const Setting& item : setting.children) {
      items.push_back(read_setting(item, type.members.front().type, problems).value_or(Value()));
    }
    result = Value::list(std::move(items));
  } else if (type.kind == Kind::record && setting.form == Form::table) {
    std::vector<Field> fields;
    for (const Setting& entry : setting.children) {
      if (const Member* member = type.find(entry.key)) {
        fields.push_back({entry.key, read_setting(entry, member->type, problems).value_or(Value())});
      } else {
        add_unknown_key(entry, type.member_names(), problems);
      }
    }
    result = Value::record(std::move(fields));
  } else {
    try {
      result =
          setting.form == Form::single ? read_single(setting.single, type) : conform(setting.value(), type);
    } catch (const Error& error) {
      problems.add(setting.at, subject(setting) + error.message(), error.hint());
    }
  }
  return problems.size() == before ? std::optional(result) : std::nullopt;
}

Section::Section(const Setting& table, Problems& problems) : table_(table), problems_(problems) {
  if (table.form != Form::table) add_wrong_form(table, "a table", problems);
}

const Setting* Section::get(std::string_view key, Need need) {
  if (std::ranges::count(asked_, key) == 0) asked_.emplace_back(key);
  const Setting* entry = table_.find(key);
  if (entry == nullptr && need == Need::required && table_.form == Form::table) {
    problems_.add(table_.at, fmt::format("{}the key `{}` is missing", subject(table_), key));
  }
  return entry;
}

std::optional<Value> Section::read(std::string_view key, const Type& type, Need need) {
  const Setting* entry = get(key, need);
  return entry == nullptr ? std::nullopt : read_setting(*entry, type, problems_);
}

std::optional<std::string> Section::text(std::string_view key, Need need) {
  const auto value = read(key, {Kind::string}, need);
  return value ? std::optional(value->text()) : std::nullopt;
}

std::optional<bool> Section::boolean(std::string_view key) {
  const auto value = read(key, {Kind::boolean});
  return value ? std::optional(value->boolean()) : std::nullopt;
}

std::optional<std::int64_t> Section::integer(std::string_view key, std::int64_t least, Need need) {
  const auto value = read(key, {Kind::integer}, need);
  if (!value) return std::nullopt;
  if (value->integer() >= least) return value->integer();
  problems_.add(at(key), fmt::format("`{}` must be at least {}, but is {}", key, least, value->integer()));
  return std::nullopt;
}

std::optional<double> Section::number(std::string_view key, std::string_view unit, Need need) {
  const auto value = read(key, {Kind::real, std::string(unit)}, need);
  return value ? std::optional(value->number()) : std::nullopt;
}

std::optional<Duration> Section::duration(std::string_view key, Need need) {
  const auto value = read(key, {Kind::duration}, need);
  if (!value) return std::nullopt;
  const Duration span = value->duration();
  if (span >= Duration{} && !span.is_never()) return span;
  problems_.add(at(key), fmt::format("`{}` must {}, but is {}", key,
                                     span.is_never() ? "be finite" : "not be negative", to_string(span)));
  return std::nullopt;
}

std::optional<Duration> Section::period(std::string_view key, Need need) {
  const auto span = duration(key, need);
  if (span != Duration{}) return span;
  problems_.add(at(key), fmt::format("`{}` must be above zero", key));
  return std::nullopt;
}

std::optional<std::size_t> Section::choice(std::string_view key, const std::vector<std::string>& choices,
                                           Need need) {
  Type type{Kind::enumeration};
  for (const std::string& name : choices) type.members.push_back({name, {}});
  const auto value = read(key, type, need);
  return value ? std::optional(static_cast<std::size_t>(value->integer())) : std::nullopt;
}

std::vector<std::string> Section::texts(std::string_view key, Need need) {
  const Setting* entry = get(key, need);
  if (entry == nullptr) return {};
  std::vector<std::string> result;
  for (const Setting& item : entry->form == Form::list ? std::span(entry->children) : std::span(entry, 1)) {
    if (const auto value = read_setting(item, {Kind::string}, problems_)) result.push_back(value->text());
  }
  return result;
}

std::span<const Setting> Section::items(std::string_view key) { return children(key, Form::list); }
std::span<const Setting> Section::entries(std::string_view key) { return children(key, Form::table); }

std::span<const Setting> Section::children(std::string_view key, Form form) {
  const Setting* entry = get(key);
  if (entry == nullptr) return {};
  if (entry->form == form) return entry->children;
  add_wrong_form(*entry, form == Form::list ? "a list" : "a table", problems_);
  return {};
}

const Location& Section::at(std::string_view key) const {
  const Setting* entry = table_.find(key);
  return entry == nullptr ? table_.at : entry->at;
}

void Section::finish() {
  if (table_.form != Form::table) return;
  for (const Setting& entry : table_.children) {
    if (std::ranges::count(asked_, entry.key) == 0) add_unknown_key(entry, asked_, problems_);
  }
}

}  // namespace simweft
