#include "replies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "simweft/core/convert.hpp"
#include "simweft/core/error.hpp"
#include "simweft/core/json.hpp"
#include "simweft/core/units.hpp"
#include "simweft/simulators/declarations.hpp"

namespace simweft::process {
namespace {

/// Many languages write null for an empty collection or an unset field, and some cannot tell [] from {}.
const Value* filled(const Value& object, std::string_view key) {
  const Value* value = object.find(key);
  const bool empty = value == nullptr || value->is_none() ||
                     (value->kind() == Kind::list && value->items().empty()) ||
                     (value->kind() == Kind::record && value->fields().empty());
  return empty ? nullptr : value;
}

const Value& required(const Value& object, std::string_view key, Kind kind) {
  const Value* value = object.find(key);
  if (value == nullptr || value->kind() != kind) {
    throw Error(fmt::format("`{}` must be a {}", key, to_string(kind)));
  }
  return *value;
}

Kind kind_named(const std::string& name) {
  std::vector<std::string> names;
  for (int kind = 0; kind <= static_cast<int>(Kind::variant); ++kind) {
    if (names.emplace_back(to_string(static_cast<Kind>(kind))) == name) return static_cast<Kind>(kind);
  }
  throw Error("unknown type " + in_quotes(name), suggest(name, names, "types"));
}

std::vector<Member> read_members(const Value& object, std::string_view key) {
  std::vector<Member> members;
  std::unordered_set<std::string_view> names;
  for (const auto& [name, declaration] : required(object, key, Kind::record).fields()) {
    try {
      if (name.empty()) throw Error("a name must not be empty");
      if (!names.insert(name).second) throw Error("it is declared twice");
      members.push_back({name, read_type(declaration)});
    } catch (const Error& error) {
      throw Error(fmt::format("{} in `{}`: {}", in_quotes(name), key, error.message()), error.hint());
    }
  }
  return members;
}

std::string hint_for_line(std::string_view line) {
  if (!line.starts_with('{')) {
    return R"(print other text to standard error, or give the simulator channel = "separate")";
  }
  for (const char* word : {"NaN", "nan", "Infinity", "inf"}) {
    if (line.find(word) != line.npos) return "every number must be finite";
  }
  return "a reply is one JSON object in UTF-8, all on one line";
}

bool misspells_unit(const Value& declaration) {
  if (declaration.kind() != Kind::record) return false;
  const auto holds_text = [&](std::string_view key) {
    const Value* value = declaration.find(key);
    return value != nullptr && value->kind() == Kind::string;
  };
  return (holds_text("type") && !holds_text("unit") && (holds_text("units") || holds_text("Unit"))) ||
         std::ranges::any_of(declaration.fields(), misspells_unit, &Field::value);
}

}  // namespace

std::vector<std::string> ignored_slips(const Value& reply) {
  std::vector<std::string> slips;
  if (filled(reply, "y") != nullptr)
    slips.emplace_back(
        R"(`y` in the reply to `init` is ignored; reply "next": 0, and send it at that grant)");
  for (const char* key : {"inputs", "outputs"}) {
    const Value* ports = filled(reply, key);
    if (ports == nullptr) continue;
    for (const auto& [name, declaration] : ports->fields()) {
      if (misspells_unit(declaration))
        slips.push_back(
            fmt::format("the unit of the port `{}` is ignored, since its key is not `unit`", name));
    }
  }
  return slips;
}

Type read_type(const Value& declaration) {
  if (declaration.kind() == Kind::string) return read_type(Value::record({{"type", declaration}}));
  if (declaration.kind() != Kind::record) throw Error(R"(expected a type, such as {"type": "float"})");
  Type type{kind_named(required(declaration, "type", Kind::string).text())};
  type.optional = announces(declaration, "optional");
  if (filled(declaration, "unit") != nullptr) type.unit = required(declaration, "unit", Kind::string).text();
  if (!type.unit.empty()) {
    if (type.kind != Kind::integer && type.kind != Kind::unsigned_integer && type.kind != Kind::real) {
      throw Error(fmt::format("a {} has no unit", to_string(type.kind)));
    }
    check_unit(type.unit);
  }
  if (type.kind == Kind::record || type.kind == Kind::variant) {
    type.members = read_members(declaration, "fields");
  } else if (type.kind == Kind::list) {
    const Value* items = filled(declaration, "items");
    type.members = {{"", items == nullptr ? Type() : read_type(*items)}};
  } else if (type.kind == Kind::enumeration) {
    for (const Value& name : required(declaration, "names", Kind::list).items()) {
      type.members.push_back({name.text(), {}});
    }
  }
  return type;
}

Value declare(const Type& type) {
  std::vector<Field> keys{{"type", std::string(to_string(type.kind))}, {"optional", type.optional}};
  if (!type.unit.empty() && type.kind != Kind::duration) keys.push_back({"unit", type.unit});
  if (type.kind == Kind::record || type.kind == Kind::variant) {
    keys.push_back({"fields", declare(type.members)});
  } else if (type.kind == Kind::list) {
    keys.push_back({"items", declare(type.members.front().type)});
  } else if (type.kind == Kind::enumeration) {
    const std::vector<std::string> names = type.member_names();
    keys.push_back({"names", Value::list({names.begin(), names.end()})});
  }
  return Value::record(std::move(keys));
}

Value declare(std::span<const Member> members) {
  std::vector<Field> fields;
  fields.reserve(members.size());
  for (const auto& [name, type] : members) fields.push_back({name, declare(type)});
  return Value::record(std::move(fields));
}

Value read_object(std::string_view line) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  try {
    Value reply = parse_json(line);
    if (reply.kind() == Kind::record) return reply;
  } catch (const Error& error) {
    throw Error(line.starts_with('{') ? error.message() : "not a JSON object", hint_for_line(line));
  }
  throw Error("not a JSON object", hint_for_line(line));
}

