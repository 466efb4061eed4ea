#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

/// Lists every data member of the enclosing struct, once. Binding parameters, `describe`, recording and
/// saving all read this list. A member that is left out is a compile error.
#define SIMWEFT_FIELDS(...)                                                  \
  static constexpr std::string_view simweft_names() { return #__VA_ARGS__; } \
  auto simweft_fields() { return std::tie(__VA_ARGS__); }                    \
  auto simweft_fields() const { return std::tie(__VA_ARGS__); }              \
  void simweft_fields_must_list_every_member() const { [[maybe_unused]] const auto& [__VA_ARGS__] = *this; }

/// Declares an `enum class`, at namespace scope, whose names can be written in a scenario and are recorded.
#define SIMWEFT_ENUM(Name, ...)                   \
  enum class Name : std::uint8_t { __VA_ARGS__ }; \
  [[maybe_unused]] constexpr std::string_view simweft_names(Name) { return #__VA_ARGS__; }

namespace simweft {

template <class T>
concept HasFields = requires { T::simweft_names(); };

template <class T>
concept NamedEnum = std::is_enum_v<T> && requires(T value) { simweft_names(value); };

/// A string literal as a template argument: the "m3" of Quantity<"m3">.
template <std::size_t Size>
struct Literal {
  constexpr Literal(const char (&literal)[Size]) {
    for (std::size_t i = 0; i < Size; ++i) text[i] = literal[i];
  }
  constexpr std::string_view view() const { return {text, Size - 1}; }

  char text[Size]{};
};

/// A double in a declared unit. A scenario may give it in any unit of the same dimension.
template <Literal Unit>
struct Quantity {
  constexpr Quantity(double number = 0) : value(number) {}
  /// References, so that a constant one binds to the arguments of `std::min<double>` and its like.
  constexpr operator const double&() const { return value; }
  constexpr operator double&() { return value; }

  double value;
};

namespace detail {
std::vector<std::string> split_names(std::string_view list);
}

/// The names of a struct's fields, or of an enumeration's values.
template <class T>
const std::vector<std::string>& names_of() {
  static const std::vector<std::string> names = [] {
    if constexpr (NamedEnum<T>) {
      return detail::split_names(simweft_names(T{}));
    } else if constexpr (HasFields<T>) {
      return detail::split_names(T::simweft_names());
    } else {
      return std::vector<std::string>{};
    }
  }();
  return names;
}

/// Calls `visit(name, field)` for each field in the order of the list. An empty struct needs no list.
template <class T, class Visit>
void for_each_field(T& object, Visit&& visit) {
  using Plain = std::remove_const_t<T>;
  if constexpr (HasFields<Plain>) {
    const std::string* name = names_of<Plain>().data();
    std::apply([&](auto&... field) { (visit(*name++, field), ...); }, object.simweft_fields());
  } else {
    static_assert(std::is_empty_v<Plain>, "list this struct's members with SIMWEFT_FIELDS");
  }
}

}  // namespace simweft
