#include <sstream>

#include "fuzzer.hpp"
#include "simulators/fmu/description.hpp"
#include "simulators/network/geojson.hpp"
#include "simulators/process/replies.hpp"
#include "simweft/bus/journal.hpp"
#include "simweft/bus/monitor.hpp"
#include "simweft/core/convert.hpp"
#include "simweft/core/encoding.hpp"
#include "simweft/core/expression.hpp"
#include "simweft/core/json.hpp"
#include "simweft/core/units.hpp"
#include "simweft/fom/codec.hpp"
#include "simweft/fom/model.hpp"
#include "simweft/scenario/continuation.hpp"
#include "simweft/scenario/run.hpp"
#include "simweft/steering/checkpoint.hpp"
#include "simweft/tables/table.hpp"
#include "support/paths.hpp"

namespace simweft::test {
namespace {

/// Some file systems sync a file that is truncated and written again, which takes longer than the parsing.
std::string rewrite(const Scratch& scratch, const std::string& name, const std::string& content) {
  std::filesystem::remove(scratch.path() + "/" + name);
  return scratch.write(name, content);
}

std::string content_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(source_dir() / path, std::ios::binary).rdbuf();
  return text.str();
}

std::string encoded(const std::vector<Value>& values) {
  std::string bytes;
  for (const Value& value : values) encode(bytes, value);
  return bytes;
}

/// Goes on after a refusal, to reach the rest of an input.
void whether_refused_or_not(const std::function<void()>& work) { Problems().attempt({}, work); }

constexpr const char* nested_json =
    R"({"a": [1, -2, 3.5e3, 18446744073709551615], "b": {"c": "\u00e9\n", "d": [null, true, {}]}})";

TEST(Fuzz, Durations) {
  fuzz({"1 s", "2.5 h", "1e3 ms", "290 d", "0.000000001 s", "90min"}, 4000, [](const std::string& text) {
    const Duration span = parse_duration(text);
    whether_refused_or_not([&] { EXPECT_EQ(parse_duration(to_string(span)), span); });
  });
}

TEST(Fuzz, Amounts) {
  fuzz({"2e6 m3", "-4.5 degC", "30 kn", "5 kg*m/s^2", "12 mm/d", "3 %"}, 3000, [](const std::string& text) {
    const Amount amount = parse_amount(text);
    check_unit(amount.unit);
    unit_conversion(amount.unit, amount.unit);
    whether_refused_or_not([&] { unit_times_seconds(amount.unit); });
  });
}

TEST(Fuzz, Dates) {
  fuzz({"2001-02-28", "2024-02-29T23:59:59.123456789+09:00", "1999-12-31 06:30", "2261-12-31T00:00:00Z"},
       4000, [](const std::string& text) {
         is_date(text);
         EXPECT_NE(to_string(parse_date(text)), "");
       });
}

TEST(Fuzz, Expressions) {
  fuzz({"x > 1 && y <= 2.5", "sqrt(x^2 + y^2) / max(1, -x)", "x == 0 ? 1e3 : abs(y)"}, 1000,
       [](const std::string& text) { Expression(text, {"x", "y"})(std::vector{1.0, 2.0}); });
}

TEST(Fuzz, Json) {
  fuzz({nested_json}, 4000, [](const std::string& text) {
    const Value value = parse_json(text);
    EXPECT_NO_THROW(parse_json(to_json(value)));
    abridged_json(value, 20);
  });
}

TEST(Fuzz, EncodedValues) {
  fuzz({encoded({parse_json(nested_json)}), encoded({Value::list({Duration(5s), Value::bytes("ab"), 0.5})})},
       4000, [](const std::string& input) {
         std::string_view bytes = input;
         const Value value = decode(bytes);
         const std::string again = encoded({value});
         bytes = again;
         EXPECT_EQ(encoded({decode(bytes)}), again);
         to_json(value);
       });
}

TEST(Fuzz, Tables) {
  const Scratch scratch;
  fuzz(
      {"A title\n\ndate,rain (mm),note\n2001-01-01,1.5,\"a, \"\"b\"\"\"\n2001-01-02,NA,\n2001-01-03,3 mm,c\n",
       "sep=;\r\nday;x;y\r\n;m;%\r\n13.01.2001 06:00;1.234,5;12%\r\n14.01.2001 07:30;-2,5;1e3\r\n",
       "when\tspan\n5 Jan 2001\t1:30:00\nFeb 6, 2001 1:05 PM\t2 h\n",
       "year,month,day\n2001,1,31\n2001,2,1\n"},
      1000, [&](const std::string& text) {
        const Table table(rewrite(scratch, "t.csv", text), {});
        const std::vector<std::size_t> columns{0, 1, 2};
        for (std::size_t count = 1; count <= std::min(table.columns().size(), columns.size()); ++count) {
          whether_refused_or_not([&] { table.dates(std::span(columns).first(count)); });
          for (std::size_t row = 0; row < std::min<std::size_t>(table.rows(), 3); ++row) {
            whether_refused_or_not([&] { table.duration(row, count - 1, 1h); });
            for (const Kind kind : {Kind::integer, Kind::real})
              whether_refused_or_not([&] { table.value(row, count - 1, {kind, "m"}); });
          }
        }
      });
}

TEST(Fuzz, GeoJson) {
  const Scratch scratch;
  fuzz({R"({"type": "FeatureCollection", "features": [
{"type": "Feature", "id": 1, "properties": {"a": 1.5}, "geometry": {"type": "Point", "coordinates": [127, 37]}},
{"type": "Feature", "properties": null, "geometry": {"type": "LineString", "coordinates": [[1, 2], [3, 4, 5]]}},
{"type": "Feature", "id": "c", "properties": {}, "geometry": {"type": "MultiPolygon", "coordinates": [
[[[0, 0], [4, 0], [4, 4], [0, 0]],
[[2, 1], [3, 1], [3, 2], [2, 1]]]
]}}]})"},
       2000, [&](const std::string& text) {
         for (const network::Feature& feature :
              network::read_features(rewrite(scratch, "f.geojson", text), "").features)
           network::centroid(network::read_shape(feature.geometry, network::Coordinates::geographic));
       });
}

