#pragma once

#include "simweft/models/radio/messages.hpp"

namespace simweft::radio {

/// The radios' physics: a VHF set with a whip antenna over flat ground.
struct LinkBudget {
  Quantity<"Hz"> frequency = 150e6;
  Quantity<"Hz"> bandwidth = 12.5e3;
  Quantity<"m"> antenna_height = 3;
  /// In cables and connectors, less the antennas' gains.
  Quantity<"dB"> system_loss = 0.1;
  Quantity<"dB"> noise_figure = 4;
  /// The least ratio of signal to interference and noise that is understood.
  Quantity<"dB"> required_sinr = 10;
  SIMWEFT_FIELDS(frequency, bandwidth, antenna_height, system_loss, noise_figure, required_sinr)

  /// The share of the power that arrives after `distance` metres: free space up to the crossover distance,
  /// and the two-ray ground model beyond it.
  double gain(double distance) const;
  /// In watts: the receiver's noise, and the weakest signal that it understands or takes for a carrier.
  double noise() const;
  double sensitivity() const;
};

/// A number of decibels as a ratio of powers.
double power_ratio(double decibels);

/// `csma` listens before it sends, and `aloha` does not.
SIMWEFT_ENUM(Access, csma, aloha)

/// How stations share a net.
struct Procedure {
  Access access = Access::csma;
  /// Of data, in bits a second.
  double bit_rate = 9600;
  /// Comes before each transmission. Others notice the carrier only when it is over.
  Duration preamble = 50ms;
  /// A station that finds the net busy, or gets no acknowledgement, waits up to this long, at random.
  Duration backoff = 4s;
  /// With none, nothing is acknowledged either.
  int retries = 2;
  Duration voice_ack = 1s;
  std::int64_t ack_bits = 64;
  /// The messages that a station holds for one net. One more is lost.
  int queue = 8;
  SIMWEFT_FIELDS(access, bit_rate, preamble, backoff, retries, voice_ack, ack_bits, queue)

  /// For how long each holds the channel. Throws an Error for an empty message, or one of more than a day.
  Duration airtime(const Voice& voice) const;
  Duration airtime(const Data& data) const;
  Duration ack_airtime(Medium medium) const;
  /// How long after its transmission a sender waits for the acknowledgement.
  Duration ack_timeout(Medium medium) const { return ack_airtime(medium) + 10ms; }
};

/// Throws a ParameterError for `link` or `procedure`.
void validate(const LinkBudget& link, const Procedure& procedure);
/// Throws an Error unless its position is finite and its power not negative.
void validate(const Station& station);
/// Throws the Error for a message that names a station which the network has not been told of.
[[noreturn]] void unknown_station(const std::string& id);

}  // namespace simweft::radio
