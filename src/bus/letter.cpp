#include "simweft/bus/letter.hpp"

namespace simweft::letter {

void put(std::string& out, const bus::Delivery& delivery) {
  for_each_field(delivery, [&](const std::string&, const auto& field) { put(out, field); });
}

void take(std::string_view& in, bus::Delivery& delivery) {
  for_each_field(delivery, [&](const std::string&, auto& field) { take(in, field); });
}

void put(std::string& out, const bus::Entry& entry) {
  put_all(out, entry.tag, entry.station, entry.index, entry.what, entry.value);
}

void take(std::string_view& in, bus::Entry& entry) {
  take_all(in, entry.tag, entry.station, entry.index, entry.what, entry.value);
}

void put(std::string& out, const RunError& error) {
  put_all(out, error.source(), error.tag(), error.cause(), error.hint());
}

RunError take_error(std::string_view& in) {
  // Braces evaluate from left to right.
  return RunError{take<std::string>(in), take<Tag>(in), take<std::string>(in), take<std::string>(in)};
}

void put(std::string& out, const std::vector<Port>& ports) {
  put(out, ports.size());
  for (const auto& [name, type] : ports)
    put_all(out, name, type.kind, type.unit, type.optional, type.members);
}

void take(std::string_view& in, std::vector<Port>& ports) {
  ports.resize(take<std::size_t>(in));
  for (auto& [name, type] : ports) take_all(in, name, type.kind, type.unit, type.optional, type.members);
}

}  // namespace simweft::letter