TEST(Fuzz, Replies) {
  fuzz(
      {R"({"outputs": {"a": {"type": "float", "unit": "m"}, "b": "bytes", "c": "duration", "d": "uint",)"
       R"( "e": {"type": "list", "items": {"type": "enum", "names": ["on", "off"]}},)"
       R"( "f": {"type": "record", "fields": {"n": "int", "v": {"type": "variant", "fields": {"x": "bool"}}}}},)"
       R"( "two_phase": true, "next": 1000, "y": [["a", 1.5], ["b", "00ff"], ["c", 2], ["d", 3],)"
       R"( ["e", ["on"]], ["f", {"n": -4, "v": {"x": true}}]]})"},
      3000, [](const std::string& line) {
        const Value reply = process::read_object(line);
        const std::vector<Port> ports = process::read_ports(reply, "outputs");
        process::announces(reply, "two_phase");
        EXPECT_GE(process::read_next(reply, 5ns), Time(5ns));
        std::vector<Message> outputs;
        process::OutputReader(ports).read(reply, outputs);
      });
}

TEST(Fuzz, ModelDescriptions) {
  fuzz({content_of("tests/simulators/fmu/sample/fmi2.xml"),
        content_of("tests/simulators/fmu/sample/fmi3.xml")},
       1000, [](const std::string& xml) {
         const fmu::Description description(xml);
         for (const auto& entry : description.positions)
           EXPECT_LT(entry.second, description.variables.size());
       });
}

TEST(Fuzz, Foms) {
  const Scratch scratch;
  fuzz({content_of("tests/reliability/fom.xml")}, 1000, [&](const std::string& xml) {
    const fom::Fom model = fom::read_modules(std::vector{rewrite(scratch, "fom.xml", xml)});
    for (const auto& entry : model.classes) {
      for (const fom::Codec& codec : fom::codecs_of(model, entry.second))
        codec.decode(codec.encode(codec.blank()));
    }
  });
}

