#include "motion.hpp"

#include <algorithm>
#include <cmath>

#include "simweft/core/error.hpp"

namespace simweft::foreign {
namespace {

double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
Vector operator*(double factor, const Vector& a) { return {factor * a[0], factor * a[1], factor * a[2]}; }
Vector operator+(const Vector& a, const Vector& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }

/// A steady turn for some time, by Rodrigues' formula and its integrals.
class Turn {
 public:
  Turn(const Vector& spin, double seconds) : time_(seconds) {
    // Slower turns would drown in the rounding of the formulas below.
    if (const double rate = std::sqrt(dot(spin, spin)); rate > 1e-6) {
      rate_ = rate;
      axis_ = 1 / rate * spin;
    }
    angle_ = rate_ * seconds;
  }

  Vector of(const Vector& vector) const { return mix(vector, 1, std::sin(angle_), 1 - std::cos(angle_)); }

  /// The way covered at a velocity that turns along.
  Vector way_at(const Vector& velocity) const {
    return mix(velocity, time_, (1 - std::cos(angle_)) / rate_, time_ - std::sin(angle_) / rate_);
  }

  /// The way that an acceleration adds which turns along.
  Vector way_under(const Vector& acceleration) const {
    const double sine = std::sin(angle_);
    const double cosine = std::cos(angle_);
    const double straight = time_ * time_ / 2;
    return mix(acceleration, straight, (sine - angle_ * cosine) / (rate_ * rate_),
               straight - (cosine + angle_ * sine - 1) / (rate_ * rate_));
  }

 private:
  Vector mix(const Vector& vector, double along, double across, double inward) const {
    const Vector sideways = cross(axis_, vector);
    return along * vector + across * sideways + inward * cross(axis_, sideways);
  }

  double time_;
  /// With no turn the axis is zero, and the rate does not matter.
  Vector axis_{};
  double rate_ = 1;
  double angle_ = 0;
};

Value record_of(const std::array<const char*, 3>& names, const Vector& vector) {
  return Value::record({{names[0], vector[0]}, {names[1], vector[1]}, {names[2], vector[2]}});
}

}  // namespace

Axes Axes::from_angles(const Vector& angles) {
  Axes axes;
  for (Vector& column : axes.columns) {
    column =
        Turn({0, 0, 1}, angles[0]).of(Turn({0, 1, 0}, angles[1]).of(Turn({1, 0, 0}, angles[2]).of(column)));
  }
  return axes;
}

Vector Axes::angles() const {
  const auto& [x, y, z] = columns;
  const double level = std::hypot(x[0], x[1]);
  // With x along z, the first and the last turn are about one axis.
  if (level < 1e-9) return {std::atan2(-y[0], y[1]), std::atan2(-x[2], level), 0};
  return {std::atan2(x[1], x[0]), std::atan2(-x[2], level), std::atan2(y[2], z[2])};
}

Vector Axes::outward(const Vector& inner) const {
  return inner[0] * columns[0] + inner[1] * columns[1] + inner[2] * columns[2];
}
Vector Axes::inward(const Vector& outer) const {
  return {dot(columns[0], outer), dot(columns[1], outer), dot(columns[2], outer)};
}
Axes Axes::outward(const Axes& inner) const {
  return {{outward(inner.columns[0]), outward(inner.columns[1]), outward(inner.columns[2])}};
}
Axes Axes::inward(const Axes& outer) const {
  return {{inward(outer.columns[0]), inward(outer.columns[1]), inward(outer.columns[2])}};
}

Motion Motion::from_spatial(const Value& spatial) {
  const auto& [model, state] = spatial.alternative();
  if (state.fields().empty())
    throw Error("the dead-reckoning model " + in_quotes(model) + " gives no position");
  const auto vector = [&state = state](const char* name) {
    const Value* found = state.find(name);
    return found == nullptr ? Vector{} : vector_of(*found);
  };
  return {.position = vector("WorldLocation"),
          .body = Axes::from_angles(vector("Orientation")),
          .velocity = vector("VelocityVector"),
          .acceleration = vector("AccelerationVector"),
          .spin = vector("AngularVelocity"),
          .in_body_axes = model.ends_with('B'),
          .frozen = state.at("IsFrozen").boolean()};
}

Value Motion::spatial() const {
  std::vector<Field> fields{{"WorldLocation", world_location(position)},
                            {"IsFrozen", frozen},
                            {"Orientation", record_of({"Psi", "Theta", "Phi"}, body.angles())}};
  if (velocity == Vector{}) return Value::variant("Static", Value::record(std::move(fields)));
  fields.push_back(
      {"VelocityVector", record_of({"XVelocity", "YVelocity", "ZVelocity"}, geocentric_velocity())});
  return Value::variant("DRM_FPW", Value::record(std::move(fields)));
}

bool Motion::moves() const {
  return !frozen && (velocity != Vector{} || acceleration != Vector{} || spin != Vector{});
}

Motion Motion::after(double seconds) const {
  if (!moves()) return *this;
  const Turn turn(spin, seconds);
  Motion later = *this;
  later.position =
      position + (in_body_axes ? body.outward(turn.way_at(velocity) + turn.way_under(acceleration))
                               : seconds * velocity + seconds * seconds / 2 * acceleration);
  later.velocity = velocity + seconds * acceleration;
  Axes turned;
  for (Vector& column : turned.columns) column = turn.of(column);
  later.body = body.outward(turned);
  return later;
}

double distance(const Vector& a, const Vector& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

double angle_between(const Axes& a, const Axes& b) {
  const auto [x, y, z] = a.inward(b).columns;
  return std::acos(std::clamp((x[0] + y[1] + z[2] - 1) / 2, -1.0, 1.0));
}

Vector vector_of(const Value& record) {
  const std::span<const Field> fields = record.fields();
  if (fields.size() != 3) throw Error("a vector must have three fields");
  return {fields[0].value.number(), fields[1].value.number(), fields[2].value.number()};
}

Value world_location(const Vector& position) { return record_of({"X", "Y", "Z"}, position); }

}  // namespace simweft::foreign
