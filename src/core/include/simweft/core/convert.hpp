#pragma once

#include <functional>

#include "simweft/core/type.hpp"

namespace simweft {

/// Turns values of one type into another. It is empty where they pass as they are, may be shared between
/// threads, and throws an Error for a value that does not fit.
using Conversion = std::function<Value(const Value&)>;

/// How a link turns what `from` sends into what `to` takes, or an Error that says why it cannot.
///
/// Units are converted where both ends have one. Whole numbers widen to floats, but floats never narrow. A
/// record may have more fields than its receiver takes. What comes from `any` is checked value by value.
Conversion conversion(const Type& from, const Type& to);

/// A value that came without a type, from JSON or a port of type `any`, as a value of `type`; or an Error.
/// A whole number fits a float and a whole float an int; a duration is a number of seconds; an enumeration is
/// its name; a variant is a record of one field; and a record's unknown fields are dropped.
Value conform(const Value& value, const Type& type);

}  // namespace simweft
