#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "crs.hpp"
#include "geojson.hpp"
#include "reading.hpp"
#include "simweft/core/text.hpp"
#include "simweft/simulators/devs.hpp"

namespace simweft::network {
namespace {

/// What the populations of one network share while they are read.
struct Census {
  std::span<const Setting> entries;
  std::unordered_map<std::string, Location> ids;
  /// Those of the first components that had positions.
  std::optional<Coordinates> coordinates;
};

/// One row or feature.
struct Item {
  Location at;
  Value given;
  std::optional<std::string> id;
  /// In a grid, its column and row.
  std::optional<Point> position;
};

/// Turns an Error from `work` into an InputError at `at`.
template <class Work>
void located(const Location& at, Work work) {
  try {
    work();
  } catch (const InputError&) {
    throw;
  } catch (const Error& error) {
    throw InputError(Problem{at, error.message(), error.hint()});
  }
}

class PopulationReader {
 public:
  PopulationReader(Section& section, Population& population, Census& census, PlanReading& reading)
      : section_(section),
        population_(population),
        census_(census),
        reading_(reading),
        problems_(reading.problems),
        settable_(population.type->settable()) {}

  void read() {
    const std::size_t before = problems_.size();
    if (const Setting* params = section_.get("params")) {
      params_ = read_parameters(*params, settable_, reading_.files, problems_).value_or(params_);
    }
    const auto count = section_.integer("count", 0);
    const auto grid = read_pair("grid", {Kind::integer});
    const auto area = read_pair("area", {Kind::real, "m"});
    const auto spacing = section_.number("spacing", "m");
    const Setting* file = section_.get("file");
    const Setting* rows = section_.get("rows");
    refuse(count && (grid || file != nullptr || rows != nullptr), "count",
           "goes with none of `grid`, `file` and `rows`");
    refuse(file != nullptr && rows != nullptr, "rows", "does not go with `file`");
    refuse(area && !count, "area", "needs `count`");
    refuse(spacing && !grid, "spacing", "needs `grid`");
    refuse(spacing && !(*spacing > 0), "spacing", "must be above zero");
    const bool sound = problems_.size() == before;
    if (sound && grid) problems_.attempt(section_.at("grid"), [&] { add_grid(*grid, spacing.value_or(1)); });
    if (sound && count) problems_.attempt(section_.at("count"), [&] { add_count(*count, area); });
    if (file != nullptr) {
      read_file(*file, before);
    } else if (rows != nullptr && sound) {
      for (const Setting& row : section_.items("rows")) problems_.attempt(row.at, [&] { add_row(row); });
    } else if (sound && !count && !grid) {
      problems_.attempt(section_.at("params"), [&] { add({section_.at(), params_, population_.name}); });
    }
    cells_.add_to(problems_);
  }

 private:
  void refuse(bool wrong, std::string_view key, std::string_view why) {
    if (wrong) problems_.add(section_.at(key), fmt::format("`{}` {}", key, why));
  }

  std::optional<Point> read_pair(std::string_view key, Type number) {
    const auto value = section_.read(key, Type::list(std::move(number)));
    if (!value) return std::nullopt;
    const std::span<const Value> items = value->items();
    if (items.size() == 2 && items[0].number() > 0 && items[1].number() > 0)
      return Point{items[0].number(), items[1].number()};
    refuse(true, key, "is a width and a height, both above zero");
    return std::nullopt;
  }

  void check_room(double more) const {
    const Plan& plan = reading_.plan;
    if (static_cast<double>(plan.size() + population_.size()) + more <=
        static_cast<double>(plan.max_components))
      return;
    throw Error(fmt::format("the components `{}` pass the limit of {} components", population_.name,
                            plan.max_components),
                "if that is meant, raise `max_components`");
  }

  void use(Coordinates coordinates) {
    const auto known = reading_.declared ? reading_.declared : census_.coordinates;
    if (known.value_or(coordinates) != coordinates) {
      throw Error(coordinates == Coordinates::plane
                      ? "these positions are in metres, but the network's are in degrees"
                      : "these positions are in degrees, but the network's are in metres",
                  R"(`coordinates`, "plane" or "geographic", says how x, y and GeoJSON are meant)");
    }
    census_.coordinates = coordinates;
  }

