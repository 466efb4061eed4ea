#include "mapping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "simweft/core/json.hpp"
#include "simweft/core/units.hpp"

namespace simweft::formal {
namespace {

bool is_whole_number(Kind kind) { return kind == Kind::integer || kind == Kind::unsigned_integer; }

Conversion then(Conversion first, Conversion second) {
  if (!first || !second) return first ? first : second;
  return [first = std::move(first), second = std::move(second)](const Value& value) {
    return second(first(value));
  };
}

/// A value as it is written for a key of `values`.
std::string spelling(const Value& value) {
  return value.kind() == Kind::string || value.kind() == Kind::enumeration ? value.text() : to_json(value);
}

Conversion id_conversion(const Type& from, const Type& to) {
  if (to.kind == Kind::string && (from.is_any() || is_whole_number(from.kind))) {
    return [](const Value& id) {
      return is_whole_number(id.kind()) ? Value(to_json(id)) : conform(id, {Kind::string});
    };
  }
  if (from.kind != Kind::string || !is_whole_number(to.kind)) return conversion(from, to);
  return [to](const Value& id) {
    std::int64_t number = 0;
    const std::string& text = id.text();
    std::from_chars(text.data(), text.data() + text.size(), number);
    if (std::to_string(number) != text)
      throw Error(fmt::format("the id {} is not a whole number", in_quotes(text)));
    return conform(number, to);
  };
}

/// Translates by the table, and passes on by name what the table leaves out.
Conversion table_conversion(const Setting& table, const Type& from, const Type& to, Problems& problems) {
  std::map<std::string, Value, std::less<>> translations;
  for (const Setting& entry : table.children) {
    if (from.kind == Kind::enumeration && from.find(entry.key) == nullptr) {
      problems.add(entry.key_at, fmt::format("the source is never {}", in_quotes(entry.key)),
                   suggest(entry.key, from.member_names(), "its values"));
    }
    translations[entry.key] = read_setting(entry, to, problems).value_or(Value());
  }
  auto translate = [translations = std::move(translations), to](const Value& value) {
    const std::string key = spelling(value);
    if (const auto found = translations.find(key); found != translations.end()) return found->second;
    if (to.kind == Kind::enumeration && to.find(key) != nullptr) return conform(Value(key), to);
    throw Error(fmt::format("`values` has no entry for {}", in_quotes(key)));
  };
  if (from.kind == Kind::enumeration) {
    for (const Member& member : from.members) problems.attempt(table.at, [&] { translate(member.name); });
  }
  return translate;
}

/// Whether a table in a map is one source with options, rather than the fields of a nested record.
bool is_line(const Setting& setting, const Type& to) {
  const auto has_option = [&](const char* key) {
    return setting.find(key) != nullptr && to.find(key) == nullptr;
  };
  return setting.form != Setting::Form::table || (to.kind != Kind::record && !to.is_any()) ||
         has_option("from") || has_option("value");
}

}  // namespace

class Mapping::Compiler {
 public:
  Compiler(const Spec& spec, std::vector<std::string>& used, Problems& problems)
      : spec_(spec), used_(used), problems_(problems) {}

  Slot record(const Setting& table, const Type& to, const std::string& prefix) {
    Slot slot;
    if (to.is_any()) {
      for (const Setting& entry : table.children) slot.fields.push_back(mentioned(entry, {}, prefix));
      return with_shape(std::move(slot));
    }
    for (const Setting& entry : table.children) {
      if (to.find(entry.key) != nullptr) continue;
      problems_.add(entry.key_at, fmt::format("{} has no `{}{}`", spec_.destination_name, prefix, entry.key),
                    suggest(entry.key, to.member_names(), "on the left of `=` go"));
    }
    for (const Member& member : to.members) {
      const Setting* entry = table.find(member.name);
      const std::size_t position = slot.fields.size();
      const Unmentioned rule = prefix.empty() && position < spec_.unmentioned.size()
                                   ? spec_.unmentioned[position]
                                   : Unmentioned{.required = !member.type.optional};
      slot.fields.push_back(entry != nullptr ? mentioned(*entry, member.type, prefix)
                                             : unmentioned(member, rule, prefix));
      if (!rule.fallback.is_none() && slot.fields.back().constant.is_none()) {
        slot.fields.back().constant = rule.fallback;
        slot.fields.back().lenient = true;
      }
    }
    return with_shape(std::move(slot));
  }

