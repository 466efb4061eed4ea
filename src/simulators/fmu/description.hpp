#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace simweft::fmu {

inline constexpr const char* description_file = "modelDescription.xml";

/// The types of FMI 3. Those of FMI 2 are among them.
enum class Scalar : std::uint8_t {
  float32,
  float64,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  boolean,
  string,
  binary,
  enumeration,
  clock
};
inline constexpr std::array<std::string_view, 15> scalar_names{
    "Float32", "Float64", "Int8",    "UInt8",  "Int16",  "UInt16",      "Int32", "UInt32",
    "Int64",   "UInt64",  "Boolean", "String", "Binary", "Enumeration", "Clock"};

struct Variable {
  /// The length of an array along one axis: a number, or the value of the variable with this reference.
  struct Dimension {
    std::uint64_t size = 0;
    std::optional<std::uint32_t> reference;
  };
  struct Item {
    std::string name;
    std::int64_t number = 0;
  };

  std::string name;
  std::uint32_t reference = 0;
  Scalar scalar = Scalar::float64;
  /// The standard's words, with its defaults filled in.
  std::string causality;
  std::string variability;
  /// Whether a value may be given for it before the start.
  bool takes_start = false;
  /// As written.
  std::string start;
  std::string description;
  /// In a spelling that core/units.hpp knows, or empty.
  std::string unit;
  std::optional<double> least;
  std::optional<double> greatest;
  std::vector<Dimension> dimensions;
  /// An enumeration's names.
  std::vector<Item> items;

  bool is_structural() const { return causality == "structuralParameter"; }
};

enum class Interface : std::uint8_t { co_simulation, model_exchange };
inline constexpr std::array<std::string_view, 2> interface_names{"co-simulation", "model-exchange"};

/// What an FMU can do through one of its interfaces.
struct Abilities {
  /// The binary's name.
  std::string identifier;
  bool once_per_process = false;
  bool saves_state = false;
  bool varies_step = false;
  bool has_event_mode = false;
  bool returns_early = false;
  bool needs_completed_step = false;
};

/// What an FMU says about itself.
struct Description {
  /// Throws an Error unless `xml` is a model description of FMI 2 or 3.
  explicit Description(std::string_view xml);

  /// 2 or 3.
  int version = 0;
  std::string name;
  std::string summary;
  std::string tool;
  std::string token;
  /// By Interface.
  std::array<std::optional<Abilities>, 2> interfaces;
  bool has_scheduled_execution = false;
  /// The default experiment, in seconds.
  std::optional<double> step;
  std::optional<double> stop;
  std::optional<double> tolerance;
  /// FMI 2 only: an FMU of FMI 3 is asked.
  std::size_t states = 0;
  std::size_t indicators = 0;

  std::vector<Variable> variables;
  /// Positions in `variables`, by name and by alias.
  std::unordered_map<std::string, std::size_t> positions;
};

}  // namespace simweft::fmu
