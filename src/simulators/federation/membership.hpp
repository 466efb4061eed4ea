#pragma once

#include <functional>
#include <map>
#include <set>

#include "plan.hpp"
#include "simweft/bus/monitor.hpp"

namespace simweft::foreign {

/// Connects, or throws an Error that has no place.
std::unique_ptr<hla::RtiLink> reach(const Connect& connect, const std::string& address);

/// This process's membership of the federation: the link, the waiting, and the federation's time.
class Membership {
 public:
  /// Connects and joins. `plan` and `connect` must outlive it.
  Membership(const Plan& plan, const Connect& connect, const RunSetup& setup);

  hla::RtiLink& link() { return *link_; }
  Directory& directory() { return directory_; }
  void log(const std::string& line) { monitor_.log(name_, line); }
  void log_once(const Topic::Slot* about, const std::string& line);

  /// Gets the callbacks about objects and interactions. Until it is set there are none.
  std::function<void(hla::Event&)> listener;

  /// Enables time management, and waits for the federates and the point that the plan names.
  void get_ready();
  /// Takes callbacks until `ready`. `patience` says how long it is safe to sleep.
  void wait(const std::function<bool()>& ready,
            const std::function<std::chrono::nanoseconds()>& patience = {});
  /// Returns once the federation has granted `time`.
  void advance(Time time);
  /// Throws unless the RTI is still there, and resigns.
  void leave();

  /// Names for new instances: each id itself, or with a number after it where that is taken.
  std::vector<std::string> reserve(const std::vector<std::string>& ids);

  /// The tag and the timestamp for what is sent at `now`.
  hla::Payload envelope(Time now) const;
  /// The federation's time as the run's.
  Time run_time(const hla::LogicalTime& time) const;

 private:
  using Clock = std::chrono::steady_clock;

  void await_subscriptions();
  void take(hla::Event& event);
  void keep_watch();
  void ping();
  void check_server() const;
  /// Whole numbers round up.
  hla::LogicalTime logical(Duration span, const hla::LogicalTime& from) const;
  hla::LogicalTime lookahead() const;

  const Plan& plan_;
  const Connect& connect_;
  std::string name_;
  Monitor& monitor_;
  std::unique_ptr<hla::RtiLink> link_;
  Directory directory_;
  std::set<const Topic::Slot*> logged_;

  /// The federation's time at the run's time 0, and the latest that was asked for.
  hla::LogicalTime origin_;
  hla::LogicalTime requested_;
  /// The answer to the latest request about time, once it has come.
  std::optional<hla::LogicalTime> granted_;
  bool roll_answered_ = false;
  bool started_ = false;
  bool start_announced_ = false;

  /// The answers to reservations, and how many names each id has had.
  std::map<std::string, bool> reserved_;
  std::map<std::string, unsigned> namings_;

  Clock::time_point pinged_ = Clock::now();
  bool answered_ = true;
};

/// A topic with its handles in the federation.
class Channel {
 public:
  Channel(Membership& membership, const Topic& topic);

  const Topic& topic() const { return topic_; }
  hla::Handle handle() const { return handle_; }
  const std::vector<hla::Handle>& fields() const { return fields_; }
  void publish() const;
  void subscribe() const;

  /// By slots, as the codecs give them; absent for what did not come.
  std::vector<Value> decode(const hla::Payload& payload) const;
  /// A decoded value as the port has it.
  Value inward(std::size_t slot, const Value& decoded) const;
  /// The bytes for a value as the port has it.
  hla::Datum encode(std::size_t slot, const Value& given) const;
  /// Sends an interaction with those of the record's fields that are present.
  void send(Time now, const Value& parameters) const;

 private:
  template <class Work>
  auto about(std::size_t slot, Work work) const;

  Membership& membership_;
  const Topic& topic_;
  hla::Handle handle_;
  std::vector<hla::Handle> fields_;
};

}  // namespace simweft::foreign
