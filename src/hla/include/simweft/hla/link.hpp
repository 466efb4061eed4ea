#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

/// Simweft as a federate on somebody else's run-time infrastructure (RTI). See docs/hla.md.
namespace simweft::hla {

/// A class, an attribute, a parameter or an object, as one link numbers them. Two lookups of one thing give
/// one handle. Handles of different sorts, or of attributes of different classes, may be equal.
using Handle = std::uint32_t;

/// HLAinteger64Time or HLAfloat64Time. A federation has one, and its unit is for the federates to agree on.
enum class TimeType : std::uint8_t { integer64, float64 };
/// A time or an interval, of the federation's type.
using LogicalTime = std::variant<std::int64_t, double>;

/// The encoded value of an attribute or a parameter.
struct Datum {
  Handle field = 0;
  std::string bytes;
};

/// What an update, an interaction or a deletion carries.
struct Payload {
  std::vector<Datum> data;
  /// The user-supplied tag.
  std::string tag;
  /// Nothing for receive order. A message that comes in receive order has none, even if it was sent with one.
  std::optional<LogicalTime> time;
};

/// A callback from the RTI. Each sort fills in the members that its comment names.
struct Event {
  enum class What : std::uint8_t {
    /// `object`, its class `subject`, `name`.
    discovered,
    /// `object`, `payload`.
    reflected,
    /// `object`, `payload` without data.
    removed,
    /// provideAttributeValueUpdate: `object`, and `payload` with the attributes as data without bytes.
    values_wanted,
    /// The interaction class `subject`, `payload`.
    received,
    /// `name`.
    name_reserved,
    name_refused,
    /// For synchronisation points: the label as `name`.
    point_registered,
    point_refused,
    point_announced,
    synchronised,
    /// The federate's logical time as `payload.time`.
    regulating,
    constrained,
    granted,
    /// The answer to call_roll().
    roll_answered,
    /// The answer to ping().
    pong,
  };

  What what = What::pong;
  Handle subject = 0;
  Handle object = 0;
  std::string name;
  Payload payload;
};

struct Joining {
  std::string federation;
  std::string federate;
  /// The XML text of the FOM modules, each after those that it depends on.
  std::vector<std::string> modules;
  TimeType time_type = TimeType::integer64;
  /// Whether to destroy first a federation of that name in which nobody is left.
  bool afresh = false;
  /// Whether what this federate sends with a time goes in timestamp order even where the FOM says receive
  /// order.
  bool orders_by_time = false;
};

/// timeAdvanceRequest or nextMessageRequest.
enum class Advance : std::uint8_t { tar, nmr };

/// One federate's connection to an RTI: the HLA services that Simweft uses, each with the standard's meaning.
///
/// Calls come from one thread at a time, and callbacks only through poll(). What the RTI refuses, and a
/// connection that is known to be lost, throw an Error with the RTI's own words. The destructor resigns if
/// need be and disconnects, and never throws.
class RtiLink {
 public:
  virtual ~RtiLink() = default;

  /// Creates the federation unless it exists, and joins it with the modules. It tries again where another
  /// federate destroys the federation in between.
  virtual void join(const Joining& joining) = 0;
  /// Resigns, which deletes this federate's objects, and destroys the federation if nobody is left in it.
  virtual void resign() = 0;

  /// Class names are in full, as "HLAobjectRoot.BaseEntity".
  virtual Handle object_class(const std::string& name) = 0;
  virtual Handle attribute(Handle object_class, const std::string& name) = 0;
  virtual Handle interaction_class(const std::string& name) = 0;
  virtual Handle parameter(Handle interaction_class, const std::string& name) = 0;

  virtual void publish_objects(Handle object_class, std::span<const Handle> attributes) = 0;
  virtual void subscribe_objects(Handle object_class, std::span<const Handle> attributes) = 0;
  virtual void publish_interactions(Handle interaction_class) = 0;
  virtual void subscribe_interactions(Handle interaction_class) = 0;

  /// Answered by `name_reserved` or `name_refused`.
  virtual void reserve_name(const std::string& name) = 0;
  /// `name` has been reserved, or is empty for one of the RTI's choosing.
  virtual Handle register_object(Handle object_class, const std::string& name) = 0;
  virtual void update(Handle object, const Payload& payload) = 0;
  virtual void delete_object(Handle object, const Payload& payload) = 0;
  /// Asks the owner of a discovered object to send these attributes.
  virtual void request_values(Handle object, std::span<const Handle> attributes) = 0;
  virtual void send(Handle interaction_class, const Payload& payload) = 0;

  /// The point is for the joined federates of these names, or for all if there are none.
  virtual void register_point(const std::string& label, std::span<const std::string> federates) = 0;
  virtual void achieve_point(const std::string& label) = 0;
  /// Whether a federate of that name has joined, as far as the RTI has told this one.
  virtual bool has_joined(const std::string& federate) = 0;
  /// Answered by `roll_answered` once the RTI knows every federate's subscriptions to what this one has
  /// published. It is for a federate that does not regulate time. Returns false if the RTI cannot tell.
  virtual bool call_roll() { return false; }

  /// Answered by `regulating`.
  virtual void regulate(LogicalTime lookahead) = 0;
  /// Answered by `constrained`. It also enables asynchronous delivery, so that messages in receive order come
  /// between advances too.
  virtual void constrain() = 0;
  /// Answered by `granted`.
  virtual void request_advance(LogicalTime time, Advance how) = 0;

  /// Asks for something that the RTI's server has to answer, with `pong`. Not every RTI reports its own
  /// death.
  virtual void ping() = 0;

  /// The next callback, for which it waits up to `patience`.
  virtual std::optional<Event> poll(std::chrono::milliseconds patience) = 0;
};

/// Connects to the RTI at `address`, through the link that suits it. Throws an InputError if there is no such
/// link in this build, or if the RTI cannot be reached.
std::unique_ptr<RtiLink> connect(const std::string& address);

}  // namespace simweft::hla
