#include "plugin_link.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <thread>
#include <utility>

#include "plugin/interface.h"
#include "simweft/core/error.hpp"
#include "simweft/simulators/temporary_folder.hpp"

namespace simweft::hla {
namespace {

static_assert(static_cast<int>(Event::What::roll_answered) == simweft_roll_answered);

struct RtiPlugin {
  decltype(&simweft_rti2_call) call = nullptr;
  decltype(&simweft_rti2_close) close = nullptr;
};

RtiPlugin load_rti_plugin() {
  Dl_info library{};
  ::dladdr(reinterpret_cast<const void*>(&load_rti_plugin), &library);
  const char* chosen = std::getenv("SIMWEFT_RTI_PLUGIN");  // NOLINT(concurrency-mt-unsafe)
  const auto path = chosen != nullptr && *chosen != 0
                        ? std::filesystem::absolute(chosen)
                        : std::filesystem::path(library.dli_fname).replace_filename("libsimweft-rti.so");
  const std::string hint =
      "set SIMWEFT_RTI_ROOT to where your RTI is installed and build again; see docs/hla.md";
  if (!std::filesystem::exists(path))
    throw InputError({{"--rti"}, "there is no plug-in for an RTI at " + path.string(), hint});
  // RTIs leave threads behind, so it is never unloaded.
  void* module = ::dlopen(path.c_str(), RTLD_NOW);
  const auto find = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(module == nullptr ? nullptr : ::dlsym(module, name));
    if (function == nullptr)
      throw InputError(
          {{"--rti"}, fmt::format("cannot load the plug-in for the RTI: {}", ::dlerror()), hint});
  };
  RtiPlugin plugin;
  find(plugin.call, "simweft_rti2_call");
  find(plugin.close, "simweft_rti2_close");
  return plugin;
}

SimweftBytes bytes_of(const std::string& text) { return {text.data(), text.size()}; }
std::string text_of(SimweftBytes bytes) { return {bytes.data, bytes.size}; }

SimweftRecord at_time(SimweftRecord record, const std::optional<LogicalTime>& time) {
  if (!time) return record;
  const auto* whole = std::get_if<std::int64_t>(&*time);
  record.time_type = whole != nullptr ? simweft_integer_time : simweft_real_time;
  if (whole != nullptr) record.integer = *whole;
  if (whole == nullptr) record.real = std::get<double>(*time);
  return record;
}

/// OpenRTI gives the ambassadors of one process and one address a node in that process, which passes their
/// messages by itself and carries on when the server dies. A fragment makes an address differ.
std::string designator(const std::string& address) {
  constexpr std::string_view scheme = "rti://";
  if (!address.starts_with(scheme) || address.find('#') != std::string::npos) return address;
  const bool has_path = address.find('/', scheme.size()) != std::string::npos;
  std::random_device device;
  return fmt::format("{}{}#{:x}{:x}", address, has_path ? "" : "/", device(), device());
}

class PluginLink final : public RtiLink {
 public:
  explicit PluginLink(const std::string& address) : plugin_(load_rti_plugin()) {
    if (attempt({.what = simweft_connect, .name = bytes_of(designator(address))}) == simweft_done) return;
    const std::string words = text_of(result_.name);
    plugin_.close(ambassador_);
    throw InputError({{"--rti"},
                      fmt::format("cannot reach the RTI at {}: {}", address, words),
                      "start the RTI first; OpenRTI's server is `rtinode -i 127.0.0.1:14321`"});
  }
  PluginLink(const PluginLink&) = delete;
  PluginLink& operator=(const PluginLink&) = delete;

  ~PluginLink() override {
    // An ambassador that could not resign would try again as it is deleted, and block.
    if (federation_.empty() || Problems().attempt({}, [&] { resign(); })) plugin_.close(ambassador_);
  }

