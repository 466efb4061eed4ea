#include "membership.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace simweft::foreign {
namespace {

using What = hla::Event::What;

constexpr std::chrono::milliseconds longest_nap = 10ms;
constexpr unsigned max_refusals = 100;
/// For subscriptions to come, on an RTI that cannot tell when they have.
constexpr std::chrono::milliseconds settling_time = 500ms;

hla::LogicalTime zero_of(hla::TimeType type) {
  return type == hla::TimeType::integer64 ? hla::LogicalTime(std::int64_t{0}) : hla::LogicalTime(0.0);
}

hla::LogicalTime rounded_up(const hla::LogicalTime& time, const hla::LogicalTime& step) {
  if (const double* real = std::get_if<double>(&time))
    return std::ceil(*real / std::get<double>(step)) * std::get<double>(step);
  const std::int64_t whole = std::get<std::int64_t>(time);
  const std::int64_t size = std::get<std::int64_t>(step);
  return whole + (size - whole % size) % size;
}

}  // namespace

// The link blames the flag `--rti`, but this address is from the scenario.
std::unique_ptr<hla::RtiLink> reach(const Connect& connect, const std::string& address) {
  try {
    return connect(address);
  } catch (const InputError& error) {
    throw Error(error.problems().front().message, error.problems().front().hint);
  }
}

Membership::Membership(const Plan& plan, const Connect& connect, const RunSetup& setup)
    : plan_(plan),
      connect_(connect),
      name_(setup.name),
      monitor_(setup.monitor),
      link_(reach(connect, plan.address)),
      origin_(zero_of(plan.joining.time_type)),
      requested_(origin_) {
  link_->join(plan.joining);
}

void Membership::log_once(const Topic::Slot* about, const std::string& line) {
  if (logged_.insert(about).second) log(line + " (said once for each attribute or parameter)");
}

void Membership::get_ready() {
  const auto answered = [&] { return granted_.has_value(); };
  if (plan_.timing) {
    link_->regulate(lookahead());
    wait(answered);
    granted_.reset();
    link_->constrain();
    wait(answered);
    requested_ = *granted_;
    // An RTI grants a latecomer a time like 499.50000000000006, which would show in every timestamp.
    const hla::LogicalTime zero =
        std::exchange(origin_, rounded_up(requested_, logical(plan_.timing->delay, origin_)));
    if (origin_ != zero)
      log(std::visit([](auto time) { return fmt::format("time 0 is the federation's time {}", time); },
                     origin_));
  }
  for (const std::string& federate : plan_.awaited) {
    if (!link_->has_joined(federate)) log(fmt::format("waiting for the federate {} to join", federate));
    wait([&] { return link_->has_joined(federate); });
  }
  // To regulate time, it has heard from every federate already.
  if (!plan_.timing && !plan_.transmissions.empty()) await_subscriptions();
  if (plan_.start_point.empty()) {
    if (plan_.timing && !plan_.awaited.empty())
      log("a federate that has joined but does not yet regulate time may be left behind; `start_point` "
          "prevents that");
    return;
  }
  if (plan_.registers_point && !start_announced_) link_->register_point(plan_.start_point, {});
  log(fmt::format("waiting at the synchronisation point {}", plan_.start_point));
  wait([&] { return start_announced_; });
  link_->achieve_point(plan_.start_point);
  wait([&] { return started_; });
}

/// An RTI may drop what is sent before it has heard of the subscribers.
void Membership::await_subscriptions() {
  const auto answered_within = [&, begin = Clock::now()](Duration patience) {
    wait([&] { return roll_answered_ || Clock::now() - begin >= patience; });
    return roll_answered_;
  };
  const bool asked = link_->call_roll();
  if (answered_within(settling_time) || !asked) return;
  log("waiting until every federate has told its subscriptions");
  if (answered_within(plan_.timeout)) return;
  log(fmt::format("going on without a federate that has taken no callbacks for {}; it may miss what is sent",
                  to_string(plan_.timeout)));
}

