#include "simweft/fom/codec.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "modules.hpp"
#include "simweft/core/convert.hpp"
#include "simweft/core/json.hpp"
#include "simweft/core/random.hpp"
#include "simweft/fom/generate.hpp"
#include "support/errors.hpp"

namespace simweft::test {
namespace {

using fom::Codec;
using fom::DataType;
using Form = DataType::Form;

std::string unhex(std::string digits) {
  std::erase(digits, ' ');
  return conform(digits, {Kind::bytes}).text();
}

/// Declares data types as they are needed.
class Encoding : public ::testing::Test {
 protected:
  std::string add(DataType type) {
    type.name = fmt::format("T{}", model.data_types.size());
    return (model.data_types[type.name] = type).name;
  }
  std::string record(const std::vector<std::string>& types) {
    DataType type{.form = Form::record, .encoding = "HLAfixedRecord"};
    for (const std::string& field : types)
      type.parts.push_back({std::string(1, "abc"[type.parts.size()]), field});
    return add(type);
  }
  std::string array(const std::string& element, const std::string& encoding = "HLAvariableArray",
                    const std::string& cardinality = "Dynamic") {
    return add({{}, Form::array, element, encoding, cardinality});
  }
  std::string variant(const std::string& encoding, const std::vector<DataType::Part>& alternatives) {
    const std::string names =
        add({.form = Form::enumerated,
             .base = octet,
             .enumerators = {{"one", {1}}, {"two", {2}}, {"three", {3}}, {"four", {4}}}});
    return add({.form = Form::variant, .base = names, .encoding = encoding, .parts = alternatives});
  }

  void expect(const std::string& type, const std::string& json, const std::string& hex) const {
    const Codec codec(model, type);
    const Value value = conform(parse_json(json), codec.type());
    EXPECT_EQ(codec.encode(value), unhex(hex)) << json;
    EXPECT_EQ(codec.decode(unhex(hex)), value) << json;
  }
  Value decode(const std::string& type, const std::string& hex) const {
    return Codec(model, type).decode(unhex(hex));
  }

