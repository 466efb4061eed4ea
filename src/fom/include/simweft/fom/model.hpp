#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "simweft/core/error.hpp"
#include "simweft/core/type.hpp"

/// Federation object models (IEEE 1516.2): the classes that federates exchange, and their encodings.
namespace simweft::fom {

/// An entry of a FOM's tables of data types. It refers to other entries by name.
struct DataType {
  enum class Form : std::uint8_t { basic, simple, enumerated, array, record, variant };

  struct Enumerator {
    std::string name;
    /// The first is the one that is sent.
    std::vector<std::int64_t> values;

    friend bool operator==(const Enumerator&, const Enumerator&) = default;
  };

  /// A record's field or a variant's alternative.
  struct Part {
    std::string name;
    /// Empty for an alternative that holds nothing.
    std::string data_type;
    /// What selects an alternative, as written: names, ranges "[a..b]" or "HLAother", with commas between.
    std::string enumerators;

    friend bool operator==(const Part&, const Part&) = default;
  };

  std::string name;
  Form form = Form::basic;
  /// The representation of a simple or enumerated type, an array's element, or a variant's discriminant.
  std::string base;
  /// "HLAvariableArray" and the like; free text for a basic type.
  std::string encoding;
  /// An array's, as written: "3", "Dynamic" or "[1..8]", with commas between dimensions.
  std::string cardinality;
  /// A simple type's, in free text.
  std::string units;
  std::vector<Enumerator> enumerators;
  std::vector<Part> parts;
  /// Of a basic type.
  unsigned bits = 0;
  bool little_endian = false;
  Location at;
};

enum class Order : std::uint8_t { receive, timestamp };

/// An attribute of an object class, or a parameter of an interaction class.
struct Attribute {
  std::string name;
  /// Empty if the FOM gives none.
  std::string data_type;
  /// A parameter has that of its class.
  Order order = Order::timestamp;
  std::string semantics;
  /// In a generated FOM: the type that the data type was made from, and that its codec gives back.
  std::optional<Type> native;
  Location at;
};

inline constexpr std::string_view object_root = "HLAobjectRoot";
inline constexpr std::string_view interaction_root = "HLAinteractionRoot";

struct Class {
  /// In full, as an RTI knows it: "HLAobjectRoot.BaseEntity.AggregateEntity".
  std::string name;
  /// Without those that it inherits.
  std::vector<Attribute> attributes;
  /// An interaction class's.
  Order order = Order::timestamp;
  std::string semantics;
  Location at;

  bool is_object() const { return name.starts_with(object_root); }
  /// The name without its root: "BaseEntity.AggregateEntity".
  std::string short_name() const;
};

/// One or more modules, merged.
struct Fom {
  /// Holds the two roots and the data types that the standard predefines.
  Fom();

  std::string name;
  /// By full name. Each class's superclass is here too.
  std::map<std::string, Class, std::less<>> classes;
  std::map<std::string, DataType, std::less<>> data_types;
  /// The labels of its synchronisation points.
  std::vector<std::string> synchronizations;
  /// The files that it was read from, each after those that it builds on. The standard MIM is left out, since
  /// every RTI has it.
  std::vector<std::string> modules;

  /// The one class whose full name ends with the parts in `path`, or an Error with a hint.
  const Class& find(std::string_view path) const;
  /// What a class inherits, from the root down, and then its own.
  std::vector<const Attribute*> attributes_of(const Class& of) const;
};

inline constexpr std::size_t max_module_bytes = std::size_t{64} << 20;

/// Reads modules of the 2000, 2010 or 2025 edition, in any order. Throws an InputError for a file that is no
/// FOM, for definitions that contradict each other, and for a data type that no module declares.
Fom read_modules(std::span<const std::string> paths);

/// A generated FOM as one module of the 2010 edition, with today's date in it.
std::string to_xml(const Fom& fom);

}  // namespace simweft::fom