  void join(const Joining& joining) override {
    const TemporaryFolder folder;
    std::vector<std::string> paths;
    for (const std::string& module : joining.modules) {
      paths.push_back(fmt::format("{}/module{}.xml", folder.path(), paths.size()));
      if (!(std::ofstream(paths.back()) << module << std::flush)) throw Error("cannot write " + paths.back());
    }
    SimweftRecord record =
        with_texts({.name = bytes_of(joining.federation), .tag = bytes_of(joining.federate)}, paths);
    record.time_type = joining.time_type == TimeType::integer64 ? simweft_integer_time : simweft_real_time;
    const auto as = [&](SimweftService service) {
      record.what = service;
      const int status = attempt(record);
      if (status == simweft_failed) refuse();
      return status;
    };
    if (joining.afresh) as(simweft_destroy);
    // The RTI may take a moment to notice that the last holder of the name was killed.
    for (const auto give_up = Clock::now() + grace;; std::this_thread::sleep_for(10ms)) {
      as(simweft_create);
      const int status = as(simweft_join);
      if (status == simweft_done) break;
      if (Clock::now() < give_up) continue;
      if (status == simweft_missing) refuse();
      throw Error(
          fmt::format("the federation {} has a federate {} already", joining.federation, joining.federate),
          "end the run that uses it, or give this one another `federation.name`");
    }
    federation_ = joining.federation;
    time_type_ = joining.time_type;
    orders_by_time_ = joining.orders_by_time;
  }

  /// OpenRTI waits for over a minute for a dead server to confirm a resignation.
  void resign() override {
    if (unanswered_ == 0) ping();
    while (unanswered_ > 0) {
      if (!poll(10ms) && Clock::now() > pinged_ + grace) throw Error("the RTI does not answer");
    }
    call({.what = simweft_resign});
    attempt({.what = simweft_destroy, .name = bytes_of(std::exchange(federation_, {}))});
  }

  Handle object_class(const std::string& name) override { return named(simweft_object_class, 0, name); }
  Handle attribute(Handle of, const std::string& name) override { return named(simweft_attribute, of, name); }
  Handle interaction_class(const std::string& name) override {
    return named(simweft_interaction_class, 0, name);
  }
  Handle parameter(Handle of, const std::string& name) override { return named(simweft_parameter, of, name); }

  void publish_objects(Handle of, std::span<const Handle> attributes) override {
    call(with_fields({.what = simweft_publish_objects, .subject = of}, attributes));
    if (orders_by_time_) published_[of].insert(published_[of].end(), attributes.begin(), attributes.end());
  }
  void subscribe_objects(Handle of, std::span<const Handle> attributes) override {
    call(with_fields({.what = simweft_subscribe_objects, .subject = of}, attributes));
  }
  void publish_interactions(Handle of) override {
    call({.what = simweft_publish_interactions, .subject = of});
    if (orders_by_time_) call({.what = simweft_order_interactions, .subject = of});
  }
  void subscribe_interactions(Handle of) override {
    call({.what = simweft_subscribe_interactions, .subject = of});
  }

  void reserve_name(const std::string& name) override { named(simweft_reserve_name, 0, name); }
  Handle register_object(Handle of, const std::string& name) override {
    const Handle object = named(simweft_register_object, of, name);
    if (orders_by_time_)
      call(with_fields({.what = simweft_order_attributes, .object = object}, published_[of]));
    return object;
  }
  void update(Handle object, const Payload& payload) override {
    call(with_payload({.what = simweft_update, .object = object}, payload));
  }
  void delete_object(Handle object, const Payload& payload) override {
    call(with_payload({.what = simweft_delete_object, .object = object}, payload));
  }
  void request_values(Handle object, std::span<const Handle> attributes) override {
    call(with_fields({.what = simweft_request_values, .object = object}, attributes));
  }
  void send(Handle of, const Payload& payload) override {
    call(with_payload({.what = simweft_send, .subject = of}, payload));
  }

  void register_point(const std::string& label, std::span<const std::string> federates) override {
    call(with_texts({.what = simweft_register_point, .name = bytes_of(label)}, federates));
  }
  void achieve_point(const std::string& label) override { named(simweft_achieve_point, 0, label); }
  bool has_joined(const std::string& federate) override {
    return call_if_known({.what = simweft_find_federate, .name = bytes_of(federate)});
  }
  bool call_roll() override { return call_if_known({.what = simweft_call_roll}); }

  void regulate(LogicalTime lookahead) override { call(at_time({.what = simweft_regulate}, lookahead)); }
  void constrain() override { call({.what = simweft_constrain}); }
  void request_advance(LogicalTime time, Advance how) override {
    call(at_time({.what = how == Advance::tar ? simweft_request_tar : simweft_request_nmr}, time));
  }

