#pragma once

#include <optional>
#include <vector>

#include "simweft/core/random.hpp"
#include "simweft/scenario/file.hpp"

namespace simweft::study {

/// The values that one design point sets.
using Levels = std::vector<Override>;

inline constexpr std::size_t most_points = 100'000;

/// As a record, in their order.
Value factors_of(const Levels& levels);
/// A level whose problems are reported where `origin` stands.
Override make_level(std::string name, Value value, const Setting& origin);
/// Whether both names stand for one parameter or path.
bool same_name(std::string_view a, std::string_view b);

/// The entries of a table, in the order in which they are written. Nested tables give dotted paths.
Levels read_levels(const Setting& table, Problems& problems);
/// A list of such tables, each a point.
std::vector<Levels> read_listed(const Setting& list, Problems& problems);

struct Hypercube {
  std::size_t points = 0;
  Random random;
  Location at;
};

/// Each of `points` with every combination of the values in the table `factors`; the last factor changes
/// fastest. The ranges without `levels` are sampled together, by the hypercube.
std::vector<Levels> cross_factors(std::vector<Levels> points, const Setting& factors,
                                  const std::optional<Hypercube>& hypercube, Problems& problems);

/// A factor that is also overridden keeps that one value. Of points that are then equal, the first stays.
void pin(std::vector<Levels>& points, std::span<const Override> overrides);

}  // namespace simweft::study