void Membership::wait(const std::function<bool()>& ready,
                      const std::function<std::chrono::nanoseconds()>& patience) {
  Clock::time_point reported = Clock::now();
  for (std::chrono::milliseconds nap = 0ms;;) {
    // A flood of callbacks must not keep it from seeing that the wait is over.
    const Clock::time_point enough = Clock::now() + Monitor::patience;
    auto event = link_->poll(nap);
    for (; event; event = link_->poll(0ms)) {
      take(*event);
      if (Clock::now() > enough) break;
    }
    if (!event) keep_watch();
    if (ready()) return;
    if (Clock::now() - reported >= Monitor::patience) {
      monitor_.waiting(name_);
      reported = Clock::now();
    }
    nap = patience ? std::clamp(std::chrono::ceil<std::chrono::milliseconds>(patience()), 0ms, longest_nap)
                   : longest_nap;
  }
}

void Membership::take(hla::Event& event) {
  switch (event.what) {
    case What::pong:
      answered_ = true;
      break;
    case What::roll_answered:
      roll_answered_ = true;
      break;
    case What::regulating:
    case What::constrained:
    case What::granted:
      granted_ = event.payload.time;
      break;
    case What::name_reserved:
    case What::name_refused:
      reserved_[event.name] = event.what == What::name_reserved;
      break;
    case What::point_announced:
      // The others wait at each point for every federate, also for one that has no use for it.
      event.name == plan_.start_point ? void(start_announced_ = true) : link_->achieve_point(event.name);
      break;
    case What::synchronised:
      started_ |= event.name == plan_.start_point;
      break;
    default:
      if (listener) listener(event);
  }
}

void Membership::keep_watch() {
  const Duration since = Clock::now() - pinged_;
  if (!answered_ && since > plan_.timeout) {
    throw Error(fmt::format("the RTI has died, or has not answered for {}", to_string(plan_.timeout)),
                "if it is only slow, raise `timeout`");
  }
  if (!answered_ || since < std::min<Duration>(plan_.timeout, 5s)) return;
  check_server();
  ping();
}

void Membership::ping() {
  answered_ = false;
  pinged_ = Clock::now();
  link_->ping();
}

/// When OpenRTI's server dies, the library carries on alone and answers in its place. Only a new connection
/// tells.
void Membership::check_server() const {
  if (!Problems().attempt({}, [&] { connect_(plan_.address); }))
    throw Error("the RTI has died, or the connection to it is lost");
}

void Membership::leave() {
  wait([&] { return answered_; });
  // An answer to a question that is asked now shows that everything sent before it has arrived.
  ping();
  wait([&] { return answered_; });
  check_server();
  link_->resign();
}

hla::LogicalTime Membership::logical(Duration span, const hla::LogicalTime& from) const {
  const std::int64_t unit = plan_.timing->unit.ns();
  if (const double* real = std::get_if<double>(&from))
    return *real + static_cast<double>(span.ns()) / static_cast<double>(unit);
  std::int64_t whole = 0;
  if (__builtin_add_overflow(std::get<std::int64_t>(from), span.ns() / unit + (span.ns() % unit > 0 ? 1 : 0),
                             &whole))
    throw Error("the federation's time overflows");
  return whole;
}

hla::LogicalTime Membership::lookahead() const {
  return logical(plan_.timing->delay - plan_.interval, zero_of(plan_.timing->type));
}

Time Membership::run_time(const hla::LogicalTime& time) const {
  const Duration unit = plan_.timing->unit;
  if (const double* real = std::get_if<double>(&time)) return unit * (*real - std::get<double>(origin_));
  return unit * (std::get<std::int64_t>(time) - std::get<std::int64_t>(origin_));
}

void Membership::advance(Time time) {
  granted_.reset();
  requested_ = logical(time, origin_);
  link_->request_advance(requested_, hla::Advance::tar);
  wait([&] { return granted_.has_value(); });
}

