#include "fake_rti.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <list>
#include <map>
#include <mutex>
#include <set>

#include "simweft/core/error.hpp"

namespace simweft::test {

using hla::Event;
using hla::Handle;
using hla::Payload;
using What = Event::What;

struct FakeFederate {
  std::string name;
  std::deque<Event> events;
  std::multimap<std::int64_t, Event> held;
  std::set<Handle> published;
  std::set<Handle> subscribed;
  std::optional<std::int64_t> lookahead;
  bool constrained = false;
  std::int64_t time = 0;
  std::optional<std::int64_t> request;
  hla::Advance how = hla::Advance::tar;

  /// The time that it will be granted unless more comes.
  std::int64_t aim() const {
    if (!request) return time;
    return how == hla::Advance::nmr && !held.empty() ? std::min(*request, held.begin()->first) : *request;
  }
};

struct FakeObject {
  FakeFederate* owner = nullptr;
  Handle subject = 0;
  std::string name;
};

struct FakeFederation {
  std::list<FakeFederate> federates;
  std::map<Handle, FakeObject> objects;
  std::set<std::string> reserved;
  /// Those who are to achieve the one synchronisation point, and those of them who have not yet.
  std::vector<FakeFederate*> gathering;
  std::set<FakeFederate*> late;

  void broadcast(const FakeFederate* from, Handle subject, const Event& event) {
    for (FakeFederate& to : federates) {
      if (&to == from || !to.subscribed.contains(subject)) continue;
      Event copy = event;
      if (!to.constrained) copy.payload.time.reset();
      if (!copy.payload.time) {
        to.events.push_back(std::move(copy));
        continue;
      }
      const auto time = std::get<std::int64_t>(*copy.payload.time);
      to.held.emplace_hint(to.held.lower_bound(time), time, std::move(copy));
    }
  }

  /// The earliest timestamp that the others could still send to `self`.
  std::int64_t bound(const FakeFederate& self) const {
    std::int64_t floor = INT64_MAX;
    for (const FakeFederate& any : federates) {
      if (any.lookahead) floor = std::min(floor, any.aim() + *any.lookahead);
    }
    std::int64_t bound = INT64_MAX;
    for (const FakeFederate& other : federates) {
      if (&other == &self || !other.lookahead) continue;
      const bool wakeable = other.request && other.how == hla::Advance::nmr;
      bound = std::min(bound, (wakeable ? std::min(other.aim(), floor) : other.aim()) + *other.lookahead);
    }
    return bound;
  }

  void grant() {
    for (FakeFederate& each : federates) {
      if (!each.request || (each.constrained && each.aim() >= bound(each))) continue;
      each.time = each.aim();
      each.request.reset();
      while (!each.held.empty() && each.held.begin()->first <= each.time)
        each.events.push_back(std::move(each.held.extract(each.held.begin()).mapped()));
      each.events.push_back({.what = What::granted, .payload = {.time = each.time}});
    }
  }
};

struct FakeRti::Server {
  Fault fault;
  std::mutex mutex;
  std::condition_variable changed;
  std::map<std::string, FakeFederation> federations;
  std::map<std::string, Handle> names;
  Handle objects = 0;
  int messages = 0;
  int fruitless_polls = 0;
  bool dead = false;
  /// The federate whose links are cut.
  std::string cut;
  Tally tally;
};

namespace {

class FakeLink final : public hla::RtiLink {
 public:
  explicit FakeLink(FakeRti::Server& server) : server_(server) {}
  FakeLink(const FakeLink&) = delete;
  FakeLink& operator=(const FakeLink&) = delete;
  ~FakeLink() override {
    try {
      resign();
    } catch (...) {
      ADD_FAILURE() << "a federate could not resign";
    }
  }

  void join(const hla::Joining& joining) override {
    name_ = joining.federate;
    const Call call(*this);
    if (server_.dead) throw Error("the RTI does not answer");
    federation_ = &server_.federations[federation_name_ = joining.federation];
    if (std::ranges::count(federation_->federates, name_, &FakeFederate::name) > 0)
      throw Error("the name is in use");
    self_ = &federation_->federates.emplace_back(FakeFederate{name_});
  }

