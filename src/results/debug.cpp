#include "simweft/results/debug.hpp"

#include <fmt/format.h>

#include "simweft/core/json.hpp"

namespace simweft {

std::string to_string(const DebugEvent& event) {
  constexpr std::size_t longest = 300;
  return fmt::format("{}: {} {}: {}", to_string(event.tag), event.what, event.place,
                     abridged_json(event.value, longest));
}

void DebugTrace::attach(Bus& bus) {
  bus.observe(*this);
  bus.trace(*this, window_.from, window_.to);
}

std::string DebugTrace::path(const Link& link) const {
  return scheme_.output_path(link.from) + " -> " + scheme_.input_path(link.to);
}

void DebugTrace::keep(DebugEvent event) {
  monitor_.log("debug", to_string(event));
  writer_.append(run_, std::move(event));
}

void DebugTrace::sent(Tag tag, Endpoint from, const Value& value) {
  if (window_.holds(tag.time)) keep({tag, "sent", scheme_.output_path(from), value});
}

void DebugTrace::delivered(Tag tag, const Link& link, Tag /*sent*/, const Value& value) {
  keep({tag, "delivered", path(link), value});
}

void DebugTrace::undelivered(Tag arrival, const Link& link, Tag sent, const Value& value) {
  keep({sent, "undelivered", fmt::format("{}, due at {}", path(link), to_string(arrival.time)), value});
}

void DebugTrace::dropped(Tag tag, Endpoint from, const Value& value) {
  keep({tag, "dropped", scheme_.output_path(from), value});
}

void DebugTrace::stepped(Tag tag, std::uint32_t simulator, const Value& state) {
  keep({tag, "state", scheme_.participants()[simulator].name, state});
}

}  // namespace simweft
