#include "letters.hpp"

#include "simweft/bus/letter.hpp"

namespace simweft::study {
namespace {

using letter::put_all;
using letter::take;
using letter::take_all;

template <class Item>
void put_each(std::string& out, const std::vector<Item>& items, const auto& put_one) {
  put_all(out, items.size());
  for (const Item& item : items) put_one(item);
}

template <class Item>
void take_each(std::string_view& in, std::vector<Item>& items, const auto& take_one) {
  for (auto left = take<std::size_t>(in); left > 0; --left) take_one(items.emplace_back());
}

void put_setting(std::string& out, const Setting& setting) {
  put_all(out, setting.form, setting.single, setting.key, setting.at.file, setting.at.line,
          setting.at.column);
  put_each(out, setting.children, [&](const Setting& child) { put_setting(out, child); });
}

void take_setting(std::string_view& in, Setting& setting) {
  take_all(in, setting.form, setting.single, setting.key, setting.at.file, setting.at.line,
           setting.at.column);
  setting.key_at = setting.at;
  take_each(in, setting.children, [&](Setting& child) { take_setting(in, child); });
}

}  // namespace

std::string job_letter(const Recipe& recipe, std::uint64_t replication) {
  std::string out;
  put_all(out, recipe.fingerprint, replication);
  put_each(out, recipe.levels, [&](const Override& level) {
    put_all(out, level.name);
    put_setting(out, level.value);
  });
  put_each(out, recipe.series, [&](const RecordPlan::Pattern& port) { put_all(out, port.text, port.every); });
  return out;
}

std::pair<Recipe, std::uint64_t> read_job_letter(std::string_view text) {
  Recipe recipe;
  std::uint64_t replication = 0;
  take_all(text, recipe.fingerprint, replication);
  take_each(text, recipe.levels, [&](Override& level) {
    take_all(text, level.name);
    take_setting(text, level.value);
  });
  take_each(text, recipe.series, [&](RecordPlan::Pattern& port) { take_all(text, port.text, port.every); });
  return {std::move(recipe), replication};
}

std::string run_letter(const Run::Kept& kept) {
  const auto& [result, trace] = kept;
  const Outcome& outcome = result.outcome;
  std::string out;
  put_all(out, outcome.status, outcome.time, outcome.digest, outcome.undelivered, Value(result.wall_seconds),
          outcome.failure.has_value());
  if (outcome.failure) put_all(out, *outcome.failure);
  put_each(out, result.measures,
           [&](const Measured& one) { put_all(out, one.name, one.unit, or_none(one.value)); });
  put_each(out, result.wall_times,
           [&](const WallTime& one) { put_all(out, one.simulator, Value(one.seconds)); });
  put_each(out, trace.ports ? *trace.ports : std::vector<Trace::Port>(),
           [&](const Trace::Port& port) { put_all(out, port.source, port.name, port.every); });
  put_each(out, trace.rows, [&](const Trace::Row& row) { put_all(out, row.tag, row.port, row.value); });
  return out;
}

Run::Kept read_run_letter(std::string_view text) {
  Run::Kept kept;
  Outcome& outcome = kept.result.outcome;
  take_all(text, outcome.status, outcome.time, outcome.digest, outcome.undelivered);
  kept.result.wall_seconds = take<Value>(text).number();
  if (take<bool>(text)) outcome.failure = letter::take_error(text);
  take_each(text, kept.result.measures, [&](Measured& one) {
    take_all(text, one.name, one.unit);
    if (const auto value = take<Value>(text); !value.is_none()) one.value = value.number();
  });
  take_each(text, kept.result.wall_times,
            [&](WallTime& one) { one = {take<std::string>(text), take<Value>(text).number()}; });
  std::vector<Trace::Port> ports;
  take_each(text, ports, [&](Trace::Port& port) { take_all(text, port.source, port.name, port.every); });
  kept.trace.ports = std::make_shared<const std::vector<Trace::Port>>(std::move(ports));
  take_each(text, kept.trace.rows, [&](Trace::Row& row) { take_all(text, row.tag, row.port, row.value); });
  return kept;
}

}  // namespace simweft::study
