#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace simweft::results::schema {

/// "SWFT", in the file's header.
inline constexpr std::int64_t application_id = 0x53574654;
inline constexpr std::int64_t format = 1;

/// A message's key is its run's number followed by this many bits of `seq`. Each run's rows thus lie together
/// and in order without an index, which would cost two thirds of the speed of recording.
inline constexpr int seq_bits = 36;
constexpr std::int64_t first_key(std::int64_t run) { return run << seq_bits; }

/// A writer confirms its runs once a `heartbeat`. After `silence` without that, the views show them as
/// failed.
inline constexpr std::chrono::seconds heartbeat{1};
inline constexpr std::chrono::seconds silence{10};
inline constexpr const char* abandoned = "the process ended before the run did";

/// The statements that make an empty database a results file.
std::string definition();

}  // namespace simweft::results::schema
