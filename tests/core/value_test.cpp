#include "simweft/core/value.hpp"

#include <map>
#include <thread>

#include "simweft/core/codec.hpp"
#include "simweft/core/convert.hpp"
#include "simweft/core/encoding.hpp"
#include "simweft/core/fifo.hpp"
#include "simweft/core/json.hpp"
#include "simweft/core/random.hpp"
#include "support/errors.hpp"

namespace simweft {
namespace {

SIMWEFT_ENUM(Side, red, blue)

struct Convoy {
  Side side = Side::red;
  Quantity<"km"> range;
  std::optional<Duration> wait;
  Fifo<std::uint8_t> loads;
  std::map<std::string, bool> flags;
  std::variant<int, std::string> order;
  std::array<float, 2> at{};
  Random random;
  SIMWEFT_FIELDS(side, range, wait, loads, flags, order, at, random)
};

Value sample_convoy() {
  Convoy convoy{Side::blue, 2.5, 3s, {}, {{"lit", true}}, "halt", {1, 2}, Random(1, 2)};
  for (std::uint8_t load = 0; load < 3; ++load) convoy.loads.push(load);
  convoy.loads.pop();
  return to_value(convoy);
}

TEST(Value, AccessorsCheckKindAndRange) {
  EXPECT_ERROR(Value("a").number(), "expected float, but got string");
  EXPECT_ERROR(Value(1.5).integer(), "expected int, but got float");
  EXPECT_ERROR(Value(UINT64_MAX).integer(), "too large");
  EXPECT_ERROR(Value(-1).unsigned_integer(), "negative");
  EXPECT_ERROR(Value::record({}).at("x"), "no field `x`");
  EXPECT_EQ(Value(Duration(1500ms)).number(), 1.5);
  EXPECT_NE(Value(1), Value(1.0));
}

TEST(Value, MayBeAssignedItsOwnPart) {
  Value value = Value::list({Value::record({{"name", std::string(100, 'x')}})});
  value = value.items().front();
  value = value.at("name");
  EXPECT_EQ(value, Value(std::string(100, 'x')));
}

TEST(RecordBuilder, NeverShowsAnEarlierRecordsNamesOrValues) {
  std::vector<RecordShape> shapes;
  shapes.reserve(100);
  for (int i = 0; i < 100; ++i)
    shapes.emplace_back(std::vector<std::string>{"f" + std::to_string(i), "rest"});
  std::vector<std::pair<Value, Value>> kept(200);
  Random random(1, 2);
  for (int turn = 0; turn < 5000; ++turn) {
    const RecordShape& shape = shapes[random.below(shapes.size())];
    const Value text = std::string(random.below(100), 'x');
    const Value rest = random.below(2) == 0 ? Value() : turn;
    RecordBuilder record(shape);
    record[0] = text;
    if (!rest.is_none()) record[1] = rest;
    auto& [built, plain] = kept[random.below(kept.size())];
    ASSERT_EQ(built, plain);
    built = std::move(record).finish();
    plain = Value::record({{shape.names().front(), text}, {"rest", rest}});
  }
}

TEST(Value, OutlivesTheThreadThatMadeIt) {
  std::vector<Value> values;
  std::thread([&] {
    // This is destroyed after what the thread keeps for its values.
    thread_local Value last;
    for (int i = 0; i < 1000; ++i) values.push_back(last = sample_convoy());
  }).join();
  const Value expected = sample_convoy();
  const auto check = [&](std::vector<Value> own) {
    for (; !own.empty(); own.pop_back()) ASSERT_TRUE(own.back() == expected && sample_convoy() == expected);
  };
  const std::jthread other(check, values);
  check(std::move(values));
}

TEST(Codec, RoundTripsNestedTypes) {
  const Value value = sample_convoy();
  EXPECT_EQ(to_value(from_value<Convoy>(value)), value);
  EXPECT_EQ(to_json(value.at("loads")), "[1,2]");
  EXPECT_EQ(conform(parse_json(to_json(value)), type_of<Convoy>()), value);
  EXPECT_ERROR(from_value<std::uint8_t>(256), "0 to 255");
  EXPECT_ERROR((from_value<std::array<int, 2>>(parse_json("[1]"))), "2 items");
}

TEST(Encoding, LosesNothingAndRefusesEveryTruncation) {
  const Value value = Value::list(
      {sample_convoy(), Value::bytes(std::string(300, '\0')), -0.0, {}, Value(1.0).with_unit("m")});
  std::string bytes;
  encode(bytes, value);
  std::string_view rest = bytes;
  EXPECT_EQ(decode(rest), value);
  EXPECT_TRUE(rest.empty());
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    rest = std::string_view(bytes).substr(0, size);
    EXPECT_ERROR(decode(rest), "malformed");
  }
}

TEST(Encoding, KeepsTextsOfEveryLengthAtEveryPlace) {
  for (std::size_t shift = 0; shift < 70; ++shift) {
    std::vector<Field> fields{{"shift", std::string(shift, '-')}};
    for (std::size_t size = 0; size < 140; ++size) {
      fields.push_back(
          {std::string(size, 'n'), Value::list({std::string(size, '\1'), -1e-300 / 3, INT64_MIN})});
    }
    const Value value = Value::record(std::move(fields));
    std::string bytes;
    encode(bytes, value);
    std::string_view rest = bytes;
    ASSERT_EQ(decode(rest), value);
    ASSERT_EQ(parse_json(to_json(value)), value);
  }
}

TEST(Encoding, HashesAsXxh3) { EXPECT_EQ(to_hex(hash_bytes("")), "2d06800538d394c2"); }

TEST(Json, KeepsNumbersAndTextExact) {
  for (const char* text : {"[9223372036854775807,-9223372036854775808,18446744073709551615]",
                           "[0.1,1e+300,5e-324,-0.0,3.0]", R"({"a\"\\":"\n\u0001비","b":[null,true]})"}) {
    EXPECT_EQ(to_json(parse_json(text)), text);
  }
  EXPECT_EQ(to_json(Value::list({never, std::nan(""), Value::bytes("\xff")})), R"([null,null,"ff"])");
}

