#pragma once

#include <cstddef>

#include "simweft/results/run.hpp"

namespace simweft::results {

/// Roughly the bytes that a value holds outside itself, which is what bounds batches and queues.
inline std::size_t footprint(const Value& value) {
  std::size_t bytes = 0;
  switch (value.kind()) {
    case Kind::string:
    case Kind::bytes:
    case Kind::enumeration:
      return sizeof(std::string) + value.text().size();
    case Kind::list:
      for (const Value& item : value.items()) bytes += sizeof item + footprint(item);
      return bytes;
    case Kind::record:
      for (const Field& field : value.fields()) bytes += sizeof field + footprint(field.value);
      return bytes;
    case Kind::variant:
      return sizeof(Field) + footprint(value.alternative().value);
    default:
      return 0;
  }
}

inline std::size_t footprint(const Trace& trace) {
  std::size_t bytes = trace.rows.capacity() * sizeof(Trace::Row) + trace.texts.capacity();
  for (const Trace::Row& row : trace.rows) bytes += footprint(row.value);
  return bytes;
}

}  // namespace simweft::results
