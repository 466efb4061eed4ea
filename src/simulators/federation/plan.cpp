#include "plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <numbers>
#include <sstream>

#include "simweft/core/codec.hpp"
#include "simweft/core/encoding.hpp"
#include "simweft/core/pattern.hpp"
#include "simweft/core/text.hpp"
#include "simweft/resolution/entities.hpp"

namespace simweft::foreign {
namespace {

using Need = Section::Need;

constexpr const char* resolution_port = "mrm";

std::vector<std::string> attribute_names(const fom::Fom& fom, const fom::Class& declared) {
  std::vector<std::string> names;
  for (const fom::Attribute* attribute : fom.attributes_of(declared)) {
    if (!attribute->data_type.empty() && !attribute->name.starts_with("HLAprivilege"))
      names.push_back(attribute->name);
  }
  return names;
}

/// The files that an entry of `fom` names: one, or with a `*` in its last part, all that fit.
void find_modules(const Setting& entry, InputFiles& files, Problems& problems,
                  std::vector<std::string>& paths) {
  namespace fs = std::filesystem;
  const fs::path written = entry.single.kind() == Kind::string ? entry.single.text() : "";
  if (written.filename().string().find('*') == std::string::npos) {
    if (auto path = files.find(entry, problems)) paths.push_back(std::move(*path));
    return;
  }
  const fs::path folder =
      entry.at.line == 0 ? fs::path(files.folder()) : fs::path(entry.at.file.str()).parent_path();
  std::set<std::string> found;
  std::error_code absent;
  for (const auto& file : fs::directory_iterator(fs::path(".") / folder / written.parent_path(), absent)) {
    if (matches(written.filename().string(), file.path().filename().string()))
      found.insert(file.path().lexically_normal());
  }
  if (found.empty()) problems.add(entry.at, "no file fits " + in_quotes(written.string()));
  for (const std::string& path : found) files.add(paths.emplace_back(path));
}

class PlanReader {
 public:
  PlanReader(Section& keys, InputFiles& files) : keys_(keys), files_(files), problems_(keys.problems()) {}

  Plan read() {
    read_membership();
    table("time", [&](Section& time) { read_timing(time); });
    read_pace();
    table("origin", [&](Section& origin) { read_origin(origin); });
    if (!read_fom()) {
      for (const char* key : {"receive", "send", resolution_port}) keys_.get(key);
      return {};
    }
    for (const Setting& entry : keys_.entries("receive")) read_port(entry, &PlanReader::read_reception);
    for (const Setting& entry : keys_.entries("send")) read_port(entry, &PlanReader::read_transmission);
    table(resolution_port, [&](Section& mrm) { read_resolution(mrm); });
    return std::move(plan_);
  }

 private:
  template <class Read>
  void table(const char* key, Read read) {
    const Setting* setting = keys_.get(key);
    if (setting == nullptr) return;
    Section section(*setting, problems_);
    if (problems_.attempt(setting->key_at, [&] { read(section); })) section.finish();
  }

  void read_membership() {
    plan_.address =
        keys_.text("rti", keys_.get("replay") == nullptr ? Need::required : Need::optional).value_or("");
    plan_.address_at = keys_.at("rti");
    plan_.joining.federation = keys_.text("federation", Need::required).value_or("");
    plan_.joining.federate = keys_.text("federate").value_or("Simweft");
    plan_.joining.time_type = hla::TimeType::float64;
    plan_.awaited = keys_.texts("wait_for");
    plan_.start_point = keys_.text("start_point").value_or("");
    plan_.registers_point = keys_.boolean("register_point").value_or(false);
    if (plan_.registers_point && plan_.start_point.empty())
      keys_.problems().add(keys_.at("register_point"), "there is no point to register",
                           "name it with `start_point`");
    plan_.timeout = keys_.period("timeout").value_or(30s);
    // DIS keeps 0 and the last two numbers for itself.
    constexpr std::int64_t last_number = 65533;
    const auto number = [&](const char* key, std::int64_t fallback) {
      const std::int64_t value = keys_.integer(key, 1).value_or(fallback);
      if (value > last_number)
        problems_.add(keys_.at(key), fmt::format("`{}` is at most {}", key, last_number));
      return value;
    };
    plan_.site = number("site", 1);
    plan_.application = number(
        "application", 1 + static_cast<std::int64_t>(hash_bytes(plan_.joining.federate) % last_number));
  }