TEST(Json, ReadsWholeNumbersPast64BitsAsFloats) {
  EXPECT_EQ(
      to_json(parse_json(R"([100000000000000000000,-10000000000000000000,7,"\"100000000000000000000"])")),
      R"([1e+20,-1e+19,7,"\"100000000000000000000"])");
}

TEST(Json, RefusesWhatIsNotJson) {
  for (const char* text : {"", "{", "NaN", "[1,]", "1 2", "\"\xff\"", "1e999"}) {
    EXPECT_ERROR(parse_json(text), "not valid JSON") << text;
  }
  EXPECT_ERROR(parse_json(std::string(100, '[') + std::string(100, ']')), "nested");
}

TEST(Conversion, WidensAndConvertsButNeverNarrows) {
  const Type km{Kind::real, "km"};
  const Type m{Kind::real, "m"};
  EXPECT_FALSE(conversion(km, km));
  EXPECT_EQ(conversion(km, m)(7.8), Value(7800.0));
  EXPECT_EQ(conversion({Kind::integer}, m)(3), Value(3.0));
  EXPECT_EQ(conversion({Kind::real, "min"}, {Kind::duration})(1.5), Value(Duration(90s)));
  EXPECT_EQ(conversion({}, m)(conversion(km, {})(2.0)), Value(2000.0));
  EXPECT_ERROR(conversion(m, {Kind::integer}), "does not fit", "round(x)");
  EXPECT_ERROR(conversion({Kind::integer, "m"}, {Kind::integer, "km"})(1500), "expected int, but got 1.5");
}

TEST(Conversion, MatchesFieldsByName) {
  const Type from{Kind::record, {}, {{"id", {Kind::integer}}, {"x", {Kind::real, "km"}}}};
  EXPECT_EQ(to_json(conversion(
                from, {Kind::record, {}, {{"x", {Kind::real, "m"}}}})(parse_json(R"({"id":1,"x":2.0})"))),
            R"({"x":2000.0})");
  EXPECT_ERROR(conversion(from, {Kind::record, {}, {{"y", {Kind::real}}}}), "`y` is not sent");
  EXPECT_ERROR(conform(parse_json(R"({"id":"a","x":1})"), from), "in `id`, expected int");
}

TEST(Quantity, BindsToAReferenceEvenIfConstant) {
  const Quantity<"m"> depth = 2;
  EXPECT_EQ(std::min<double>(3, depth), 2);
  EXPECT_EQ(std::clamp<double>(3, 0, depth), 2);
}

}  // namespace
}  // namespace simweft
