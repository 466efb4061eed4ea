#pragma once

#include <string>
#include <vector>

#include "simweft/core/value.hpp"

namespace simweft {

struct Member;

/// The values that a port or a parameter takes.
struct Type {
  /// Kind::none stands for the type `any`, which takes every value.
  Kind kind = Kind::none;
  /// A number's unit; empty if it has none. A duration needs none.
  std::string unit;
  /// A record's fields, a variant's alternatives, an enumeration's names (numbered from 0), or a list's one
  /// element type.
  std::vector<Member> members;
  /// Whether the value may be absent (Kind::none).
  bool optional = false;

  static Type list(Type element);

  bool is_any() const { return kind == Kind::none; }
  bool is_number() const { return kind >= Kind::boolean && kind <= Kind::duration; }
  /// Null if there is no member of that name.
  const Member* find(std::string_view name) const;
  std::vector<std::string> member_names() const;

  friend bool operator==(const Type&, const Type&);
};

struct Member {
  std::string name;
  Type type;

  friend bool operator==(const Member&, const Member&) = default;
};

/// "float (m3)", "list of int", "{id: int, x: float (m)}", "one of fifo, lifo".
std::string to_string(const Type& type);

/// A port is a name and a type.
using Port = Member;

/// What a model or a simulator shows to others. A port is known by its position in its list.
struct Ports {
  std::vector<Port> inputs;
  std::vector<Port> outputs;
};

}  // namespace simweft
