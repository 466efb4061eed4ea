#pragma once

#include <string>
#include <string_view>

#include "simweft/bus/station.hpp"
#include "simweft/core/encoding.hpp"

/// The things that stations exchange, as bytes between processes of one build. put() appends one to a letter,
/// and take() reads one off its front or throws an Error.
namespace simweft::letter {

inline void put(std::string& out, const Value& value) { encode(out, value); }
inline void take(std::string_view& in, Value& value) { value = decode(in); }

inline void put(std::string& out, const std::string& text) { encode(out, text); }
inline void take(std::string_view& in, std::string& text) { text = decode(in).text(); }

inline void put(std::string& out, const FileName& file) { put(out, file.str()); }
inline void take(std::string_view& in, FileName& file) { file = decode(in).text(); }

template <class T>
concept Plain = std::has_unique_object_representations_v<T> && !std::is_pointer_v<T> && !std::is_array_v<T>;

template <Plain T>
void put(std::string& out, const T& item) {
  out.append(reinterpret_cast<const char*>(&item), sizeof item);
}

template <Plain T>
void take(std::string_view& in, T& item) {
  if (in.size() < sizeof item) throw Error("a letter between processes is cut short");
  in.remove_prefix(in.copy(reinterpret_cast<char*>(&item), sizeof item));
}

void put(std::string& out, const bus::Delivery& delivery);
void take(std::string_view& in, bus::Delivery& delivery);

void put(std::string& out, const bus::Entry& entry);
void take(std::string_view& in, bus::Entry& entry);

void put(std::string& out, const RunError& error);
RunError take_error(std::string_view& in);

void put(std::string& out, const std::vector<Port>& ports);
void take(std::string_view& in, std::vector<Port>& ports);

template <class T>
T take(std::string_view& in) {
  T item{};
  take(in, item);
  return item;
}

template <class... Items>
void put_all(std::string& out, const Items&... items) {
  (put(out, items), ...);
}

template <class... Items>
void take_all(std::string_view& in, Items&... items) {
  (take(in, items), ...);
}

}  // namespace simweft::letter
