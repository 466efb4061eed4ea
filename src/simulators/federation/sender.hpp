#pragma once

#include "membership.hpp"

namespace simweft::foreign {

/// Turns the messages on one input into objects or interactions of one class.
class Sender {
 public:
  /// Publishes. `registered` counts the objects of all senders.
  Sender(Membership& membership, const Plan& plan, std::uint32_t port, std::int64_t& registered);

  /// The records of one step. One for an object may have fields for any of the topic's slots.
  void send(std::span<const Value> records, Time now);

  /// Answers a request for values, if it is for one of its objects.
  void provide(const hla::Event& request, Time now);
  /// Corrects the others' dead reckoning where it has strayed too far.
  void correct(Time now);
  /// Deletes its objects after all that it has sent of them.
  void withdraw(Time now);

 private:
  struct Fix {
    Motion motion;
    Time time;

    Motion at(Time now) const { return motion.after((now - time).seconds()); }
  };

  struct Object {
    hla::Handle handle = 0;
    /// By slots, as the port has them.
    std::vector<Value> values;
    /// What the model last said, and what the federation was last told.
    std::optional<Fix> truth;
    std::optional<Fix> told;
    /// Whether the model has said anything since.
    bool news = false;
  };

  void register_new(std::span<const Value> records);
  void fill_in(Object& object, const std::string& id);
  void update(Object& object, const Value& record, bool fresh, Time now);
  bool strays(const Object& object, Time now) const;
  void tell(Object& object, std::span<const std::size_t> slots, Time now);

  Membership& membership_;
  const Plan& plan_;
  const Transmission& transmission_;
  Channel channel_;
  std::int64_t& registered_;
  std::map<std::string, Object> objects_;
  std::map<hla::Handle, Object*> by_handle_;
};

}  // namespace simweft::foreign