  void validate_params() const {
    if (population_.size() > 0) located(section_.at("params"), [&] { population_.validate(0); });
  }

  void add_grid(Point size, double spacing) {
    check_room(size.x * size.y);
    use(Coordinates::plane);
    check_point({size.x * spacing, size.y * spacing}, Coordinates::plane);
    population_.add_grid(static_cast<std::uint32_t>(size.x), static_cast<std::uint32_t>(size.y), spacing,
                         params_);
    validate_params();
  }

  void add_count(std::int64_t count, std::optional<Point> area) {
    check_room(static_cast<double>(count));
    if (area) {
      use(Coordinates::plane);
      check_point(*area, Coordinates::plane);
    }
    population_.area = area;
    population_.add(static_cast<std::size_t>(count), params_);
    validate_params();
  }

  bool is_grid() const { return population_.columns > 0; }

  void set_cell(const Item& item) {
    const std::size_t width = population_.columns;
    const std::size_t height = population_.size() / width;
    if (!item.position || item.id) throw Error("a cell of a grid is named by `column` and `row`");
    const auto [x, y] = *item.position;
    if (x < 0 || y < 0 || x >= static_cast<double>(width) || y >= static_cast<double>(height)) {
      throw Error(fmt::format("bad coordinate: the grid has no column {} and row {}", x, y),
                  fmt::format("they count from 0, up to {} and {}", width - 1, height - 1));
    }
    const std::size_t index = static_cast<std::size_t>(y) * width + static_cast<std::size_t>(x);
    claim(population_.id(index), item.at);
    population_.set(index, item.given);
    population_.validate(index);
  }

  void claim(const std::string& id, const Location& at) {
    const auto [earlier, is_new] = census_.ids.emplace(id, at);
    if (is_new) return;
    throw Error("duplicate id " + in_quotes(id),
                fmt::format("it is also at {}:{}", earlier->second.file.str(), earlier->second.line));
  }

  void check_not_reserved(const std::string& id, std::size_t index) const {
    const std::size_t mark = id.rfind('#');
    if (mark == std::string::npos || id == population_.id(index)) return;
    if (std::ranges::count(census_.entries, id.substr(0, mark), &Setting::key) == 0) return;
    throw Error(fmt::format("the id {} is of the form that is kept for clones", in_quotes(id)));
  }

  void add(const Item& item) {
    if (is_grid()) return set_cell(item);
    const std::size_t index = population_.size();
    check_room(1);
    std::string id = item.id ? id_text(*item.id) : population_.id(index);
    check_not_reserved(id, index);
    claim(id, item.at);
    if (index > 0 && item.position.has_value() == population_.positions.empty()) {
      throw Error("some of these components have a position, and others have none");
    }
    if (item.position) {
      check_point(*item.position, *census_.coordinates);
      population_.positions.push_back(*item.position);
    }
    population_.ids.push_back(std::move(id));
    population_.add(1, params_);
    population_.set(index, item.given);
    population_.validate(index);
  }

  /// The names of the two coordinates among those that `has` knows, and their type. Sets the coordinates in
  /// use.
  template <class Has>
  std::optional<std::pair<std::array<std::string, 2>, Type>> find_axes(Has has) {
    if (is_grid()) return {{{"column", "row"}, {Kind::integer}}};
    const auto first_of = [&](std::initializer_list<const char*> names) -> std::optional<std::string> {
      const auto* found = std::ranges::find_if(names, has);
      return found == names.end() ? std::nullopt : std::optional<std::string>(*found);
    };
    const auto east = first_of({"longitude", "lon", "lng", "long"});
    const auto north = first_of({"latitude", "lat"});
    const bool flat = x_ || y_ || has("x") || has("y");
    if (flat && (x_ || y_ || !(east && north) || reading_.declared == Coordinates::plane)) {
      const Coordinates coordinates = reading_.declared.value_or(Coordinates::plane);
      use(coordinates);
      return {
          {{x_.value_or("x"), y_.value_or("y")}, {Kind::real, coordinates == Coordinates::plane ? "m" : ""}}};
    }
    if (!east && !north) return std::nullopt;
    use(Coordinates::geographic);
    return {{{east.value_or("longitude"), north.value_or("latitude")}, {Kind::real}}};
  }

