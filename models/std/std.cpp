#include "simweft/models/std.hpp"

#include "simweft/devs/registry.hpp"
#include "simweft/models/std/channel.hpp"
#include "simweft/models/std/router.hpp"
#include "simweft/models/std/server.hpp"
#include "simweft/models/std/sink.hpp"
#include "simweft/models/std/source.hpp"

namespace simweft::standard {

void add_models(Registry& registry) {
  registry.add<Source>("std.Source", "sends 1, 2, 3 and so on, an interval apart");
  registry.add<Server<Value>>("std.Server",
                              "a first-come, first-served queue in front of one or more servers");
  registry.add<Delay<Value>>("std.Delay", "holds each message for a while");
  registry.add<Channel<Value>>("std.Channel", "a delay that loses some messages");
  registry.add<Router<Value>>("std.Router", "sends each message on by one of several ways");
  registry.add<Sink<Value>>("std.Sink", "counts messages");
}

}  // namespace simweft::standard