  void resign() override {
    const std::lock_guard lock(server_.mutex);
    if (self_ == nullptr) return;
    std::erase_if(federation_->objects, [&](const auto& object) {
      if (object.second.owner != self_) return false;
      if (!server_.dead)
        federation_->broadcast(self_, object.second.subject, {.what = What::removed, .object = object.first});
      return true;
    });
    std::erase(federation_->gathering, self_);
    federation_->federates.remove_if([&](const FakeFederate& each) { return &each == self_; });
    self_ = nullptr;
    federation_->grant();
    if (federation_->federates.empty()) server_.federations.erase(federation_name_);
    server_.changed.notify_all();
  }

  Handle object_class(const std::string& name) override {
    const Call call(*this);
    return server_.names.try_emplace(name, server_.names.size()).first->second;
  }
  Handle attribute(Handle, const std::string& name) override { return object_class(name); }
  Handle interaction_class(const std::string& name) override { return object_class(name); }
  Handle parameter(Handle, const std::string& name) override { return object_class(name); }

  void publish_objects(Handle subject, std::span<const Handle>) override { publish_interactions(subject); }
  void subscribe_objects(Handle subject, std::span<const Handle>) override {
    subscribe_interactions(subject);
  }
  void publish_interactions(Handle subject) override {
    const Call call(*this);
    self_->published.insert(subject);
  }
  void subscribe_interactions(Handle subject) override {
    const Call call(*this);
    self_->subscribed.insert(subject);
    for (const auto& [handle, object] : federation_->objects) {
      if (object.subject == subject && object.owner != self_)
        answer({What::discovered, subject, handle, object.name});
    }
  }

  void reserve_name(const std::string& name) override {
    const Call call(*this);
    answer({.what = federation_->reserved.insert(name).second ? What::name_reserved : What::name_refused,
            .name = name});
  }
  Handle register_object(Handle subject, const std::string& name) override {
    const Call call(*this);
    if (!name.empty() && !federation_->reserved.contains(name)) throw Error("the name is not reserved");
    const Handle object = ++server_.objects;
    federation_->objects[object] = {self_, subject, name};
    pass_on(subject, {What::discovered, subject, object, name});
    return object;
  }
  void update(Handle object, const Payload& payload) override {
    Call call(*this);
    transmit(call, federation_->objects.at(object).subject, {What::reflected, 0, object, {}, payload});
  }
  void delete_object(Handle object, const Payload& payload) override {
    const Call call(*this);
    pass_on(federation_->objects.extract(object).mapped().subject, {What::removed, 0, object, {}, payload});
  }
  void request_values(Handle object, std::span<const Handle> attributes) override {
    const Call call(*this);
    Event event{.what = What::values_wanted, .object = object};
    for (const Handle attribute : attributes) event.payload.data.push_back({attribute});
    federation_->objects.at(object).owner->events.push_back(event);
  }
  void send(Handle subject, const Payload& payload) override {
    Call call(*this);
    transmit(call, subject, {What::received, subject, 0, {}, payload});
  }

  void register_point(const std::string& label, std::span<const std::string> federates) override {
    const Call call(*this);
    for (FakeFederate& each : federation_->federates) {
      if (server_.dead || (!federates.empty() && std::ranges::count(federates, each.name) == 0)) continue;
      federation_->gathering.push_back(&each);
      federation_->late.insert(&each);
      each.events.push_back({.what = What::point_announced, .name = label});
    }
  }
  void achieve_point(const std::string& label) override {
    const Call call(*this);
    if (server_.dead || federation_->late.erase(self_) == 0 || !federation_->late.empty()) return;
    for (FakeFederate* each : federation_->gathering)
      each->events.push_back({.what = What::synchronised, .name = label});
  }
  bool has_joined(const std::string& federate) override {
    const Call call(*this);
    return std::ranges::count(federation_->federates, federate, &FakeFederate::name) > 0;
  }