hla::Payload Membership::envelope(Time now) const {
  hla::Payload payload{.tag = plan_.stamped ? timestamp_tag(now) : ""};
  if (!plan_.timing) return payload;
  payload.time = logical(now + plan_.timing->delay, origin_);
  // The RTI adds the lookahead in its own way, and may round to the next float.
  if (const double* requested = std::get_if<double>(&requested_))
    payload.time = std::max(std::get<double>(*payload.time), *requested + std::get<double>(lookahead()));
  return payload;
}

std::vector<std::string> Membership::reserve(const std::vector<std::string>& ids) {
  std::vector<std::string> names(ids.size());
  std::map<std::string, std::size_t> asked;
  for (unsigned round = 0; std::ranges::count(names, "") > 0; ++round) {
    if (round == max_refusals) throw Error("the RTI refuses the name " + in_quotes(asked.begin()->first));
    asked.clear();
    reserved_.clear();
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (!names[i].empty()) continue;
      // The standard keeps names that begin with HLA for itself.
      const std::string stem = ids[i].starts_with("HLA") || ids[i].empty() ? "~" + ids[i] : ids[i];
      const unsigned count = ++namings_[ids[i]];
      const auto [entry, fresh] = asked.emplace(count == 1 ? stem : fmt::format("{}~{}", stem, count), i);
      if (fresh) link_->reserve_name(entry->first);
    }
    wait([&] { return reserved_.size() >= asked.size(); });
    for (const auto& [name, i] : asked) {
      if (reserved_[name]) directory_.add(ids[i], names[i] = name);
    }
  }
  return names;
}

Channel::Channel(Membership& membership, const Topic& topic) : membership_(membership), topic_(topic) {
  hla::RtiLink& link = membership.link();
  handle_ = topic.is_object ? link.object_class(topic.name) : link.interaction_class(topic.name);
  for (const Topic::Slot& slot : topic.slots)
    fields_.push_back(topic.is_object ? link.attribute(handle_, slot.name)
                                      : link.parameter(handle_, slot.name));
}

void Channel::publish() const {
  topic_.is_object ? membership_.link().publish_objects(handle_, fields_)
                   : membership_.link().publish_interactions(handle_);
}

void Channel::subscribe() const {
  topic_.is_object ? membership_.link().subscribe_objects(handle_, fields_)
                   : membership_.link().subscribe_interactions(handle_);
}

template <class Work>
auto Channel::about(std::size_t slot, Work work) const {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(fmt::format("in {}.{}: {}", topic_.name.substr(topic_.name.find('.') + 1),
                            topic_.slots[slot].name, error.message()),
                error.hint());
  }
}

std::vector<Value> Channel::decode(const hla::Payload& payload) const {
  std::vector<Value> values(fields_.size());
  for (const hla::Datum& datum : payload.data) {
    const auto slot = static_cast<std::size_t>(std::ranges::find(fields_, datum.field) - fields_.begin());
    if (slot == values.size()) continue;
    std::string lacking;
    values[slot] = topic_.slots[slot].codec.decode(datum.bytes, lacking);
    if (!lacking.empty()) membership_.log_once(&topic_.slots[slot], lacking);
  }
  return values;
}

Value Channel::inward(std::size_t slot, const Value& decoded) const {
  if (decoded.is_none()) return {};
  return about(slot, [&] { return topic_.slots[slot].shape.inward(decoded, membership_.directory()); });
}

hla::Datum Channel::encode(std::size_t slot, const Value& given) const {
  const Topic::Slot& used = topic_.slots[slot];
  return {fields_[slot],
          used.codec.encode(about(slot, [&] { return used.shape.outward(given, membership_.directory()); }))};
}

void Channel::send(Time now, const Value& parameters) const {
  hla::Payload payload = membership_.envelope(now);
  for (const auto& [name, value] : parameters.fields()) {
    if (const auto slot = topic_.find(name); slot && !value.is_none())
      payload.data.push_back(encode(*slot, value));
  }
  membership_.link().send(handle_, payload);
}

}  // namespace simweft::foreign
