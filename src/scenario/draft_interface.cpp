#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "declaration.hpp"
#include "simweft/adapter/formal.hpp"
#include "simweft/core/convert.hpp"
#include "simweft/core/json.hpp"
#include "simweft/scenario/drafts.hpp"

namespace simweft {
namespace {

std::string draft_key(const std::string& key) {
  const auto is_bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  return !key.empty() && std::ranges::all_of(key, is_bare) ? key : to_json(key);
}

/// Strings, lists of them, and records as inline tables.
std::string draft_value(const Value& value) {
  if (value.kind() != Kind::record) return to_json(value);
  std::vector<std::string> entries;
  for (const auto& [name, field] : value.fields())
    entries.push_back(draft_key(name) + " = " + draft_value(field));
  return fmt::format("{{ {} }}", fmt::join(entries, ", "));
}

bool is_declarable(const Type& type) {
  if (type.is_any() || type.kind == Kind::variant || type.optional) return false;
  return type.kind == Kind::enumeration || std::ranges::all_of(type.members, is_declarable, &Member::type);
}

/// The record that a port carries, alone or in lists; null for a port of single values.
const Type* carried_record(const Type& type) {
  const Type& item = type.kind == Kind::list ? type.members.front().type : type;
  return item.kind == Kind::record ? &item : nullptr;
}

/// The field that tells instances apart, if there is one.
std::string identifying_field(const Type& record) {
  for (const char* name : {"id", "name"}) {
    const Member* member = record.find(name);
    const Kind kind = member == nullptr || member->type.optional ? Kind::none : member->type.kind;
    if (kind == Kind::string || kind == Kind::integer || kind == Kind::unsigned_integer) return name;
  }
  return {};
}

bool converts(const Type& from, const Type& to) {
  Problems ignored;
  return ignored.attempt({}, [&] { conversion(from, to); });
}

class InterfaceDraft {
 public:
  InterfaceDraft(const Setting& settings, const CouplingScheme& scheme) {
    for (const char* key : {"objects", "interactions"}) {
      if (const Setting* declared = settings.find(key)) {
        for (const Setting& entry : declared->children) taken_.insert(entry.key);
      }
    }
    for (std::uint32_t position = 0; position < scheme.participants().size(); ++position) {
      const Participant& participant = scheme.participants()[position];
      const Setting* table = settings.find("simulators")->find(participant.name);
      if (table == nullptr ||
          std::ranges::any_of(std::array{"publish", "subscribe", "owns"},
                              [&](const char* key) { return table->find(key) != nullptr; })) {
        continue;
      }
      Ports& ports =
          simulators_.emplace_back(participant.name, Ports{{}, participant.simulator->ports().outputs})
              .second;
      // An input that has a link would get everything twice.
      const std::vector<Port>& inputs = participant.simulator->ports().inputs;
      for (std::uint32_t port = 0; port < inputs.size(); ++port) {
        if (std::ranges::count(scheme.links(), Endpoint{position, port}, &Link::to) == 0)
          ports.inputs.push_back(inputs[port]);
      }
    }
  }

  std::string text() {
    for (const auto& [simulator, ports] : simulators_) publish(simulator, ports.outputs);
    for (const auto& [simulator, ports] : simulators_) subscribe(simulator, ports.inputs);
    if (classes_.empty())
      return "# No simulator without `publish`, `subscribe` or `owns` has ports to draft from.\n";
    std::string text =
        "# A draft from the simulators' ports. Merge classes that mean the same, and rename with `map`.\n";
    for (const DraftClass& drafted : classes_) {
      text +=
          fmt::format("\n[{}.{}]\n", drafted.is_object ? "objects" : "interactions", draft_key(drafted.name));
      for (const auto& [name, type] : drafted.fields.members) {
        text +=
            fmt::format("{} = {}\n", draft_key(drafted.attribute(name)), draft_value(declaration_of(type)));
      }
    }
    return text + bindings_;
  }

 private:
  struct DraftClass {
    std::string name;
    bool is_object = false;
    /// Under the models' names.
    Type fields{Kind::record};
    std::string publisher;

    std::string attribute(const std::string& field) const {
      return is_object && formal::is_reserved(field) ? field + "_" : field;
    }
  };

  /// The class of these fields, which is named after `word` if it is new.
  const DraftClass& class_for(std::string word, const Type& record, const std::string& id, bool is_object,
                              const std::string& publisher) {
    DraftClass drafted{.is_object = is_object, .publisher = publisher};
    std::ranges::copy_if(
        record.members, std::back_inserter(drafted.fields.members),
        [&](const Member& member) { return member.name != id && is_declarable(member.type); });
    for (DraftClass& other : classes_) {
      if (other.is_object != is_object || other.fields != drafted.fields) continue;
      other.publisher.clear();
      return other;
    }
    word.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(word.front())));
    drafted.name = word;
    for (int number = 2; !taken_.insert(drafted.name).second; ++number)
      drafted.name = word + std::to_string(number);
    return classes_.emplace_back(std::move(drafted));
  }