  void read_timing(Section& time) {
    const bool whole = time.choice("type", {"float64", "int64"}).value_or(0) == 1;
    const std::string unit = time.text("unit", whole ? Need::required : Need::optional).value_or("s");
    Timing& timing = plan_.timing.emplace(whole ? hla::TimeType::integer64 : hla::TimeType::float64, 1s);
    plan_.joining.time_type = timing.type;
    plan_.joining.orders_by_time = true;
    problems_.attempt(time.at("unit"), [&] {
      const Duration span = parse_duration(!unit.empty() && is_digit(unit.front()) ? unit : "1 " + unit);
      if (span <= Duration{} || span.is_never()) throw Error("the unit of time must be above zero");
      timing.unit = span;
    });
    const auto delay = time.period("delay", Need::required);
    if (!delay) return;
    timing.delay = *delay;
    const std::int64_t tick = whole ? timing.unit.ns() : 1;
    plan_.interval = Duration::from_ns(delay->ns() / tick / 2 * tick);
    if (delay->ns() % tick != 0 || plan_.interval == Duration{}) {
      problems_.add(time.at("delay"), fmt::format("the delay must be two or more whole steps of {}",
                                                  to_string(Duration::from_ns(tick))));
    }
  }

  void read_pace() {
    const auto interval = keys_.period("interval");
    plan_.speed = keys_.number("speed").value_or(1);
    if (plan_.speed <= 0) problems_.add(keys_.at("speed"), "the speed must be above zero");
    if (!plan_.timing) {
      plan_.interval = interval.value_or(50ms);
      return;
    }
    for (const char* key : {"interval", "speed"}) {
      if (keys_.get(key) != nullptr)
        problems_.add(keys_.at(key), fmt::format("`{}` is for runs against the wall clock", key),
                      "leave out either it or `time`");
    }
  }

  void read_origin(Section& origin) {
    plan_.globe.origin = {origin.number("latitude", "deg", Need::required).value_or(0),
                          origin.number("longitude", "deg", Need::required).value_or(0),
                          origin.number("height", "m").value_or(0)};
    if (std::abs(plan_.globe.origin->latitude) > 90)
      problems_.add(origin.at("latitude"), "a latitude is between -90 and 90 degrees");
  }

  bool read_fom() {
    const Setting* setting = keys_.get("fom", Need::required);
    if (setting == nullptr) return false;
    const std::size_t before = problems_.size();
    std::vector<std::string> paths;
    for (const Setting& entry :
         setting->form == Setting::Form::list ? std::span(setting->children) : std::span(setting, 1))
      find_modules(entry, files_, problems_, paths);
    if (problems_.size() > before ||
        !problems_.attempt(setting->at, [&] { fom_ = fom::read_modules(paths); }))
      return false;
    for (const std::string& path : fom_.modules) {
      std::ostringstream text;
      text << std::ifstream(path, std::ios::binary).rdbuf();
      plan_.joining.modules.push_back(std::move(text).str());
    }
    plan_.stamped = fom_.data_types.contains("RPRUserDefinedTag");
    return true;
  }

  void read_port(const Setting& entry, void (PlanReader::*read_rest)(Section&, Topic, const std::string&)) {
    Section section(entry, problems_);
    const auto name = section.text("class", Need::required);
    const fom::Class* declared = nullptr;
    if (!name || !problems_.attempt(section.at("class"), [&] { declared = &fom_.find(*name); })) return;
    if (entry.key == resolution_port) problems_.add(entry.key_at, "the port `mrm` is kept for NETN-MRM");
    const char* key = declared->is_object() ? "attributes" : "parameters";
    const auto read = [&] {
      (this->*read_rest)(section, topic_of(fom_, *declared, section.texts(key), plan_.globe), entry.key);
    };
    if (problems_.attempt(section.at(key), read)) section.finish();
  }

  static Type port_type(const Topic& topic, std::vector<Member> members, bool sent) {
    for (const Topic::Slot& slot : std::span(topic.slots).first(topic.listed)) {
      if (std::ranges::count(members, slot.name, &Member::name) > 0)
        throw Error(fmt::format("the port has a field `{}` of its own", slot.name),
                    "list the others, and leave this one out");
      members.push_back({slot.name, sent ? partial(slot.shape.type()) : slot.shape.type()});
      members.back().type.optional = true;
    }
    return {Kind::record, {}, std::move(members)};
  }

  void read_reception(Section& section, Topic topic, const std::string& port) {
    if (std::ranges::any_of(plan_.receptions,
                            [&](const Reception& other) { return other.topic.name == topic.name; }))
      throw Error(fmt::format("another port receives {} already", topic.name),
                  "one port can have several links and publications");
    std::vector<Member> head;
    if (topic.is_object) head = {{"id", {Kind::string}}, {"removed", {Kind::boolean}}};
    if (plan_.stamped) head.push_back({"timestamp", type_of<std::optional<Duration>>()});
    plan_.ports.outputs.push_back({port, port_type(topic, std::move(head), false)});
    const Duration period = topic.spatial ? section.period("period").value_or(Duration{}) : Duration{};
    plan_.receptions.push_back({std::move(topic), period});
  }

