#include "probes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "simweft/core/error.hpp"

namespace simweft::continuous {
namespace {

/// In seconds.
constexpr double shortest_probe = 1e-9;
constexpr double longest_probe = 1e-3;

std::vector<double> rates_at(System& system, double time, std::span<const double> state) {
  std::vector<double> rates(state.size());
  system.derivatives(time, state, rates);
  return rates;
}

std::vector<double> moved(std::span<const double> state, std::vector<double> rates, double way) {
  for (std::size_t i = 0; i < state.size(); ++i) rates[i] = state[i] + way * rates[i];
  return rates;
}

/// In seconds. The equations may not hold far from their trajectory.
double safe_way(std::span<const double> state, std::span<const double> rates) {
  double way = longest_probe;
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (!std::isfinite(rates[i])) return 0;
    way = std::min(way, 1e-3 * (1 + std::abs(state[i])) / std::abs(rates[i]));
  }
  return way;
}

struct Jump {
  std::size_t rate;
  double size;
  /// The state just beyond it.
  std::vector<double> beyond;
};

/// The nearest jump of a rate, along the rates.
std::optional<Jump> find_jump(System& system, double time, std::span<const double> state) {
  const std::vector<double> here = rates_at(system, time, state);
  const auto ahead = [&](double way) { return rates_at(system, time, moved(state, here, way)); };
  const double reach = safe_way(state, here) / 2;
  for (double way = shortest_probe; way <= reach; way *= 4) {
    const std::vector<double> near = ahead(way);
    const std::vector<double> far = ahead(2 * way);
    for (std::size_t i = 0; i < state.size(); ++i) {
      const double size = near[i] - here[i];
      if (!(std::abs(size) > 1e-6 * std::abs(here[i]) && std::abs(far[i] - near[i]) < 0.01 * std::abs(size)))
        continue;
      // A step that is merely steep, such as a tanh, flattens out from close by.
      double low = 0;
      double high = way;
      for (int round = 0; round < 30; ++round) {
        const double middle = (low + high) / 2;
        ((ahead(middle)[i] - here[i]) / size < 0.5 ? low : high) = middle;
      }
      if ((ahead(high)[i] - ahead(low)[i]) / size < 0.25) return std::nullopt;
      return Jump{i, size, moved(state, here, high + way / 100)};
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<double> guard_slopes(System& system, double time, std::span<const double> state,
                                 std::size_t guards, double reach) {
  std::vector<double> slopes(guards);
  const std::vector<double> rates = rates_at(system, time, state);
  reach = std::min(reach, safe_way(state, rates));
  std::vector<double> here(guards);
  std::vector<double> there(guards);
  std::vector<double> earlier(guards);
  system.guards(time, state, here);
  // A slope counts once two ways agree on it. Their ratio is no whole number, so rounding cannot feign that.
  for (double way = shortest_probe; way <= reach && std::ranges::count(slopes, 0) > 0;
       way *= std::numbers::pi) {
    system.guards(time + way, moved(state, rates, way), there);
    for (std::size_t i = 0; i < guards; ++i) {
      const double slope = (there[i] - here[i]) / way;
      if (slopes[i] == 0 && std::abs(slope - earlier[i]) < 0.02 * std::abs(slope)) slopes[i] = slope;
      earlier[i] = slope;
    }
  }
  return slopes;
}

void refuse_sliding(System& system, double time, std::span<const double> state) {
  const std::optional<Jump> out = find_jump(system, time, state);
  const std::optional<Jump> back = out ? find_jump(system, time, out->beyond) : std::nullopt;
  if (!back || back->rate != out->rate || back->size * out->size > 0) return;
  throw Error(
      "the rate of " + system.name(out->rate) +
          " jumps to and fro at a boundary that draws the motion from both sides, as dry friction does",
      "let events switch between sticking and slipping, as in docs/continuous.md, or give the switch a "
      "dead band");
}

}  // namespace simweft::continuous