  fom::Fom model;
  const std::string octet = "HLAoctet";
  const std::string int16 = "HLAinteger16BE";
  const std::string int32 = "HLAinteger32BE";
  const std::string float64 = "HLAfloat64BE";
};

TEST_F(Encoding, GivesTheBytesOfOpenRtiAndPortico) {
  expect(record({octet, float64}), R"({"a":1,"b":1})", "01000000 00000000 3ff00000 00000000");
  expect(record({float64, octet}), R"({"a":1,"b":1})", "3ff00000 00000000 01");
  expect(record({"HLAASCIIstring", int16}), R"({"a":"abc","b":3})", "00000003 61626300 0003");
  expect(record({octet, record({octet, int32})}), R"({"a":1,"b":{"a":2,"b":7}})",
         "01000000 02000000 00000007");
  expect(array(float64), "[1,2]", "00000002 00000000 3ff00000 00000000 40000000 00000000");
  expect(record({octet, array(int16)}), R"({"a":1,"b":[3]})", "01000000 00000001 0003");
  expect(array(record({int32, octet}), "HLAfixedArray", "2"), R"([{"a":7,"b":1},{"a":7,"b":1}])",
         "00000007 01000000 00000007 01");
  expect("HLAunicodeString", R"("Hi")", "00000002 00480069");
  expect(variant("HLAvariantRecord", {{"a", int16, "one"}, {"b", float64, "two"}}), R"({"one":3})",
         "01000000 00000000 0003");
}

TEST_F(Encoding, TakesAnEmptyArrayWithOrWithoutPadding) {
  const std::string followed = record({array(float64), int16});
  for (const std::string padding : {"", "00000000"}) {
    EXPECT_EQ(to_json(decode(array(float64), "00000000" + padding)), "[]");
    EXPECT_EQ(to_json(decode(followed, "00000000" + padding + "0003")), R"({"a":[],"b":3})");
  }
}

TEST_F(Encoding, CoversTheRestOfTheStandard) {
  expect("HLAboolean", "true", "00000001");
  expect("HLAinteger16LE", "-2", "feff");
  expect("HLAfloat32LE", "1", "0000803f");
  expect("HLAunicodeString", R"("\ud83d\ude00")", "00000002 d83dde00");
  expect(array(int16, "HLAfixedArray", "2,1"), "[[1],[2]]", "0001 0002");
  expect(array("HLAASCIIchar", "HLAfixedArray", "4"), R"("ab")", "61620000");
  const std::string ranged =
      variant("HLAvariantRecord", {{"a", int16, "[one..two]"}, {"", "", "three"}, {"c", octet, "HLAother"}});
  expect(ranged, R"({"two":5})", "0200 0005");
  expect(ranged, R"({"three":{}})", "03");
  expect(ranged, R"({"four":5})", "0400 05");
  EXPECT_EQ(decode("HLAASCIIstring", "00000001 e9"), Value("é"));
}

TEST_F(Encoding, CoversRpr) {
  expect(array("HLAASCIIchar", "RPRnullTerminatedArray"), R"("ab")", "616200");
  expect(array(record({int16, octet}), "RPRlengthlessArray"), R"([{"a":1,"b":2},{"a":3,"b":4}])",
         "0001 0200 0003 04");
  expect(record({octet, array(octet, "RPRpaddingTo32Array")}), R"({"a":1})", "01000000");
  const std::string extended = variant("RPRextendedVariantRecord", {{"a", int16, "one"}});
  expect(extended, R"({"one":3})", "01000000 00000002 0003");
  EXPECT_EQ(to_json(decode(extended, "02000000 00000003 aabbcc")), R"({"two":{}})");
}

TEST_F(Encoding, RefusesWhatDoesNotFit) {
  EXPECT_ERROR(decode(array(float64), "7fffffff 00000000"), "2147483647 elements cannot be in");
  EXPECT_ERROR(decode(array(record({})), "7fffffff"), "elements cannot be in");
  EXPECT_ERROR(decode(record({octet, int32}), "01000000 00"), "in `b`", "too few");
  EXPECT_ERROR(decode(int32, "00000000 00000000"), "ends after 4 bytes");
  EXPECT_ERROR(decode("HLAboolean", "00000002"), "no enumerator has the value 2");
  EXPECT_ERROR(decode(variant("RPRextendedVariantRecord", {}), "01000000 ffffffff"), "too few");
  EXPECT_ERROR(Codec(model, int16).encode(32768), "between -32768 and 32767");
  EXPECT_ERROR(Codec(model, octet).encode(-1), "between 0 and 255");
  EXPECT_ERROR(Codec(model, "HLAfloat32BE").encode(1e300), "32-bit");
  EXPECT_ERROR(Codec(model, array(int16, "HLAfixedArray", "2")).encode(Value::list({})), "exactly 2");

  const fom::Class& ship =
      fom::add_class(model, "HLAobjectRoot.Ship", std::vector<Member>{{"speed", {Kind::real}}}, "");
  EXPECT_ERROR(fom::codecs_of(model, ship)[0].decode("abc"), "Ship.speed", "too few");
}

TEST_F(Encoding, RefusesTypesWithoutALayout) {
  EXPECT_ERROR(Codec(model, array(fmt::format("T{}", model.data_types.size()))), "holds itself");
  EXPECT_ERROR(Codec(model, array(octet, "VendorArray")), "unknown encoding");
  EXPECT_ERROR(Codec(model, record({array(octet, "RPRlengthlessArray"), octet})), "no telling");
  EXPECT_ERROR(Codec(model, array(float64, "HLAfixedArray", "2000000000")), "limit");
  std::string doubled = octet;
  for (int i = 0; i < 40; ++i) doubled = record({doubled, doubled});
  EXPECT_ERROR(Codec(model, doubled), "limit");
}

/// Draws values from a FOM's tables, with nothing from the codec but the kinds.
class Drawer {
 public:
  Drawer(const fom::Fom& model, std::uint64_t seed) : model_(model), random_(seed, 0) {}

  Value draw(const std::string& name, const Type& type) {
    if (name.empty()) return Value::record({});
    const DataType& declared = model_.data_types.at(name);
    if (type.kind == Kind::boolean) return random_.chance(0.5);
    if (type.kind == Kind::enumeration)
      return conform(type.members[random_.below(type.members.size())].name, type);
    if (type.kind == Kind::record) return record(declared, type);
    if (type.kind == Kind::variant) {
      const Member& chosen = type.members[random_.below(type.members.size())];
      const auto part = std::ranges::find(declared.parts, chosen.name, &DataType::Part::enumerators);
      return Value::variant(chosen.name,
                            draw(part == declared.parts.end() ? "" : part->data_type, chosen.type));
    }
    if (declared.form == Form::array) return array(declared, type, length(declared.cardinality));
    if (declared.form == Form::simple) return draw(declared.base, type);
    if (type.kind == Kind::real)
      return declared.bits == 32 ? static_cast<float>(random_.normal(0, 1e6)) : random_.normal(0, 1e6);
    if (type.kind == Kind::unsigned_integer) return random_.bits();
    if (name.starts_with("HLAinteger"))
      return static_cast<std::int64_t>(random_.bits()) >> (64 - declared.bits);
    return static_cast<std::int64_t>(random_.bits() >> (64 - declared.bits));
  }

  std::string damage(std::string bytes) {
    if (bytes.empty() || random_.chance(0.3)) return bytes.substr(0, random_.below(bytes.size() + 1));
    bytes[random_.below(bytes.size())] = static_cast<char>(random_.bits());
    return bytes;
  }

 private:
  std::size_t length(const std::string& cardinality) {
    if (cardinality == "Dynamic") return random_.below(4);
    if (cardinality[0] != '[') return std::stoul(cardinality);
    return std::min(std::stoul(cardinality.substr(1)) + random_.below(4),
                    std::stoul(cardinality.substr(cardinality.find("..") + 2)));
  }

