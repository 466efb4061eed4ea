#include "simweft/core/units.hpp"

#include "layout.hpp"
#include "simweft/core/text.hpp"

namespace simweft::fom {

std::string known_unit(std::string_view units) {
  // Spellings of published FOMs that would be refused or misread.
  static const std::map<std::string, std::string> spellings{{"degree_celsius_(c)", "degC"},
                                                            {"revolutions_per_minute_(rpm)", "rpm"},
                                                            {"rpm", "rpm"},
                                                            {"rpm/s", "rpm/s"},
                                                            {"degree", "deg"},
                                                            {"degrees/second", "deg/s"},
                                                            {"meters_squared", "m2"},
                                                            {"interrogations/second", "Hz"},
                                                            {"n/a", ""},
                                                            {"na", ""}};
  if (units.empty()) return {};
  if (const auto found = spellings.find(plain_name(units)); found != spellings.end()) return found->second;
  // "meter per second (m/s)" gives its symbol in brackets.
  const std::size_t bracket = units.find(" (");
  if (bracket != std::string_view::npos && units.ends_with(')'))
    units = units.substr(bracket + 2, units.size() - bracket - 3);
  // Prose would be read as a product of units.
  if (units.find(' ') != std::string_view::npos) return {};
  Problems ignored;
  return ignored.attempt({}, [&] { check_unit(units); }) ? std::string(units) : std::string();
}

}  // namespace simweft::fom
