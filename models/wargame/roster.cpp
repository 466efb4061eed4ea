#include "roster.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simweft/core/refusals.hpp"

namespace simweft::wargame {
namespace {

constexpr std::size_t max_rows = 1'000'000;
constexpr int max_echelons = 64;
constexpr double day = 86'400;

/// `item` is the type's place among the parameters.
void check_type(const UnitType& type, const std::string& item) {
  const auto within = [&](const char* name, double value, double low, double high) {
    if (value >= low && value <= high) return;
    throw ParameterError(
        item, fmt::format("has {}, whose `{}` must be from {} to {}", in_quotes(type.name), name, low, high));
  };
  within("speed", type.speed, 0, 1e4);
  within("sight", type.sight, 0, map_edge);
  within("acquire", type.acquire.seconds(), 0, day);
  within("signature", type.signature, 0, 1);
  within("kill_rate", type.kill_rate, 0, 1e3);
  within("range", type.range, 0, type.sight);
  within("gun_range", type.gun_range, 0, map_edge);
  within("breakpoint", type.breakpoint, 0, 1);
  within("call_interval", type.call_interval.value_or(0s).seconds(), 0, day);
  if (type.gun_range == 0) return;
  within("rounds", type.rounds, 1, 1e4);
  within("dispersion", type.dispersion, 0, 1e5);
  within("radius", type.radius, 0.1, 1e5);
  within("lethality", type.lethality, 0, 1);
  within("reload", type.reload.seconds(), 0, day);
}

void check_doctrine(const Doctrine& doctrine) {
  for_each_field(doctrine, []<class Field>(const std::string& name, const Field& field) {
    const double value = to_value(field).number();
    if (name == "danger_close" ? !(value >= 0) : !(value > 0 && value <= 1e9))
      throw ParameterError("doctrine", fmt::format("needs `{}` above zero, and at most 1e9", name));
  });
}

}  // namespace

class Roster::Reader {
 public:
  Reader(const std::vector<UnitRow>& rows, Roster& roster)
      : rows_(rows), roster_(roster), parents_(rows.size()) {
    if (rows.empty() || rows.size() > max_rows) throw ParameterError("units", "needs 1 to 1,000,000 rows");
    for (const UnitType& type : roster.types_) refusals_.attempt([&] { add_type(type); });
    each_row([&](const UnitRow& row) {
      if (!by_id_.emplace(row.id, &row).second) refuse(row, "which is there twice");
    });
    each_row([&](const UnitRow& row) {
      if (row.parent) parents_[&row - rows_.data()] = &named(row, "parent", *row.parent);
    });
    each_row([&](const UnitRow& row) { check_depth(row); });
    each_row([&](const UnitRow& row) {
      if (row.calls) roster.callees_.try_emplace(named(row, "calls", *row.calls).id);
    });
  }

  void read() {
    each_row([&](const UnitRow& row) {
      if (row.type) add(row);
    });
    // Who calls whom is in doubt while units are missing.
    refusals_.throw_if_any();
    if (roster_.units_.empty()) throw ParameterError("units", "has no row with a `type`");
    each_row([&](const UnitRow& row) {
      if (row.type) connect(row);
    });
    refusals_.throw_if_any();
    for (const auto& [name, callees] : roster_.callees_) {
      for (const UnitIndex callee : callees) roster_.units_[callee].has_radio = true;
    }
  }

 private:
  template <class Check>
  void each_row(Check check) {
    for (const UnitRow& row : rows_) refusals_.attempt([&] { check(row); });
  }

  void add_type(const UnitType& type) {
    const std::string item = fmt::format("types[{}]", &type - roster_.types_.data());
    if (!types_.emplace(type.name, &type).second)
      throw ParameterError(item, fmt::format("has {} twice", in_quotes(type.name)));
    check_type(type, item);
  }

  /// Cuts a faulty row off from its parent, so that the other checks come to an end.
  void check_depth(const UnitRow& row) {
    int depth = 0;
    for (const UnitRow* above = parent(row); above != nullptr; above = parent(*above)) {
      if (++depth <= max_echelons) continue;
      parents_[&row - rows_.data()] = nullptr;
      refuse(row, "whose parents form a cycle, or more than 64 levels");
    }
  }

  /// Whether a fault that is listed already has cut the row off from the top of its side.
  bool is_cut_off(const UnitRow& row) const {
    return parent(row) == nullptr ? row.parent.has_value() : is_cut_off(*parent(row));
  }

