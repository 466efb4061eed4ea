#pragma once

#include <memory>
#include <string>

#include "simweft/hla/link.hpp"

namespace simweft::test {

/// What goes wrong at one of a federate's updates and interactions.
struct Fault {
  enum class What : std::uint8_t {
    none,
    drop,
    duplicate,
    /// The federate stands still until the others have waited for it for a while.
    stall,
    /// The federate loses its connection, and the RTI removes its objects.
    disconnect,
    /// The RTI dies in silence: sends seem to succeed, every request is granted, and nothing else comes.
    death,
  };

  What what = What::none;
  std::string federate;
  /// Counts from 0 that federate's messages in timestamp order, or those in receive order.
  bool timestamped = false;
  int index = 0;
};

/// An RTI in memory, with integer time. At equal timestamps it delivers the latest message first.
class FakeRti {
 public:
  explicit FakeRti(Fault fault = {});
  ~FakeRti();

  /// May be called on any thread.
  std::unique_ptr<hla::RtiLink> connect();

  struct Tally {
    bool struck = false;
    int requests = 0;
    std::size_t federations = 0;
  };
  Tally tally() const;

  struct Server;

 private:
  std::unique_ptr<Server> server_;
};

}  // namespace simweft::test
