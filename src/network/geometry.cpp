#include <fmt/format.h>
#include <geos_c.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "simweft/core/error.hpp"
#include "touching.hpp"

namespace simweft::network {
namespace {

/// Moves a shape east by `shift`, then scales it.
struct Projection {
  double shift = 0;
  double x_scale = 1;
  double y_scale = 1;
};

class Geos {
 public:
  using Geometry = std::unique_ptr<GEOSGeometry, std::function<void(GEOSGeometry*)>>;

  Geos() {
    GEOSContext_setErrorMessageHandler_r(
        handle(), [](const char* text, void* into) { *static_cast<std::string*>(into) = text; }, &error_);
  }
  Geos(const Geos&) = delete;
  Geos& operator=(const Geos&) = delete;

  GEOSContextHandle_t handle() const { return handle_.get(); }
  [[noreturn]] void fail() const { throw Error("bad geometry: " + error_); }

  Geometry own(GEOSGeometry* geometry) const {
    if (geometry == nullptr) fail();
    return {geometry, [context = handle()](GEOSGeometry* made) { GEOSGeom_destroy_r(context, made); }};
  }

  Geometry make(const Shape& shape, Projection projection = {}) const {
    std::vector<Geometry> parts;
    for (const Shape::Path& path : shape.paths) {
      const auto create = path.size() == 1 ? GEOSGeom_createPoint_r : GEOSGeom_createLineString_r;
      parts.push_back(own(create(handle(), sequence(path, projection))));
    }
    for (const Shape::Polygon& polygon : shape.polygons) {
      std::vector<Geometry> rings;
      for (const Shape::Path& ring : polygon)
        rings.push_back(own(GEOSGeom_createLinearRing_r(handle(), sequence(ring, projection))));
      if (rings.empty()) throw Error("a polygon has no outline");
      std::vector<GEOSGeometry*> raw = released(rings);
      parts.push_back(own(
          GEOSGeom_createPolygon_r(handle(), raw[0], raw.data() + 1, static_cast<unsigned>(raw.size() - 1))));
    }
    if (parts.empty()) throw Error("the geometry is empty");
    if (parts.size() == 1) return std::move(parts.front());
    std::vector<GEOSGeometry*> raw = released(parts);
    return own(GEOSGeom_createCollection_r(handle(), GEOS_GEOMETRYCOLLECTION, raw.data(),
                                           static_cast<unsigned>(raw.size())));
  }

  bool within(const Geometry& a, const Geometry& b, double gap) const {
    const char answer = GEOSDistanceWithin_r(handle(), a.get(), b.get(), gap);
    if (answer > 1) fail();
    return answer == 1;
  }

 private:
  GEOSCoordSequence* sequence(const Shape::Path& path, Projection projection) const {
    if (path.empty()) throw Error("the geometry is empty");
    std::vector<double> flat;
    for (const Point point : path) {
      flat.insert(flat.end(),
                  {(point.x + projection.shift) * projection.x_scale, point.y * projection.y_scale});
    }
    return GEOSCoordSeq_copyFromBuffer_r(handle(), flat.data(), static_cast<unsigned>(path.size()), 0, 0);
  }

  static std::vector<GEOSGeometry*> released(std::vector<Geometry>& owned) {
    std::vector<GEOSGeometry*> raw(owned.size());
    std::ranges::transform(owned, raw.begin(), [](Geometry& one) { return one.release(); });
    return raw;
  }