  void add_row(const Setting& row) {
    Section keys(row, problems_);
    Item item{row.at};
    std::vector<std::string> taken{"id"};
    if (const Setting* id = keys.get("id")) item.id = id_text(id->single);
    if (const auto axes = find_axes([&](const char* name) { return row.find(name) != nullptr; })) {
      const auto x = keys.read(axes->first[0], axes->second, Section::Need::required);
      const auto y = keys.read(axes->first[1], axes->second, Section::Need::required);
      if (!x || !y) return;
      item.position = {x->number(), y->number()};
      taken.insert(taken.end(), axes->first.begin(), axes->first.end());
    }
    if (row.form != Setting::Form::table) return;
    if (const auto given = read_other_keys(row, taken, settable_, problems_)) {
      item.given = *given;
      add(item);
    }
  }

  void read_file(const Setting& file, std::size_t problems_before) {
    const auto path = reading_.files.find(file, problems_);
    const std::string name = plain_name(path.value_or(""));
    const ColumnChoice choice(section_, settable_, params_);
    const TableFormat format = read_table_format(section_);
    id_ = section_.text("id");
    x_ = section_.text("x");
    y_ = section_.text("y");
    if (!path || problems_.size() != problems_before) return;
    problems_.attempt(file.at, [&] {
      if (name.ends_with(".geojson") || name.ends_with(".json")) {
        add_features(read_features(*path, format.encoding), format, choice);
      } else {
        std::vector<std::string> expected{id_.value_or("id"), x_.value_or("x"), y_.value_or("y")};
        for (const Member& member : settable_.members) expected.push_back(choice.column(member.name));
        add_table(Table(*path, format, expected), choice);
      }
    });
  }

  void add_table(const Table& table, const ColumnChoice& choice) {
    std::optional<std::size_t> id;
    std::vector<std::size_t> place;
    Type axis;
    located(table.header_at(), [&] {
      id = id_ ? table.column(*id_) : table.find("id");
      if (const auto axes = find_axes([&](const char* name) { return table.find(name).has_value(); })) {
        place = {table.column(axes->first[0]), table.column(axes->first[1])};
        axis = axes->second;
      }
    });
    std::vector<std::string> used;
    if (id) used.push_back(table.columns()[*id].name);
    for (const std::size_t column : place) used.push_back(table.columns()[column].name);
    const std::vector<Value> records = choice.records(table, used);
    for (std::size_t row = 0; row < table.rows() && !cells_.full(); ++row) {
      cells_.attempt([&] {
        Item item{id ? table.at(row, *id) : table.at(row), records[row]};
        if (id) item.id = table.text(row, *id);
        if (!place.empty())
          item.position = {coordinate(table, row, place[0], axis), coordinate(table, row, place[1], axis)};
        if (item.position && !is_grid())
          located(table.at(row, place[0]), [&] { check_point(*item.position, *census_.coordinates); });
        located(item.at, [&] { add(item); });
      });
    }
  }

  static double coordinate(const Table& table, std::size_t row, std::size_t column, const Type& axis) {
    // A header may give the unit of degrees, which needs no converting.
    const auto plain =
        axis.kind == Kind::real && axis.unit.empty() ? table.number(row, column) : std::nullopt;
    return plain && !table.is_suspect(*plain, column) ? *plain : table.value(row, column, axis).number();
  }