  void bind(const std::string& simulator, std::string_view verb, const std::string& name,
            const DraftClass& drafted, std::vector<Field> map) {
    bindings_ += fmt::format("\n[simulators.{}.{}.{}]\nclass = {}\n", draft_key(simulator), verb,
                             draft_key(name), to_json(drafted.name));
    if (!map.empty()) bindings_ += fmt::format("map = {}\n", draft_value(Value::record(std::move(map))));
  }

  void publish(const std::string& simulator, const std::vector<Port>& outputs) {
    const auto publish_record = [&](const std::string& word, const std::string& port, const Type& record,
                                    bool loose) {
      const std::string id = identifying_field(record);
      const DraftClass& drafted = class_for(word, record, id, loose || !id.empty(), simulator);
      std::vector<Field> map;
      if (drafted.is_object)
        map.push_back({"id", id.empty() ? Value::record({{"value", simulator}}) : Value(id)});
      for (const auto& [name, type] : drafted.fields.members) map.push_back({drafted.attribute(name), name});
      bind(simulator, "publish", port, drafted, std::move(map));
    };
    Type loose{Kind::record};
    for (const Port& port : outputs) {
      if (const Type* record = carried_record(port.type)) {
        publish_record(port.name, port.name, *record, false);
      } else if (is_declarable(port.type)) {
        loose.members.push_back(port);
      }
    }
    if (!loose.members.empty()) publish_record(simulator, loose.members.front().name, loose, true);
  }

  /// The lines that fill `record` from a class, for the fields that it has.
  static std::vector<Field> fill(const Type& record, const DraftClass& drafted) {
    std::vector<Field> map;
    const std::string id = drafted.is_object ? identifying_field(record) : "";
    for (const auto& [name, type] : record.members) {
      const Member* source = drafted.fields.find(name);
      if (name == id) map.push_back({name, "id"});
      if (name != id && source != nullptr && converts(source->type, type))
        map.push_back({name, drafted.attribute(name)});
    }
    return map;
  }

  void subscribe(const std::string& simulator, const std::vector<Port>& inputs) {
    Type loose{Kind::record};
    for (const Port& port : inputs) {
      const Type* record = carried_record(port.type);
      if (record == nullptr && !port.type.is_any()) loose.members.push_back(port);
      if (record == nullptr || !is_declarable(*record)) continue;
      const auto fitting = std::ranges::find_if(classes_, [&](const DraftClass& drafted) {
        return drafted.publisher != simulator && fill(*record, drafted).size() == record->members.size();
      });
      const std::string id = identifying_field(*record);
      const DraftClass& drafted =
          fitting != classes_.end() ? *fitting : class_for(port.name, *record, id, !id.empty(), "");
      bind(simulator, "subscribe", port.name, drafted, fill(*record, drafted));
    }
    for (const DraftClass& drafted : classes_) {
      std::vector<Field> map = fill(loose, drafted);
      if (drafted.publisher == simulator ||
          std::ranges::all_of(map, [](const Field& line) { return line.value == Value("id"); }))
        continue;
      std::erase_if(loose.members,
                    [&](const Member& port) { return std::ranges::count(map, port.name, &Field::name) > 0; });
      bind(simulator, "subscribe", map.front().name, drafted, map);
    }
  }

  std::vector<std::pair<std::string, Ports>> simulators_;
  std::set<std::string> taken_{std::string(formal::switch_class)};
  std::vector<DraftClass> classes_;
  std::string bindings_;
};

}  // namespace

Value declaration_of(const Type& type) {
  std::vector<Field> keys{{"type", std::string(to_string(type.kind))}};
  if (!type.unit.empty()) keys.push_back({"unit", type.unit});
  if (type.kind == Kind::enumeration) {
    const std::vector<std::string> names = type.member_names();
    keys.push_back({"names", Value::list({names.begin(), names.end()})});
  } else if (type.kind == Kind::list) {
    keys.push_back({"items", declaration_of(type.members.front().type)});
  } else if (type.kind == Kind::record) {
    std::vector<Field> fields;
    fields.reserve(type.members.size());
    for (const Member& member : type.members) fields.push_back({member.name, declaration_of(member.type)});
    keys.push_back({"fields", Value::record(std::move(fields))});
  }
  return keys.size() == 1 ? keys.front().value : Value::record(std::move(keys));
}

std::string draft_interface(const Setting& settings, const CouplingScheme& scheme) {
  return InterfaceDraft(settings, scheme).text();
}

}  // namespace simweft
