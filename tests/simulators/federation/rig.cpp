#include "rig.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "simweft/core/convert.hpp"
#include "simweft/fom/codec.hpp"
#include "support/settings.hpp"

namespace simweft::test {
namespace {

using hla::Handle;
using What = hla::Event::What;

std::vector<std::string> rig_modules() {
  const std::filesystem::path folder = shared_data() / "fom";
  return {folder / "netn3/NETN-MRM.xml", folder / "netn3/NETN-BASE.xml",
          folder / "rpr2/RPR_FOM_v2.0_1516-2010.xml"};
}

fom::Codec codec_of(const std::string& data_type) {
  static const fom::Fom model = fom::read_modules(rig_modules());
  return {model, data_type};
}

class ScriptedLink final : public hla::RtiLink {
 public:
  explicit ScriptedLink(FederationRig& rig) : rig_(rig), script_(rig.scripted) {}

  void join(const hla::Joining& joining) override {
    EXPECT_TRUE(joining.modules.front().find("Real-time Platform") != std::string::npos);
  }
  void resign() override { rig_.calls.push_back({"resign"}); }
  Handle object_class(const std::string& name) override {
    return rig_.handle(name.substr(name.rfind('.') + 1));
  }
  Handle attribute(Handle /*of*/, const std::string& name) override { return rig_.handle(name); }
  Handle interaction_class(const std::string& name) override { return object_class(name); }
  Handle parameter(Handle /*of*/, const std::string& name) override { return rig_.handle(name); }
  void publish_objects(Handle of, std::span<const Handle> /*attributes*/) override { note("publish", of); }
  void subscribe_objects(Handle of, std::span<const Handle> /*attributes*/) override {
    note("subscribe", of);
  }
  void publish_interactions(Handle of) override { note("publish", of); }
  void subscribe_interactions(Handle of) override { note("subscribe", of); }

  void reserve_name(const std::string& name) override {
    due_.push_back(
        {.what = std::ranges::count(rig_.taken_names, name) > 0 ? What::name_refused : What::name_reserved,
         .name = name});
  }
  Handle register_object(Handle /*of*/, const std::string& name) override {
    return note("register", rig_.handle(name));
  }
  void update(Handle object, const hla::Payload& payload) override { note("update", object, payload); }
  void delete_object(Handle object, const hla::Payload& payload) override { note("delete", object, payload); }
  void request_values(Handle object, std::span<const Handle> /*attributes*/) override {
    note("request", object);
  }
  void send(Handle of, const hla::Payload& payload) override { note("send", of, payload); }

  void register_point(const std::string& label, std::span<const std::string> /*federates*/) override {
    note("point", rig_.handle(label));
  }
  void achieve_point(const std::string& label) override { note("achieve", rig_.handle(label)); }
  bool has_joined(const std::string& /*federate*/) override { return true; }

  void regulate(hla::LogicalTime lookahead) override {
    lookahead_ = lookahead;
    grant(What::regulating, rig_.joined_at);
  }
  void constrain() override { grant(What::constrained, rig_.joined_at); }
  void request_advance(hla::LogicalTime time, hla::Advance /*how*/) override {
    release(time);
    grant(What::granted, time);
  }
  void ping() override { due_.push_back({What::pong}); }

  std::optional<hla::Event> poll(std::chrono::milliseconds /*patience*/) override {
    release(std::nullopt);
    if (due_.empty()) return std::nullopt;
    hla::Event event = std::move(due_.front());
    due_.pop_front();
    return event;
  }

 private:
  void release(const std::optional<hla::LogicalTime>& time) {
    const auto is_due = [&](const hla::Event& event) { return event.payload.time <= time; };
    std::ranges::copy_if(script_, std::back_inserter(due_), is_due);
    std::erase_if(script_, is_due);
  }

  void grant(What what, hla::LogicalTime time) {
    time_ = time;
    due_.push_back({.what = what, .payload = {.time = time}});
  }