TEST(Fuzz, WireValues) {
  const fom::Fom model =
      fom::read_modules(std::vector{(source_dir() / "tests/reliability/fom.xml").string()});
  const fom::Codec codec(model, "Report");
  const Value full =
      parse_json(R"({"name": "é𝄞", "mark": "ab", "place": [1, 2, 3], "tracks": [[1.5], [], [2, 3]],
                                    "order": {"Move": [4, 5, 6]}, "rest": [7, 8]})");
  fuzz({codec.encode(codec.blank()), codec.encode(conform(full, codec.type()))}, 4000,
       [&](const std::string& bytes) { to_json(codec.decode(bytes)); });
}

TEST(Fuzz, Journals) {
  const Scratch scratch;
  const Ports ports{{}, {{"a", {Kind::real}}, {"b", Type::list({Kind::string})}}};
  const auto journal_of = [&](const std::string& page) {
    return "Simweft journal 1\n" + encoded({to_string(Type{Kind::record, {}, ports.outputs}),
                                            Value::list({Value::bytes(page), hash_bytes(page)})});
  };
  const auto read = [&](const std::string& bytes) {
    const Journal journal = read_journal(rewrite(scratch, "j", bytes), ports);
    const auto simulator = replay(journal);
    std::vector<Message> sent;
    simulator->start();
    simulator->output(never_tag, sent);
    for (const Message& message : sent) EXPECT_LT(message.port, ports.outputs.size());
  };
  const std::string page = encoded({Duration(1s), Duration(2s), 0U, 0U, 1.5, 1U, Value::list({"x"})});
  fuzz({journal_of(page)}, 1000, read);
  fuzz({page}, 1000, [&](const std::string& changed) { read(journal_of(changed)); });
}

TEST(Fuzz, Scenarios) {
  const std::filesystem::path path = source_dir() / "tests/reliability/scenario.toml";
  fuzz({content_of(path)}, 600, [&](const std::string& text) {
    Monitor monitor;
    const Scenario scenario(ScenarioFile(path, text), {}, monitor);
    simweft::Run(scenario, monitor).check();
  });
}

TEST(Fuzz, Checkpoints) {
  const Scratch scratch;
  const ScenarioFile file(source_dir() / "tests/reliability/scenario.toml");
  Monitor monitor;
  RunOptions saving;
  saving.steering.checkpoint = scratch.path() + "/c";
  simweft::Run(Scenario(file, std::vector{parse_override("run.until=5 s")}, monitor), monitor, saving)
      .execute();
  const std::string whole = content_of(saving.steering.checkpoint);
  const std::size_t first_line = whole.find('\n') + 1;
  fuzz({whole}, 200, [&](const std::string& bytes) { read_checkpoint(rewrite(scratch, "c", bytes)); });
  // With a hash that fits, the changes reach the decoder.
  fuzz({whole.substr(whole.find('\n', first_line) + 1)}, 400, [&](const std::string& body) {
    RunOptions options;
    resume_from(rewrite(scratch, "c", whole.substr(0, first_line) + to_hex(hash_bytes(body)) + "\n" + body),
                options);
  });
}

TEST(Fuzz, SavedStates) {
  const Scratch scratch;
  const ScenarioFile file(source_dir() / "tests/reliability/saved/scenario.toml");
  Monitor monitor;
  const Scenario scenario(file, {}, monitor);
  const std::string digest = simweft::Run(scenario, monitor).execute().result.outcome.digest;
  RunOptions saving;
  saving.steering.checkpoint = scratch.path() + "/c";
  simweft::Run(Scenario(file, std::vector{parse_override("run.until=5 s")}, monitor), monitor, saving)
      .execute();
  const auto run_on = [&](const Value& checkpoint) {
    RunOptions options;
    options.steering.resume = std::make_shared<const Checkpoint>(from_value<Checkpoint>(checkpoint));
    return simweft::Run(scenario, monitor, options).execute().result.outcome;
  };
  const Value whole = to_value(read_checkpoint(saving.steering.checkpoint));
  ASSERT_EQ(run_on(whole).digest, digest);
  const auto is_spared = [](const std::string& path) {
    const auto has = [&](const char* part) { return path.find(part) != std::string::npos; };
    // Steps of nanoseconds are well formed, and only take long.
    if (has(".period") || has(".solver.setup.options")) return true;
    // Only a model knows what its own fields may hold.
    return has(".models[].state") && !has(".flow");
  };
  fuzz_value(whole, 1000, is_spared, run_on);
}

}  // namespace
}  // namespace simweft::test