  void add_features(const FeatureCollection& collection, const TableFormat& format,
                    const ColumnChoice& choice) {
    const std::vector<Feature>& features = collection.features;
    if (is_grid()) throw Error("the cells of a grid are set from a CSV file");
    use(coordinates_of(collection.crs, reading_.declared));
    std::set<std::string> names;
    for (const Feature& feature : features) {
      for (const Field& property : feature.properties.fields()) names.insert(property.name);
    }
    if (features.empty()) return;
    area_ = AreaAttribute::of(choice, settable_, params_);
    choice.check(std::vector(names.begin(), names.end()), std::array{id_.value_or("id")},
                 features.front().at);
    const PropertyMarks marks(features, format);
    for (const Feature& feature : features) {
      if (cells_.full()) break;
      cells_.attempt([&] { located(feature.at, [&] { add_feature(feature, choice, names, marks); }); });
    }
  }

  void add_feature(const Feature& feature, const ColumnChoice& choice, const std::set<std::string>& names,
                   const PropertyMarks& marks) {
    const auto property = [&](const std::string& name) -> std::optional<Value> {
      const std::string plain = plain_name(name);
      const auto known = names.contains(name) ? names.find(name)
                                              : std::ranges::find_if(names, [&](const std::string& other) {
                                                  return plain_name(other) == plain;
                                                });
      if (known == names.end()) return std::nullopt;
      const Value* value = feature.properties.find(*known);
      return value == nullptr ? Value() : *value;
    };
    Item item{feature.at};
    const std::optional<Value> id = id_ || feature.id.is_none() ? property(id_.value_or("id")) : feature.id;
    if (id_ && !id) throw Error("the feature has no property " + in_quotes(*id_));
    if (id) item.id = id_text(*id);
    Shape shape = read_shape(feature.geometry, *census_.coordinates);
    item.position = centroid(shape);
    Problems problems;
    std::vector<Field> fields;
    for (const auto& [name, type] : choice.attributes().members) {
      std::optional<Value> value = property(choice.column(name));
      if (value) value = marks.checked(choice.column(name), *value);
      if (!value || (value->is_none() && (type.optional || params_.find(name) != nullptr))) continue;
      if (value->is_none() && name == "area" && area_ && !shape.polygons.empty()) continue;
      if (value->is_none())
        throw Error(fmt::format("the feature has no value for `{}`", name),
                    "give one for such features in `params`");
      fields.push_back({name, read_setting({.single = *value, .key = name, .at = feature.at}, type, problems)
                                  .value_or(Value())});
    }
    problems.throw_if_any();
    for (Field& field : fields) field.value = choice.converted(field.name, field.value);
    if (area_) area_->fill_in(fields, shape_area(shape, *census_.coordinates));
    item.given = Value::record(std::move(fields));
    population_.shapes.push_back(std::move(shape));
    add(item);
  }

  Section& section_;
  Population& population_;
  Census& census_;
  PlanReading& reading_;
  Problems& problems_;
  Type settable_;
  Value params_ = Value::record({});
  std::optional<std::string> id_;
  std::optional<std::string> x_;
  std::optional<std::string> y_;
  std::optional<AreaAttribute> area_;
  CellProblems cells_;
};

}  // namespace

void read_components(std::span<const Setting> entries, PlanReading& reading) {
  Census census{entries};
  Problems& problems = reading.problems;
  for (const Setting& entry : entries) {
    const std::size_t before = problems.size();
    if (entry.key.empty() || entry.key.find_first_of(".#") != std::string::npos) {
      problems.add(entry.key_at, in_quotes(entry.key) + " cannot name components",
                   "a name is not empty, and has no dot or #");
    }
    Section section(entry, problems);
    const auto model = section.text("model", Section::Need::required);
    const ComponentType* type = nullptr;
    if (!model) continue;
    problems.attempt(section.at("model"), [&] {
      type = dynamic_cast<const ComponentType*>(&reading.registry.at(*model));
      if (type == nullptr)
        throw Error(fmt::format("`{}` is not a component", *model),
                    R"(a DEVS model runs with kind = "devs")");
    });
    if (type == nullptr) continue;
    Population population(entry.key, *type);
    PopulationReader(section, population, census, reading).read();
    section.finish();
    if (problems.size() == before)
      problems.attempt(section.at("model"), [&] { reading.plan.add(std::move(population)); });
  }
  reading.plan.coordinates = reading.declared.value_or(census.coordinates.value_or(Coordinates::plane));
}

}  // namespace simweft::network