 private:
  static Slot with_shape(Slot record) {
    std::vector<std::string> names(record.fields.size());
    std::ranges::transform(record.fields, names.begin(), &Slot::name);
    record.shape.emplace(std::move(names));
    return record;
  }

  Slot unmentioned(const Member& member, const Unmentioned& rule, const std::string& prefix) {
    Slot slot{.name = member.name, .lenient = member.type.optional || !rule.required};
    const std::string name = prefix + member.name;
    if (const auto from = rule.by_name ? trace(name, slot.path) : std::nullopt) {
      slot.lenient = !rule.required || (member.type.optional && !from->is_any());
      try {
        slot.convert = plain_conversion(*from, member.type, spec_.publishing ? member.name : name);
      } catch (const Error& error) {
        problems_.add(spec_.at, fmt::format("`{}`: {}", name, error.message()), error.hint());
      }
    } else if (rule.required) {
      problems_.add(spec_.at, fmt::format("nothing gives `{}` of {}", name, spec_.destination_name),
                    fmt::format("add {} = \"…\" to `map`; {} has {}", name, spec_.source_name,
                                fmt::join(spec_.from.member_names(), ", ")));
    }
    return slot;
  }

  Slot mentioned(const Setting& entry, const Type& to, const std::string& prefix) {
    Slot slot;
    if (!is_line(entry, to)) {
      slot = record(entry, to, prefix + entry.key + ".");
    } else if (entry.form == Setting::Form::table) {
      Section section(entry, problems_);
      if (section.get("value") != nullptr) {
        slot = constant(*section.get("value"), to);
      } else if (const auto from = section.text("from", Section::Need::required)) {
        const std::string unit = section.text("unit").value_or("");
        const Setting* values = section.entries("values").empty() ? nullptr : section.get("values");
        problems_.attempt(entry.at, [&] { slot = line(entry.key, *from, to, unit, values); });
      }
      section.finish();
    } else if (entry.single.kind() == Kind::string) {
      problems_.attempt(entry.at, [&] { slot = line(entry.key, entry.single.text(), to, {}, nullptr); });
    } else {
      slot = constant(entry, to);
    }
    slot.name = entry.key;
    return slot;
  }

  Slot constant(const Setting& setting, const Type& to) {
    Slot slot;
    if (const auto value = read_setting(setting, to, problems_)) {
      problems_.attempt(setting.at, [&] { slot.constant = conform(*value, to); });
    }
    return slot;
  }

  Slot line(const std::string& name, const std::string& text, Type to, const std::string& unit,
            const Setting* values) {
    Slot slot;
    std::optional<Type> from = trace(text, slot.path);
    slot.lenient = to.optional && from && from->optional;
    if (!from) {
      if (is_name(text) && text != "t" && text != "pi") {
        throw Error(fmt::format("{} has no `{}`", spec_.source_name, text),
                    suggest(text, spec_.from.member_names(), "on the right of `=` go"));
      }
      slot.expression.emplace(text, spec_.from);
      for (std::string& field : slot.expression->fields()) used_.push_back(std::move(field));
      from = Type{Kind::real};
    }
    if (values != nullptr) {
      if (slot.expression) slot.convert = conversion({}, {Kind::integer});
      slot.convert = then(slot.convert, table_conversion(*values, *from, to, problems_));
      return slot;
    }
    if (!unit.empty()) slot.convert = declare_unit(spec_.publishing ? *from : to, unit);
    slot.convert =
        then(slot.convert, slot.expression ? result_conversion(*from, to)
                                           : plain_conversion(*from, to, spec_.publishing ? name : text));
    return slot;
  }

  /// Gives the model's side its unit. Returns what turns an untyped source into a number.
  Conversion declare_unit(Type& model, const std::string& unit) const {
    check_unit(unit);
    if (!model.is_any() &&
        (!model.is_number() || model.kind == Kind::boolean || model.kind == Kind::duration)) {
      throw Error(fmt::format("a {} has no unit", to_string(model.kind)));
    }
    if (!model.unit.empty() && model.unit != unit) {
      throw Error(fmt::format("the model declares this field in {}, not {}", model.unit, unit),
                  "leave out `unit`");
    }
    const bool untyped = model.is_any();
    model = {untyped ? Kind::real : model.kind, unit};
    return untyped && spec_.publishing ? conversion({}, model) : Conversion{};
  }