  Value array(const DataType& declared, const Type& type, std::size_t count) {
    std::vector<Value> items;
    std::string text;
    for (std::size_t i = 0; i < count; ++i) {
      if (type.kind == Kind::list) items.push_back(draw(declared.base, type.members[0].type));
      text += static_cast<char>(type.kind == Kind::bytes ? random_.bits() : 1 + random_.below(127));
    }
    return type.kind == Kind::list    ? Value::list(items)
           : type.kind == Kind::bytes ? Value::bytes(text)
                                      : Value(text);
  }

  Value record(const DataType& declared, const Type& type) {
    std::vector<Field> fields;
    const std::uint32_t count = random_.below(3);
    for (const auto& [name, held] : type.members) {
      const std::string& of = std::ranges::find(declared.parts, name, &DataType::Part::name)->data_type;
      const std::string path = declared.name + "." + name;
      // RPR ties the lengths of two arrays to other fields.
      if (path == "SilentEntityStruct.NumberOfAppearanceRecords" ||
          path == "SphericalHarmonicAntennaStruct.Order") {
        fields.push_back({name, count});
      } else if (path == "SilentEntityStruct.EntityAppearance" ||
                 path == "SphericalHarmonicAntennaStruct.Coefficients") {
        fields.push_back({name, array(model_.data_types.at(of), held,
                                      name == "Coefficients" ? (count + 1) * (count + 1) : count)});
      } else {
        fields.push_back({name, draw(of, held)});
      }
    }
    return Value::record(fields);
  }

  const fom::Fom& model_;
  Random random_;
};

TEST(PublishedTypes, SurviveARoundTripAndDamage) {
  const std::vector<std::string> paths = published_modules();
  if (paths.empty()) GTEST_SKIP() << "the shared FOMs are absent";
  const fom::Fom model = fom::read_modules(paths);
  Drawer drawer(model, 1);
  for (const auto& [name, declared] : model.data_types) {
    const Codec codec(model, name);
    ASSERT_EQ(codec.decode(codec.encode(codec.blank())), codec.blank()) << name;
    for (int round = 0; round < 20; ++round) {
      const Value value = drawer.draw(name, codec.type());
      const std::string bytes = codec.encode(value);
      ASSERT_EQ(codec.decode(bytes), value) << name << ": " << to_json(value);
      const std::string error = error_of([&] { conform(codec.decode(drawer.damage(bytes)), codec.type()); });
      ASSERT_TRUE(error == "(no error)" || error.starts_with("cannot decode " + name)) << error;
    }
  }
  EXPECT_GT(model.data_types.size(), 500);
  EXPECT_EQ(Codec(model, "TemperatureDegreeCelsiusFloat32").type().unit, "degC");
  EXPECT_EQ(Codec(model, "AccelerationMeterPerSecondSquaredFloat32").type().unit, "m/(s^2)");
  EXPECT_EQ(Codec(model, "RPRboolean").encode(true), "\1");
}

TEST(GeneratedTypes, GiveEveryValueBackAndReadBackAsAFom) {
  const Type choice{
      Kind::variant, {}, {{"a b", {Kind::real, "km"}}, {"HLA", {Kind::enumeration, {}, {{"1"}, {"한"}}}}}};
  const std::vector<std::pair<Type, Value>> cases{
      {{Kind::boolean}, true},
      {{Kind::integer, "m"}, INT64_MIN},
      {{Kind::unsigned_integer}, UINT64_MAX},
      {{Kind::real}, -0.0},
      {{Kind::duration}, never},
      {{Kind::string}, std::string("한\0\xff😀\xed\xb3\xbf", 12)},
      {{Kind::bytes}, Value::bytes("\xff")},
      {{}, Value::list({1, "a", Value()})},
      {{.kind = Kind::real, .optional = true}, Value()},
      {Type::list({.kind = Kind::string, .optional = true}), Value::list({"a", Value()})},
      {Type::list({Kind::record}), Value::list({Value::record({})})},
      {choice, Value::variant("HLA", Value::enumeration("한", 1))},
      {{Kind::record, {}, {{"x.y", choice}}}, Value::record({{"x.y", Value::variant("a b", 2.5)}})}};
  for (const auto& [type, value] : cases) {
    fom::Fom model;
    const fom::Class& added =
        fom::add_class(model, "HLAinteractionRoot.Simweft.Case", std::vector<Member>{{"value", type}}, "");
    const Codec codec = fom::codecs_of(model, added)[0];
    EXPECT_EQ(codec.type(), type);
    EXPECT_EQ(codec.decode(codec.encode(value)), value) << to_string(type);
    const fom::Fom read = read_texts({fom::to_xml(model)});
    EXPECT_NO_THROW(fom::codecs_of(read, read.find("Case"))[0].decode(codec.encode(value)))
        << to_string(type);
  }
}

}  // namespace
}  // namespace simweft::test