  std::string error_;
  std::unique_ptr<GEOSContextHandle_HS, void (*)(GEOSContextHandle_t)> handle_{GEOS_init_r(), GEOS_finish_r};
};

/// On the Earth, the longitude and the sine of the latitude make a map that keeps areas.
double ring_area(const Shape::Path& ring, Coordinates coordinates) {
  const bool round = coordinates == Coordinates::geographic;
  const auto north = [&](Point point) { return round ? std::sin(point.y * radians_per_degree) : point.y; };
  double twice = 0;
  for (std::size_t i = 1; i < ring.size(); ++i)
    twice += (ring[i].x - ring[i - 1].x) * (north(ring[i]) + north(ring[i - 1]) - 2 * north(ring[0]));
  return std::abs(twice) / 2 * (round ? radians_per_degree * earth_radius * earth_radius : 1);
}

}  // namespace

double shape_area(const Shape& shape, Coordinates coordinates) {
  double area = 0;
  for (const Shape::Polygon& polygon : shape.polygons) {
    for (std::size_t i = 0; i < polygon.size(); ++i)
      area += (i == 0 ? 1 : -1) * ring_area(polygon[i], coordinates);
  }
  return area;
}

double distance(Point a, Point b, Coordinates coordinates) {
  if (coordinates == Coordinates::plane) return std::hypot(a.x - b.x, a.y - b.y);
  const double north = std::sin((a.y - b.y) * radians_per_degree / 2);
  const double east = std::sin((a.x - b.x) * radians_per_degree / 2);
  const double haversine =
      north * north + std::cos(a.y * radians_per_degree) * std::cos(b.y * radians_per_degree) * east * east;
  return 2 * earth_radius * std::asin(std::min(1.0, std::sqrt(haversine)));
}

void check_point(Point point, Coordinates coordinates) {
  constexpr double farthest = 1e15;
  const bool plane = coordinates == Coordinates::plane;
  if (std::abs(point.x) <= (plane ? farthest : 180) && std::abs(point.y) <= (plane ? farthest : 90)) return;
  if (plane)
    throw Error(fmt::format("bad coordinate: ({}, {}) is not within {:g} m of the origin", point.x, point.y,
                            farthest));
  throw Error(fmt::format("bad coordinate: there is no longitude {} and latitude {}", point.x, point.y),
              R"(longitudes reach ±180 and latitudes ±90; for metres, set coordinates = "plane")");
}

Point centroid(const Shape& shape) {
  if (shape.polygons.empty() && shape.paths.size() == 1 && shape.paths[0].size() == 1)
    return shape.paths[0][0];
  const Geos geos;
  const Geos::Geometry centre = geos.own(GEOSGetCentroid_r(geos.handle(), geos.make(shape).get()));
  Point point;
  if (GEOSGeomGetX_r(geos.handle(), centre.get(), &point.x) != 1 ||
      GEOSGeomGetY_r(geos.handle(), centre.get(), &point.y) != 1) {
    geos.fail();
  }
  return point;
}

void find_touching(std::span<const Shape* const> from, std::span<const Shape* const> to, double gap,
                   Coordinates coordinates, const std::function<void(std::size_t, std::size_t)>& found) {
  const Geos geos;
  auto* const handle = geos.handle();
  std::vector<Geos::Geometry> targets;
  targets.reserve(to.size());
  const auto destroy = [&](GEOSSTRtree* made) { GEOSSTRtree_destroy_r(handle, made); };
  const std::unique_ptr<GEOSSTRtree, decltype(destroy)> tree(GEOSSTRtree_create_r(handle, 10), destroy);
  for (const Shape* shape : to) {
    Geos::Geometry& target = targets.emplace_back(geos.make(*shape));
    GEOSSTRtree_insert_r(handle, tree.get(), target.get(), &target);
  }
  const bool round = coordinates == Coordinates::geographic;
  std::vector<void*> near;
  for (std::size_t i = 0; i < from.size(); ++i) {
    Point low;
    Point high;
    Geos::Geometry source = geos.make(*from[i]);
    GEOSGeom_getXMin_r(handle, source.get(), &low.x);
    GEOSGeom_getYMin_r(handle, source.get(), &low.y);
    GEOSGeom_getXMax_r(handle, source.get(), &high.x);
    GEOSGeom_getYMax_r(handle, source.get(), &high.y);
    // On the Earth, gaps are measured on a flat map that is true at this shape's latitude.
    Projection local;
    if (round) {
      local.y_scale = earth_radius * radians_per_degree;
      local.x_scale = local.y_scale * std::cos((low.y + high.y) / 2 * radians_per_degree);
      source = geos.make(*from[i], local);
    }
    const Point margin{gap / local.x_scale, gap / local.y_scale};
    for (const double shift : {0.0, -360.0, 360.0}) {
      if (shift != 0 && (!round || low.x - margin.x - shift > 180 || high.x + margin.x - shift < -180))
        continue;
      const Shape box{
          {{{low.x - margin.x - shift, low.y - margin.y}, {high.x + margin.x - shift, high.y + margin.y}}}};
      near.clear();
      GEOSSTRtree_query_r(
          handle, tree.get(), geos.make(box).get(),
          [](void* item, void* list) { static_cast<std::vector<void*>*>(list)->push_back(item); }, &near);
      local.shift = shift;
      for (void* item : near) {
        const auto j = static_cast<std::size_t>(static_cast<Geos::Geometry*>(item) - targets.data());
        if (from[i] == to[j]) continue;
        if (round ? geos.within(source, geos.make(*to[j], local), gap) : geos.within(source, targets[j], gap))
          found(i, j);
      }
    }
  }
}

}  // namespace simweft::network
