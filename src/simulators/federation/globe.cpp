#include "globe.hpp"

#include <fmt/format.h>

#include <GeographicLib/AzimuthalEquidistant.hpp>
#include <GeographicLib/Geocentric.hpp>
#include <cmath>
#include <numbers>

#include "simweft/core/error.hpp"

namespace simweft::foreign {
namespace {

using GeographicLib::Geocentric;

constexpr double degree = std::numbers::pi / 180;

/// A point with its north, east and down.
struct Station {
  explicit Station(const Vector& position) {
    std::vector<double> m(9);
    Geocentric::WGS84().Reverse(position[0], position[1], position[2], latitude, longitude, height, m);
    // The library's matrix has east, north and up as its columns.
    level.columns = {{{m[1], m[4], m[7]}, {m[0], m[3], m[6]}, {-m[2], -m[5], -m[8]}}};
  }

  double latitude = 0;
  double longitude = 0;
  double height = 0;
  Axes level;
};

std::vector<Field> place_fields(const Station& station, const std::optional<Globe::Origin>& origin) {
  std::vector<Field> fields{
      {"latitude", station.latitude}, {"longitude", station.longitude}, {"height", station.height}};
  if (!origin) return fields;
  double east = 0;
  double north = 0;
  GeographicLib::AzimuthalEquidistant().Forward(origin->latitude, origin->longitude, station.latitude,
                                                station.longitude, east, north);
  fields.insert(fields.end(), {{"east", east}, {"north", north}});
  return fields;
}

std::optional<double> given_number(const Value& record, const char* name) {
  const Value* field = record.find(name);
  if (field == nullptr || field->is_none()) return std::nullopt;
  if (!std::isfinite(field->number())) throw Error(fmt::format("`{}` is {}", name, field->number()));
  return field->number();
}

}  // namespace

Type Globe::place_type() const {
  const Type metres{Kind::real, "m"};
  Type type{Kind::record,
            {},
            {{"latitude", {Kind::real, "deg"}}, {"longitude", {Kind::real, "deg"}}, {"height", metres}}};
  if (origin) type.members.insert(type.members.end(), {{"east", metres}, {"north", metres}});
  return type;
}

Type Globe::state_type() const {
  Type type = place_type();
  for (const char* name : {"velocity_east", "velocity_north", "velocity_up"})
    type.members.push_back({name, {Kind::real, "m/s"}});
  for (const char* name : {"heading", "pitch", "roll"}) type.members.push_back({name, {Kind::real, "deg"}});
  type.members.push_back({"frozen", {Kind::boolean}});
  return type;
}

Value Globe::place(const Vector& position) const {
  return Value::record(place_fields(Station(position), origin));
}

Value Globe::state(const Motion& motion) const {
  const Station station(motion.position);
  const auto [north, east, down] = station.level.inward(motion.geocentric_velocity());
  const auto [heading, pitch, roll] = station.level.inward(motion.body).angles();
  std::vector<Field> fields = place_fields(station, origin);
  fields.insert(fields.end(), {{"velocity_east", east},
                               {"velocity_north", north},
                               {"velocity_up", 0 - down},
                               {"heading", std::fmod(heading / degree + 360, 360)},
                               {"pitch", pitch / degree},
                               {"roll", roll / degree},
                               {"frozen", motion.frozen}});
  return Value::record(std::move(fields));
}

Vector Globe::position(const Value& place) const {
  auto latitude = given_number(place, "latitude");
  auto longitude = given_number(place, "longitude");
  const auto east = given_number(place, "east");
  const auto north = given_number(place, "north");
  if (!latitude || !longitude) {
    if (!origin || !east || !north)
      throw Error("a place needs `latitude` and `longitude`, or with an `origin`, `east` and `north`");
    GeographicLib::AzimuthalEquidistant().Reverse(origin->latitude, origin->longitude, *east, *north,
                                                  latitude.emplace(), longitude.emplace());
  }
  if (std::abs(*latitude) > 90) throw Error(fmt::format("there is no latitude {}", *latitude));
  const double height = given_number(place, "height").value_or(origin ? origin->height : 0);
  Vector position;
  Geocentric::WGS84().Forward(*latitude, *longitude, height, position[0], position[1], position[2]);
  return position;
}

Motion Globe::motion(const Value& state) const {
  const auto number = [&](const char* name) { return given_number(state, name).value_or(0); };
  const Vector at = position(state);
  const Axes level = Station(at).level;
  const Vector velocity{number("velocity_north"), number("velocity_east"), -number("velocity_up")};
  const auto heading = given_number(state, "heading");
  const Vector angles{heading ? *heading * degree : std::atan2(velocity[1], velocity[0]),
                      number("pitch") * degree, number("roll") * degree};
  return {.position = at,
          .body = level.outward(Axes::from_angles(angles)),
          .velocity = level.outward(velocity),
          .frozen = number("frozen") != 0};
}

}  // namespace simweft::foreign