  /// Whether a name is reserved or refused, the server has answered.
  void ping() override {
    reserve_name(ping_name);
    if (unanswered_++ == 0) pinged_ = Clock::now();
  }

  std::optional<Event> poll(std::chrono::milliseconds patience) override {
    // Portico does not wait for less than a second, and OpenRTI not at all once its server is gone.
    const Clock::time_point begin = Clock::now();
    for (Clock::duration waited{};; waited = Clock::now() - begin) {
      call({.what = simweft_poll,
            .real = std::max(0.0, std::chrono::duration<double>(patience - waited).count())});
      if (result_.what != simweft_no_callback) return event();
      if (Clock::now() >= begin + patience) return std::nullopt;
      if (waited > 0ns) std::this_thread::sleep_for(100us);
    }
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr auto grace = 2s;
  static constexpr const char* ping_name = "Simweft.ping";

  int attempt(const SimweftRecord& record) {
    result_ = record;
    return plugin_.call(&ambassador_, &result_);
  }
  [[noreturn]] void refuse() const { throw Error("the RTI says " + text_of(result_.name)); }
  void call(const SimweftRecord& record) {
    if (attempt(record) != simweft_done) refuse();
  }
  bool call_if_known(const SimweftRecord& record) {
    const int status = attempt(record);
    if (status == simweft_failed) refuse();
    return status == simweft_done;
  }
  Handle named(SimweftService service, Handle subject, const std::string& name) {
    call({.what = service, .subject = subject, .name = bytes_of(name)});
    return result_.object;
  }

  template <class Items, class Convert>
  SimweftRecord with_data(SimweftRecord record, const Items& items, Convert convert) {
    data_.clear();
    for (const auto& item : items) data_.push_back(convert(item));
    record.data = data_.data();
    record.count = data_.size();
    return record;
  }
  SimweftRecord with_texts(const SimweftRecord& record, std::span<const std::string> texts) {
    return with_data(record, texts, [](const std::string& text) { return SimweftDatum{0, bytes_of(text)}; });
  }
  SimweftRecord with_fields(const SimweftRecord& record, std::span<const Handle> fields) {
    return with_data(record, fields, [](Handle field) { return SimweftDatum{field, {}}; });
  }
  SimweftRecord with_payload(SimweftRecord record, const Payload& payload) {
    record.tag = bytes_of(payload.tag);
    return with_data(at_time(record, payload.time), payload.data,
                     [](const Datum& datum) { return SimweftDatum{datum.field, bytes_of(datum.bytes)}; });
  }

  Event event() {
    Event event{static_cast<Event::What>(result_.what), result_.subject, result_.object,
                text_of(result_.name)};
    event.payload.tag = text_of(result_.tag);
    for (const SimweftDatum& datum : std::span(result_.data, result_.count))
      event.payload.data.push_back({datum.field, text_of(datum.bytes)});
    if (result_.time_type == simweft_integer_time) event.payload.time = result_.integer;
    if (result_.time_type == simweft_real_time) event.payload.time = result_.real;
    // Portico calls back with floats, whatever the federation's type.
    if (result_.time_type == simweft_real_time && time_type_ == TimeType::integer64)
      event.payload.time = std::int64_t{std::llround(result_.real)};
    const bool answer = event.what == Event::What::name_reserved || event.what == Event::What::name_refused;
    if (!answer || event.name != ping_name) return event;
    --unanswered_;
    pinged_ = Clock::now();
    return {};
  }

  RtiPlugin plugin_;
  void* ambassador_ = nullptr;
  SimweftRecord result_{};
  std::vector<SimweftDatum> data_;
  /// Empty unless it has joined.
  std::string federation_;
  bool orders_by_time_ = false;
  std::map<Handle, std::vector<Handle>> published_;
  TimeType time_type_ = TimeType::integer64;
  int unanswered_ = 0;
  Clock::time_point pinged_;
};

}  // namespace

std::unique_ptr<RtiLink> connect_by_plugin(const std::string& address) {
  return std::make_unique<PluginLink>(address);
}

}  // namespace simweft::hla
