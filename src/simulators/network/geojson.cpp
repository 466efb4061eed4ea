#include "geojson.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>

#include "simweft/core/json.hpp"
#include "simweft/core/text.hpp"
#include "simweft/core/units.hpp"
#include "simweft/tables/file_text.hpp"

namespace simweft::network {
namespace {

/// Gives the lines and columns of ever later places in a text.
class Cursor {
 public:
  Cursor(const std::string& path, const char* text) : at_{path, 1, 1}, next_(text) {}

  const Location& advance(const char* place) {
    for (; next_ < place; ++next_) {
      if (*next_ == '\n') {
        ++at_.line;
        at_.column = 1;
      } else if ((*next_ & 0xc0) != 0x80) {
        ++at_.column;
      }
    }
    return at_;
  }

 private:
  Location at_;
  const char* next_;
};

Value member_or_none(const Value& object, std::string_view name) {
  const Value* found = object.kind() == Kind::record ? object.find(name) : nullptr;
  return found == nullptr ? Value() : *found;
}

std::span<const Value> array_of(const Value& value) {
  if (value.kind() != Kind::list)
    throw Error("bad coordinates: expected an array, but got " + in_quotes(to_json(value)));
  return value.items();
}

Point read_position(const Value& value, Coordinates coordinates) {
  const std::span<const Value> numbers = array_of(value);
  const auto is_number = [](const Value& number) {
    return number.is_number() && number.kind() != Kind::boolean;
  };
  if (numbers.size() < 2 || !is_number(numbers[0]) || !is_number(numbers[1])) {
    throw Error("bad coordinate: expected two numbers, but got " + in_quotes(to_json(value)));
  }
  const Point point{numbers[0].number(), numbers[1].number()};
  check_point(point, coordinates);
  return point;
}

Shape::Path read_path(const Value& value, Coordinates coordinates) {
  Shape::Path path;
  for (const Value& position : array_of(value)) path.push_back(read_position(position, coordinates));
  return path;
}

void add_geometry(const Value& geometry, Coordinates coordinates, Shape& shape) {
  const Value type = member_or_none(geometry, "type");
  if (type.kind() != Kind::string) throw Error("the feature has no geometry");
  if (type.text() == "GeometryCollection") {
    const Value parts = member_or_none(geometry, "geometries");
    for (const Value& part : array_of(parts)) add_geometry(part, coordinates, shape);
    return;
  }
  const bool several = type.text().starts_with("Multi");
  const std::string single = type.text().substr(several ? 5 : 0);
  const Value given = member_or_none(geometry, "coordinates");
  for (const Value& part : several ? array_of(given) : std::span(&given, 1)) {
    if (single == "Point") {
      shape.paths.push_back({read_position(part, coordinates)});
    } else if (single == "LineString") {
      shape.paths.push_back(read_path(part, coordinates));
    } else if (single == "Polygon") {
      Shape::Polygon& polygon = shape.polygons.emplace_back();
      for (const Value& ring : array_of(part)) polygon.push_back(read_path(ring, coordinates));
    } else {
      throw Error("unknown type of geometry " + in_quotes(type.text()));
    }
  }
}

Value parse_feature(std::string_view text) {
  try {
    return parse_json(text);
  } catch (const Error&) {
    if (text.find("NaN") == text.npos && text.find("Infinity") == text.npos) throw;
    throw Error("the feature is not valid JSON, which has no NaN or Infinity",
                "write null for a missing value");
  }
}

}  // namespace

FeatureCollection read_features(const std::string& path, const std::string& encoding) {
  const simdjson::padded_string text(tables::read_table_text(path, encoding));
  Cursor cursor(path, text.data());
  Location at{path, 1, 1};
  FeatureCollection collection;
  if (!trimmed(text).starts_with('{'))
    throw InputError(Problem{at, "not a GeoJSON FeatureCollection", "the file must start with {"});
  try {
    // This parser keeps its place in the text, which parse_json() does not.
    simdjson::ondemand::parser parser;
    simdjson::ondemand::document document = parser.iterate(text);
    if (auto crs = document["crs"]; crs.error() == simdjson::SUCCESS)
      collection.crs = parse_json(simdjson::to_json_string(crs.value_unsafe()).value());
    document = parser.iterate(text);
    for (simdjson::ondemand::value item : document["features"].get_array()) {
      at = cursor.advance(item.raw_json_token().begin());
      const Value feature = parse_feature(item.get_object().value().raw_json().value());
      const Value properties = member_or_none(feature, "properties");
      collection.features.push_back({at, member_or_none(feature, "id"),
                                     properties.kind() == Kind::record ? properties : Value::record({}),
                                     member_or_none(feature, "geometry")});
    }
  } catch (const simdjson::simdjson_error& error) {
    throw InputError(Problem{at, "not a GeoJSON FeatureCollection", error.what()});
  } catch (const Error& error) {
    throw InputError(Problem{at, error.message(), error.hint()});
  }
  return collection;
}

PropertyMarks::PropertyMarks(std::span<const Feature> features, const TableFormat& format) : format_(format) {
  for (const Feature& feature : features) {
    for (const auto& [name, value] : feature.properties.fields()) {
      if (!value.is_number()) continue;
      const std::string plain = plain_name(name);
      MarkSurvey& survey = surveys_[plain];
      if (!is_listed(plain, value)) survey.add(value.number());
    }
  }
}

bool PropertyMarks::is_listed(const std::string& property, const Value& value) const {
  const auto own = std::ranges::find_if(
      format_.missing_by_column, [&](const auto& entry) { return plain_name(entry.column) == property; });
  const Missing& missing = own == format_.missing_by_column.end() ? format_.missing : own->missing;
  if (value.kind() == Kind::string) return std::ranges::count(missing.texts, value.text()) > 0;
  return value.is_number() && std::ranges::count(missing.numbers, value.number()) > 0;
}

Value PropertyMarks::checked(const std::string& property, const Value& value) const {
  const std::string plain = plain_name(property);
  if (is_listed(plain, value)) return {};
  if (!value.is_number() || !surveys_.at(plain).suspects(value.number()) ||
      std::ranges::count(format_.not_missing, value.number()) > 0) {
    return value;
  }
  const Error mark = suspected_mark(value.number());
  throw Error(fmt::format("the property `{}`: {}", property, mark.message()), mark.hint());
}

Shape read_shape(const Value& geometry, Coordinates coordinates) {
  Shape shape;
  add_geometry(geometry, coordinates, shape);
  return shape;
}

std::optional<AreaAttribute> AreaAttribute::of(const ColumnChoice& choice, const Type& attributes,
                                               const Value& params) {
  const Member* area = attributes.find("area");
  if (area == nullptr || area->type.kind != Kind::real || area->type.unit.empty() ||
      !Problems().attempt({}, [&] { unit_conversion("m2", area->type.unit); })) {
    return std::nullopt;
  }
  return AreaAttribute{area->type.unit, params.find("area") != nullptr, choice.column("area"),
                       choice.has_unit("area")};
}

void AreaAttribute::fill_in(std::vector<Field>& given, double square_metres) const {
  if (!(square_metres > 0)) return;
  const double area = unit_conversion("m2", unit)(square_metres);
  const auto found = std::ranges::find(given, "area", &Field::name);
  if (found == given.end()) {
    if (!in_params) given.push_back({"area", area});
    return;
  }
  constexpr double furthest = 50;
  const double number = found->value.is_number() ? found->value.number() : area;
  if (has_unit || (number < area * furthest && number > area / furthest)) return;
  throw Error(
      fmt::format("the property `{}` is {:g} {}, but the shape covers {:g} {}", property, number, unit, area,
                  unit),
      fmt::format(R"(give its unit, as in units = {{ {0} = "ha" }}, or take the shape's with ignore = [{0}])",
                  in_quotes(property)));
}

}  // namespace simweft::network