  /// Adds those of the attributes that the class has and the user has not listed.
  void add_automatic(Topic& topic, std::initializer_list<const char*> attributes) const {
    const std::vector<std::string> known = attribute_names(fom_, fom_.find(topic.name));
    for (const char* attribute : attributes) {
      if (std::ranges::count(known, attribute) > 0 && !topic.find(attribute))
        topic.add(fom_, attribute, plan_.globe);
    }
  }

  void read_transmission(Section& section, Topic topic, const std::string& port) {
    std::vector<Member> head;
    if (topic.is_object) head = {{"id", {Kind::string}}, {"removed", type_of<std::optional<bool>>()}};
    plan_.ports.inputs.push_back({port, port_type(topic, std::move(head), true)});
    if (topic.is_object && plan_.stamped) add_automatic(topic, {"EntityIdentifier", "UniqueId", "Callsign"});
    Transmission& transmission = plan_.transmissions.emplace_back(std::move(topic));
    if (!transmission.topic.spatial) return;
    transmission.distance = section.number("position_threshold", "m").value_or(1);
    transmission.angle = section.number("angle_threshold", "deg").value_or(3) * std::numbers::pi / 180;
  }

  void read_resolution(Section& mrm) {
    const auto port = mrm.text("units", Need::required);
    const std::vector<std::string> levels = mrm.texts("levels", Need::required);
    if (!port) return;
    std::vector<Port>& inputs = plan_.ports.inputs;
    const auto units = std::ranges::find(inputs, *port, &Port::name);
    if (units == inputs.end()) throw Error(fmt::format("there is no `send.{}` for the units", *port));
    const auto position = static_cast<std::size_t>(units - inputs.begin());
    Topic& topic = plan_.transmissions[position].topic;
    if (topic.name.find(".NETN_Aggregate") == std::string::npos)
      throw Error(fmt::format("`send.{}` must have the class NETN_Aggregate", *port));
    add_automatic(topic, {"Status", "AggregateState", "ParentUnit", "SubunitList"});
    for (const char* field : {"parent", "level"}) units->type.members.push_back({field, {Kind::string}});

    const auto interaction = [&](const std::string& path) {
      return topic_of(fom_, fom_.find(path), {}, plan_.globe);
    };
    plan_.resolution = {position,
                        levels,
                        {},
                        interaction("MRM_Interaction.Response"),
                        interaction("MRM_Interaction.CapabilitiesSupported")};
    for (const auto& [name, declared] : fom_.classes) {
      if (name.find(".MRM_Interaction.Request.") != std::string::npos)
        plan_.resolution->requests.push_back(
            topic_of(fom_, declared, {"EventId", "Federate", "AggregateUnit"}, plan_.globe));
    }
    inputs.push_back({resolution_port, type_of<resolution::SwitchRecord>()});
    plan_.ports.outputs.push_back({resolution_port, type_of<resolution::SwitchRequest>()});
  }

  Section& keys_;
  InputFiles& files_;
  Problems& problems_;
  fom::Fom fom_;
  Plan plan_;
};

}  // namespace

void Topic::add(const fom::Fom& fom, const std::string& attribute, const Globe& globe) {
  const fom::Class& declared = fom.find(name);
  const std::vector<const fom::Attribute*> all = fom.attributes_of(declared);
  const auto found = std::ranges::find(all, attribute, &fom::Attribute::name);
  if (found == all.end()) {
    throw Error(fmt::format("{} has no {}", declared.short_name(), in_quotes(attribute)),
                suggest(attribute, attribute_names(fom, declared), "it has"));
  }
  if (find(attribute)) throw Error(in_quotes(attribute) + " is named twice");
  slots.push_back({attribute, fom::Codec(fom, declared, **found), Shape(fom, (*found)->data_type, globe)});
  if (is_object && !spatial && slots.back().shape.is_spatial()) spatial = slots.size() - 1;
}

std::optional<std::size_t> Topic::find(std::string_view attribute) const {
  const auto found = std::ranges::find(slots, attribute, &Slot::name);
  return found == slots.end() ? std::nullopt : std::optional<std::size_t>(found - slots.begin());
}

Topic topic_of(const fom::Fom& fom, const fom::Class& declared, std::vector<std::string> attributes,
               const Globe& globe) {
  if (attributes.empty()) attributes = attribute_names(fom, declared);
  Topic topic{.name = declared.name, .is_object = declared.is_object(), .listed = attributes.size()};
  for (const std::string& attribute : attributes) topic.add(fom, attribute, globe);
  return topic;
}

Plan read_plan(Section& keys, InputFiles& files) { return PlanReader(keys, files).read(); }

}  // namespace simweft::foreign
