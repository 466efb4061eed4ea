#include "simweft/network/network.hpp"

#include <sys/resource.h>

#include <cmath>

#include "simweft/models/net.hpp"
#include "workloads.hpp"

namespace simweft::bench {
namespace {

using network::Connection;

/// The one that a scenario gets, and no copy that is compiled here.
const network::ComponentType& built_in_averager() {
  static const Registry registry = [] {
    Registry models;
    net::add_models(models);
    return models;
  }();
  return dynamic_cast<const network::ComponentType&>(registry.at("net.Averager"));
}

network::Plan linked_averagers(network::Population sites, Connection connection) {
  network::Plan plan;
  plan.max_components = network::most_components;
  plan.max_links = network::most_links;
  plan.step = 1s;
  plan.add(std::move(sites));
  connection.kind = plan.kind("near");
  connection.from = connection.to = {0};
  plan.connections.push_back(std::move(connection));
  return plan;
}

}  // namespace

/// Components scattered at one a square metre, each linked to those within 1.4 m: about six.
Figures connect_by_radius(const Arguments& arguments) {
  const std::int64_t count = arguments.number(1);
  Timer timer;
  network::Population sites("site", built_in_averager());
  sites.add(static_cast<std::size_t>(count));
  sites.area = {std::sqrt(count), std::sqrt(count)};
  const network::Plan plan =
      linked_averagers(std::move(sites), {.method = Connection::Method::radius, .distance = 1.4});
  const network::Network network(plan, Random(1, 0));
  const double build = timer.lap();
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return {{"build_s", build},
          {"components", count},
          {"links", network.links("near").size()},
          {"peak_mb", static_cast<double>(usage.ru_maxrss) / 1024}};
}

/// Neighbour averaging on a square torus with eight neighbours a cell. mesa_average.py does the same.
Figures average(const Arguments& arguments) {
  const auto side = static_cast<std::uint32_t>(arguments.number(1, 3));
  const std::int64_t steps = arguments.number(2);
  Timer timer;
  network::Population sites("site", built_in_averager());
  sites.add_grid(side, side, 1);
  for (std::size_t i = 0; i < sites.size(); ++i) sites.set(i, Value::record({{"value", i % 101}}));
  const network::Plan plan =
      linked_averagers(std::move(sites), {.method = Connection::Method::grid, .count = 8, .wrap = true});
  network::Network network(plan);
  const double build = timer.lap();
  network.run(Duration(1s) * steps);
  const double run = timer.lap();
  double squares = 0;
  for (const network::Peer site : network.components())
    squares += std::pow(site.state<net::Averager>().value, 2);
  return {{"build_s", build}, {"run_s", run}, {"components", plan.size()}, {"squares", squares}};
}

}  // namespace simweft::bench
