#include "simweft/models/radio/equipment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "simweft/core/error.hpp"

namespace simweft::radio {
namespace {

constexpr double speed_of_light = 299'792'458;
constexpr double boltzmann = 1.380649e-23;
constexpr double reference_kelvin = 290;
constexpr Duration longest_message = 24h;

Duration checked_length(double length, std::int64_t id) {
  if (length > 0 && length <= longest_message.seconds()) return seconds(length);
  throw Error(
      fmt::format("message {} would last {} s, but must last more than 0 s and at most a day", id, length));
}

}  // namespace

double power_ratio(double decibels) { return std::pow(10, decibels / 10); }

double LinkBudget::gain(double distance) const {
  const double free_space = speed_of_light / frequency / (4 * std::numbers::pi * distance);
  const double two_ray = antenna_height * antenna_height / (distance * distance);
  const double amplitude = std::min({free_space, two_ray, 1.0});
  return amplitude * amplitude / power_ratio(system_loss);
}

double LinkBudget::noise() const {
  return boltzmann * reference_kelvin * bandwidth * power_ratio(noise_figure);
}

double LinkBudget::sensitivity() const { return noise() * power_ratio(required_sinr); }

Duration Procedure::airtime(const Voice& voice) const {
  checked_length(voice.duration.seconds(), voice.id);
  return preamble + voice.duration;
}

Duration Procedure::airtime(const Data& data) const {
  return preamble + checked_length(static_cast<double>(data.bits) / bit_rate, data.id);
}

Duration Procedure::ack_airtime(Medium medium) const {
  return preamble + (medium == Medium::voice ? voice_ack : seconds(static_cast<double>(ack_bits) / bit_rate));
}

void validate(const LinkBudget& link, const Procedure& procedure) {
  const auto within = [](const char* table, const char* name, double value, double low, double high) {
    if (!(value >= low && value <= high))
      throw ParameterError(table, fmt::format("needs `{}` from {} to {}", name, low, high));
  };
  within("link", "frequency", link.frequency, 1e3, 1e12);
  within("link", "bandwidth", link.bandwidth, 1, 1e12);
  within("link", "antenna_height", link.antenna_height, 0.01, 1e5);
  within("link", "system_loss", link.system_loss, -100, 100);
  within("link", "noise_figure", link.noise_figure, 0, 100);
  within("link", "required_sinr", link.required_sinr, 0, 100);
  within("procedure", "bit_rate", procedure.bit_rate, 1, 1e9);
  within("procedure", "preamble", procedure.preamble.seconds(), 0, 3600);
  within("procedure", "backoff", procedure.backoff.seconds(), 0.001, 3600);
  within("procedure", "retries", procedure.retries, 0, 1000);
  within("procedure", "voice_ack", procedure.voice_ack.seconds(), 0.001, 3600);
  within("procedure", "ack_bits", static_cast<double>(procedure.ack_bits), 1, 1e4);
  within("procedure", "queue", procedure.queue, 1, 1e6);
}

void validate(const Station& station) {
  if (std::isfinite(station.x + station.y + station.power) && station.power >= 0) return;
  throw Error(
      fmt::format("station {} needs a finite position, and a power of at least 0 W", in_quotes(station.id)));
}

void unknown_station(const std::string& id) {
  throw Error("a message names the unknown station " + in_quotes(id),
              "send each station to the input `stations` before its first message");
}

}  // namespace simweft::radio