  [[noreturn]] void refuse(const UnitRow& row, const std::string& why) const {
    throw ParameterError(fmt::format("units[{}]", &row - rows_.data()),
                         fmt::format("has {}, {}", in_quotes(row.id), why));
  }

  template <class Map>
  auto look_up(const Map& map, const UnitRow& row, const char* column, const std::string& name) const
      -> decltype(*map.begin()->second) {
    if (const auto found = map.find(name); found != map.end()) return *found->second;
    std::vector<std::string> known;
    known.reserve(map.size());
    for (const auto& entry : map) known.emplace_back(entry.first);
    std::ranges::sort(known);
    refuse(row, fmt::format("whose `{}` is the unknown {}; {}", column, in_quotes(name),
                            suggest(name, known, "known")));
  }
  const UnitRow& named(const UnitRow& row, const char* column, const std::string& id) const {
    return look_up(by_id_, row, column, id);
  }
  const UnitRow* parent(const UnitRow& row) const { return parents_[&row - rows_.data()]; }

  template <class T>
  const std::optional<T>& inherited(const UnitRow& row, std::optional<T> UnitRow::* column) const {
    return row.*column || parent(row) == nullptr ? row.*column : inherited(*parent(row), column);
  }

  void add(const UnitRow& row) {
    const std::optional<Side> side = inherited(row, &UnitRow::side);
    if (!side && is_cut_off(row)) return;
    if (!side) refuse(row, "which needs a `side`, or a parent with one");
    if (!row.strength || *row.strength < 0 || *row.strength > max_strength)
      refuse(row, "which needs a `strength` from 0 to 1,000,000");
    if (!row.x || !row.y) refuse(row, "which needs `x` and `y`");
    Unit unit{
        .id = row.id,
        .side = *side,
        .type = &look_up(types_, row, "type", *row.type),
        .strength = *row.strength,
        .start = {*row.x, *row.y},
        .net = inherited(row, &UnitRow::net).value_or(names_of<Side>()[static_cast<std::size_t>(*side)])};
    if (row.to_x || row.to_y) unit.objective = {row.to_x.value_or(*row.x), row.to_y.value_or(*row.y)};
    if (!is_on_map(unit.start) || !is_on_map(unit.objective.value_or(Point{})))
      refuse(row, "whose coordinates must be within 100,000 km of 0");
    if (unit.objective && unit.type->speed == 0)
      refuse(row, "which has an objective, but a type with no `speed`");

    for (const UnitRow* above = &row; above != nullptr; above = parent(*above)) {
      const auto callees = roster_.callees_.find(above->id);
      if (callees != roster_.callees_.end() && (above == &row || (!above->type && unit.type->gun_range > 0)))
        callees->second.push_back(roster_.size());
    }
    roster_.sight_ = std::max(roster_.sight_, unit.type->sight.value);
    roster_.indexes_.emplace(row.id, roster_.size());
    roster_.units_.push_back(std::move(unit));
  }

  void connect(const UnitRow& row) {
    const std::optional<std::string>& calls = inherited(row, &UnitRow::calls);
    // The post that a whole formation calls inherits that too.
    if (!calls || *calls == row.id) return;
    Unit& unit = roster_.units_[roster_.find(row.id)];
    unit.calls = roster_.callees_.at(*calls);
    unit.has_radio = true;
    if (unit.calls.empty())
      refuse(row, fmt::format("which calls {}, a formation with no guns", in_quotes(*calls)));
    if (roster_[unit.calls.front()].side != unit.side)
      refuse(row, fmt::format("which calls {} of the other side", in_quotes(*calls)));
  }

  const std::vector<UnitRow>& rows_;
  Roster& roster_;
  std::unordered_map<std::string_view, const UnitType*> types_;
  std::unordered_map<std::string_view, const UnitRow*> by_id_;
  std::vector<const UnitRow*> parents_;
  Refusals refusals_;
};

Roster::Roster(const Battle& battle)
    : doctrine(battle.doctrine),
      period(battle.period),
      dormant(battle.dormant),
      comms(battle.comms),
      tx_power(battle.tx_power),
      types_(battle.types) {
  if (period <= 0s || period == never) throw ParameterError("period", "must be above zero, and finite");
  if (!(tx_power >= 0)) throw ParameterError("tx_power", "must not be negative");
  check_doctrine(doctrine);
  Reader(battle.units, *this).read();
}

UnitIndex Roster::find(const std::string& id) const {
  const auto found = indexes_.find(id);
  return found == indexes_.end() ? nobody : found->second;
}

}  // namespace simweft::wargame