  void regulate(hla::LogicalTime lookahead) override {
    const Call call(*this);
    self_->lookahead = std::get<std::int64_t>(lookahead);
    answer({.what = What::regulating, .payload = {.time = self_->time}});
  }
  void constrain() override {
    const Call call(*this);
    self_->constrained = true;
    answer({.what = What::constrained, .payload = {.time = self_->time}});
  }
  void request_advance(hla::LogicalTime time, hla::Advance how) override {
    const Call call(*this);
    if (self_->request || std::get<std::int64_t>(time) <= self_->time)
      throw Error("the request is not allowed");
    ++server_.tally.requests;
    if (server_.dead) return self_->events.push_back({.what = What::granted, .payload = {.time = time}});
    self_->request = std::get<std::int64_t>(time);
    self_->how = how;
    federation_->grant();
  }

  void ping() override {
    const Call call(*this);
    answer({What::pong});
  }

  std::optional<Event> poll(std::chrono::milliseconds patience) override {
    std::unique_lock lock(server_.mutex);
    check_connection();
    if (!server_.changed.wait_for(lock, patience, [&] { return !self_->events.empty(); })) {
      if (patience > 0ms) ++server_.fruitless_polls;
      return std::nullopt;
    }
    Event event = std::move(self_->events.front());
    self_->events.pop_front();
    return event;
  }

 private:
  /// Holds the server for one call, and then wakes those who wait.
  struct Call {
    explicit Call(FakeLink& link) : lock(link.server_.mutex), changed(link.server_.changed) {
      link.check_connection();
    }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call() { changed.notify_all(); }

    std::unique_lock<std::mutex> lock;
    std::condition_variable& changed;
  };

  void check_connection() const {
    if (!name_.empty() && name_ == server_.cut) throw Error("the connection was lost");
  }

  void answer(Event event) {
    if (!server_.dead) self_->events.push_back(std::move(event));
  }

  void pass_on(Handle subject, const Event& event) {
    if (!self_->published.contains(subject)) throw Error("the class is not published");
    const auto& time = event.payload.time;
    if (time && (!self_->lookahead ||
                 std::get<std::int64_t>(*time) < self_->request.value_or(self_->time) + *self_->lookahead))
      throw Error("the timestamp is too early");
    if (!server_.dead) federation_->broadcast(self_, subject, event);
  }

  void transmit(Call& call, Handle subject, const Event& event) {
    const Fault& fault = server_.fault;
    const bool strikes = name_ == fault.federate && event.payload.time.has_value() == fault.timestamped &&
                         server_.messages++ == fault.index;
    if (strikes) server_.tally.struck = true;
    switch (strikes ? fault.what : Fault::What::none) {
      case Fault::What::drop:
        return;
      case Fault::What::duplicate:
        pass_on(subject, event);
        break;
      case Fault::What::stall:
        // Long enough for the others to time out, if they took it for the RTI's silence.
        for (const int enough = server_.fruitless_polls + 80;
             server_.fruitless_polls < enough && federation_->federates.size() > 1;)
          server_.changed.wait_for(call.lock, 10ms);
        break;
      case Fault::What::disconnect:
        server_.cut = name_;
        return check_connection();
      case Fault::What::death:
        server_.dead = true;
        break;
      case Fault::What::none:
        break;
    }
    pass_on(subject, event);
  }

  FakeRti::Server& server_;
  std::string name_;
  std::string federation_name_;
  FakeFederation* federation_ = nullptr;
  FakeFederate* self_ = nullptr;
};

}  // namespace

FakeRti::FakeRti(Fault fault) : server_(std::make_unique<Server>()) { server_->fault = std::move(fault); }
FakeRti::~FakeRti() = default;

std::unique_ptr<hla::RtiLink> FakeRti::connect() { return std::make_unique<FakeLink>(*server_); }

FakeRti::Tally FakeRti::tally() const {
  const std::lock_guard lock(server_->mutex);
  Tally tally = server_->tally;
  tally.federations = server_->federations.size();
  return tally;
}

}  // namespace simweft::test
