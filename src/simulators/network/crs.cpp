#include "crs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "simweft/core/error.hpp"
#include "simweft/core/json.hpp"

namespace simweft::network {
namespace {

// Codes of the EPSG registry.
/// WGS 84 (also with heights), NAD27, NAD83 (also of 2011), ETRS89, GDA94, GDA2020, NZGD2000, SIRGAS 2000,
/// Korea 2000, JGD2000, JGD2011 and CGCS2000.
constexpr std::array crs_in_degrees{4326, 4979, 4267, 4269, 6318, 4258, 4283,
                                    7844, 4167, 4674, 4737, 4612, 6668, 4490};
/// Mercator's projection, as web maps use it and as they do not.
constexpr std::array crs_of_mercator{3857, 3785, 900913, 102100, 102113, 3395};
/// UTM on WGS 84 (north and south), ETRS89 and NAD83, and Korea 2000's unified system and four belts.
constexpr auto crs_in_metres = std::to_array<std::pair<int, int>>(
    {{32601, 32660}, {32701, 32760}, {25828, 25837}, {26901, 26923}, {5179, 5179}, {5185, 5188}});

/// Such as "urn:ogc:def:crs:EPSG::5186" or "EPSG:5186".
std::string crs_name(const Value& crs) {
  const Value* properties = crs.kind() == Kind::record ? crs.find("properties") : nullptr;
  if (properties != nullptr && properties->kind() == Kind::record) {
    const Value* name = properties->find("name");
    if (name != nullptr && name->kind() == Kind::string) return name->text();
    if (const Value* code = properties->find("code")) return "EPSG:" + to_json(*code);
  }
  return crs.kind() == Kind::string ? crs.text() : to_json(crs);
}

/// 0 if the name ends in none.
int crs_code(std::string_view name) {
  if (name.ends_with("CRS84") || name.ends_with("CRS83") || name.ends_with("CRS27"))
    return crs_in_degrees.front();
  int code = 0;
  std::from_chars(name.begin() + (name.find_last_of(":/") + 1), name.end(), code);
  return code;
}

}  // namespace

Coordinates coordinates_of(const Value& crs, std::optional<Coordinates> declared) {
  if (crs.is_none()) return declared.value_or(Coordinates::geographic);
  const std::string name = crs_name(crs);
  const int code = crs_code(name);
  const auto refusal = [&](std::string_view why, std::string hint) {
    return Error(fmt::format("the file's `crs`, {}, {}", in_quotes(name), why), std::move(hint));
  };
  const std::string export_again = "export the file in WGS 84 (EPSG:4326)";
  if (std::ranges::count(crs_of_mercator, code) > 0)
    throw refusal("is Mercator's projection, which stretches distances and areas", export_again);
  if (std::ranges::count(crs_in_degrees, code) > 0) {
    if (declared == Coordinates::plane) throw refusal("is in degrees", R"(remove coordinates = "plane")");
    return Coordinates::geographic;
  }
  if (std::ranges::any_of(crs_in_metres,
                          [&](auto codes) { return code >= codes.first && code <= codes.second; })) {
    if (declared == Coordinates::geographic)
      throw refusal("is in metres", R"(remove coordinates = "geographic")");
    return Coordinates::plane;
  }
  if (declared) return *declared;
  throw refusal("is not one whose unit Simweft knows",
                R"(set `coordinates` to "plane" if it is in metres, or "geographic" if in degrees; or )" +
                    export_again);
}

}  // namespace simweft::network