std::vector<Port> read_ports(const Value& reply, std::string_view key) {
  return filled(reply, key) == nullptr ? std::vector<Port>() : read_members(reply, key);
}

bool announces(const Value& reply, std::string_view ability) {
  return filled(reply, ability) != nullptr && required(reply, ability, Kind::boolean).boolean();
}

Time read_next(const Value& reply, Time now) {
  const Value* next = reply.find("next");
  if (next == nullptr) throw Error("`next` is missing", "give the time of the next event, or null for none");
  if (next->is_none()) return never;
  if (next->kind() == Kind::unsigned_integer) throw Error("`next` is past the greatest time, 292 years");
  // Past 2^53 a float may have been rounded on its way here.
  const bool exact = next->kind() == Kind::real && std::abs(next->number()) <= 0x1p53 &&
                     std::trunc(next->number()) == next->number();
  if (next->kind() != Kind::integer && !exact) {
    throw Error("`next` is not a whole number of nanoseconds", "write times as 64-bit integers");
  }
  const Time time = Time::from_ns(exact ? static_cast<std::int64_t>(next->number()) : next->integer());
  if (time < now) {
    throw Error(fmt::format("`next` is {}, which is in the past", to_string(time)),
                "`next` is a time in nanoseconds since the start, not a delay");
  }
  return time;
}

OutputReader::OutputReader(std::span<const Port> ports) : ports_(ports) {
  for (const Port& port : ports) positions_.emplace(port.name, positions_.size());
}

void OutputReader::read(const Value& reply, std::vector<Message>& outputs) const {
  const Value* pairs = filled(reply, "y");
  if (pairs == nullptr) return;
  for (const Value& pair : pairs->kind() == Kind::list ? pairs->items() : std::span(pairs, 1)) {
    outputs.push_back(read_message(pair));
  }
}

Message OutputReader::read_message(const Value& pair) const {
  if (pair.kind() != Kind::list || pair.items().size() != 2 || pair.items()[0].kind() != Kind::string) {
    throw Error("`y` is not a list of [port, value] pairs", R"(write "y": [["demand", 3.5]])");
  }
  const std::string& name = pair.items()[0].text();
  const Value& value = pair.items()[1];
  const auto found = positions_.find(name);
  if (found == positions_.end()) {
    std::vector<std::string> names(ports_.size());
    std::ranges::transform(ports_, names.begin(), &Port::name);
    throw Error(in_quotes(name) + " is not a declared output port", suggest(name, names, "its outputs"));
  }
  const Type& type = ports_[found->second].type;
  try {
    if (value.is_none() && !type.optional) throw Error("the value is null");
    return {found->second, conform(value, type)};
  } catch (const Error& error) {
    throw Error(fmt::format("on the port `{}`, {}", name, error.message()), error.hint());
  }
}

}  // namespace simweft::process