  /// An expression gives a float, which may stand for a truth value, a whole number or seconds.
  static Conversion result_conversion(const Type& from, const Type& to) {
    if (to.is_any()) return {};
    if (to.kind == Kind::boolean) return [](const Value& value) { return Value(value.number() != 0); };
    if (!to.is_number())
      throw Error(fmt::format("an expression gives a number, which does not fit {}", to_string(to)));
    const Conversion scale = conversion(from, {Kind::real, to.kind == Kind::duration ? "s" : to.unit});
    return to.kind == Kind::real ? scale : then(scale, conversion({}, to));
  }

  Conversion plain_conversion(Type from, Type to, const std::string& formal_name) const {
    from.optional = to.optional = false;
    if (std::ranges::count(spec_.ids, formal_name) > 0) return id_conversion(from, to);
    if (from.kind == Kind::real && is_whole_number(to.kind)) {
      throw Error(fmt::format("{} does not fit {}", to_string(from), to_string(to)),
                  "map it through round(…)");
    }
    return conversion(from, to);
  }

  static bool is_name(const std::string& text) {
    return !text.empty() && text.find_first_of(" +-*/^<>=!&|?:(),") == std::string::npos &&
           (text.front() < '0' || text.front() > '9');
  }

  /// The type of the source's field that `text` names, with the way to it; nothing if it names none.
  std::optional<Type> trace(const std::string& text, std::vector<Step>& path) {
    const Type* type = &spec_.from;
    std::vector<Step> steps;
    bool optional = false;
    for (std::string_view rest = text; !rest.empty();) {
      // A name that holds a dot itself, as those of an FMU's variables do, comes before a nested field.
      const std::string_view name = type->find(rest) != nullptr ? rest : rest.substr(0, rest.find('.'));
      rest.remove_prefix(std::min(rest.size(), name.size() + 1));
      Step& step = steps.emplace_back(std::string(name));
      if (type->is_any() && is_name(text)) continue;
      const Member* member = type->kind == Kind::record ? type->find(name) : nullptr;
      if (member == nullptr) return std::nullopt;
      step.position = member - type->members.data();
      type = &member->type;
      optional = optional || type->optional;
    }
    if (steps.empty()) return std::nullopt;
    used_.push_back(steps.front().name);
    path = std::move(steps);
    Type found = *type;
    found.optional = optional;
    return found;
  }

  const Spec& spec_;
  std::vector<std::string>& used_;
  Problems& problems_;
};

Mapping::Mapping(const Spec& spec, Problems& problems) {
  Type to = spec.to;
  if (to.is_any() && spec.map.children.empty()) to = spec.from;
  root_ = Compiler(spec, used_, problems).record(spec.map, to, "");
  root_.excuse = spec.excuse;
}

bool Mapping::uses(std::string_view field) const { return std::ranges::count(used_, field) > 0; }

inline Value Mapping::Slot::follow(const Value& source) const {
  const Value* value = &source;
  for (const Step& step : path) {
    value = value->kind() != Kind::record ? nullptr
            : step.position               ? &value->fields()[*step.position].value
                                          : value->find(step.name);
    if (value != nullptr && !value->is_none()) continue;
    if (lenient) return constant;
    throw Error(fmt::format("the message has no `{}`", step.name));
  }
  return convert ? convert(*value) : *value;
}

inline Value Mapping::Slot::make(const Value& source, Time time) {
  if (!path.empty()) return follow(source);
  if (expression) {
    const Value result = (*expression)(source, time);
    return convert ? convert(result) : result;
  }
  return shape ? make_record(source, time) : constant;
}

Value Mapping::Slot::make_record(const Value& source, Time time) {
  RecordBuilder record(*shape);
  for (std::size_t i = 0; Slot & field : fields) {
    try {
      record[i] = field.make(source, time);
    } catch (const Error& error) {
      if (!excuse || record[*excuse] != Value(true)) {
        throw Error(fmt::format("for `{}`, {}", field.name, error.message()), error.hint());
      }
    }
    ++i;
  }
  return std::move(record).finish();
}

}  // namespace simweft::formal