  Handle note(const std::string& verb, Handle subject, const hla::Payload& payload = {}) {
    const auto earliest = [&]<class Number>(Number time) {
      return hla::LogicalTime(time + std::get<Number>(lookahead_));
    };
    if (payload.time && *payload.time < std::visit(earliest, time_)) throw Error("InvalidLogicalTime");
    FederationRig::Call& call = rig_.calls.emplace_back(verb, rig_.name(subject), payload);
    for (const hla::Datum& datum : payload.data) call.data[rig_.name(datum.field)] = datum.bytes;
    return subject;
  }

  FederationRig& rig_;
  std::vector<hla::Event> script_;
  std::deque<hla::Event> due_;
  hla::LogicalTime time_;
  hla::LogicalTime lookahead_;
};

}  // namespace

void FederationRig::SetUp() {
  if (!std::filesystem::exists(rig_modules().front())) GTEST_SKIP() << "the shared FOMs are absent";
}

Handle FederationRig::handle(const std::string& name) {
  if (std::ranges::count(names_, name) == 0) names_.push_back(name);
  return static_cast<Handle>(std::ranges::find(names_, name) - names_.begin());
}

void FederationRig::script(What what, const std::string& object, const std::string& class_name,
                           std::optional<hla::LogicalTime> time, const Data& data, const std::string& tag) {
  hla::Event event{what, handle(class_name), handle(object), object, {.tag = tag, .time = time}};
  for (const auto& [field, encoded] : data) event.payload.data.push_back({handle(field), encoded});
  scripted.push_back(std::move(event));
}

std::unique_ptr<const Blueprint> FederationRig::read(const std::string& keys) {
  const Setting table = settings(fmt::format(
      R"({{"rti": "script", "federation": "drill", "fom": ["{}"], "record": "{}/range.journal", {}}})",
      fmt::join(rig_modules(), R"(", ")"), scratch_.path(), keys));
  Problems problems;
  Section section(table, problems);
  InputFiles files(scratch_.path());
  auto blueprint = foreign::read_federation(
      section, files, [this](const std::string&) { return std::make_unique<ScriptedLink>(*this); });
  section.finish();
  problems.throw_if_any();
  return blueprint;
}

std::vector<FederationRig::Sent> FederationRig::run(const std::string& keys, Time until,
                                                    const std::vector<Stimulus>& inputs) {
  const auto blueprint = read(keys);
  const auto simulator = blueprint->create(setup(until));
  const Ports& ports = simulator->ports();
  std::vector<Sent> sent;
  auto input = inputs.begin();
  for (Tag next = simulator->start();;) {
    const Tag tag = input == inputs.end() ? next : std::min(next, Tag{input->time});
    if (tag.time > until) break;
    std::vector<Message> messages;
    if (tag == next) simulator->output(tag, messages);
    for (const auto& [port, output] : std::exchange(messages, {})) {
      EXPECT_EQ(conform(output, ports.outputs[port].type), output);
      sent.push_back({tag.time, ports.outputs[port].name, output});
    }
    for (; input != inputs.end() && input->time == tag.time; ++input) {
      const auto port = std::ranges::find(ports.inputs, input->port, &Port::name);
      messages.push_back(
          {static_cast<std::uint32_t>(port - ports.inputs.begin()), conform(input->value, port->type)});
    }
    next = simulator->transition(tag, messages);
    EXPECT_GT(next.time, tag.time);
  }
  simulator->finish();
  scripted.clear();
  return sent;
}

std::vector<FederationRig::Call> FederationRig::calls_of(const std::string& verb) const {
  std::vector<Call> found;
  std::ranges::copy_if(calls, std::back_inserter(found), [&](const Call& call) { return call.verb == verb; });
  return found;
}

std::string FederationRig::bytes(const std::string& data_type, const std::string& json) {
  const fom::Codec codec = codec_of(data_type);
  return codec.encode(conform(parse_json(json), codec.type()));
}

Value FederationRig::value(const std::string& data_type, const std::string& bytes) {
  return codec_of(data_type).decode(bytes);
}

}  // namespace simweft::test
