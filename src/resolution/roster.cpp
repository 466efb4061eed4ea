#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "plan.hpp"
#include "simweft/core/convert.hpp"
#include "simweft/core/json.hpp"
#include "simweft/tables/table.hpp"
#include "states.hpp"

namespace simweft::resolution {
namespace {

/// The table of entities: a row for each, with its `id`, its `parent`, perhaps its `level`, and attributes.
class Roster {
 public:
  Roster(const Table& table, const Setting* renamed, Plan& plan, Problems& problems)
      : table_(table), renamed_(renamed), plan_(plan), problems_(problems) {}

  void read_hierarchy() {
    const std::size_t id = required_column("id");
    const std::size_t parent = required_column("parent");
    if (table_.rows() == 0) throw InputError({table_.header_at(), "the table has no entities"});
    std::vector<std::vector<std::size_t>> parts;
    const std::vector<std::size_t> parents = read_parents(id, parent, parts);
    finish_stage();

    // Depth first, so that the parts of a whole lie together in memory.
    const std::optional<std::size_t> level = column("level");
    std::vector<std::pair<std::size_t, Entity>> pending;
    const auto add_pending = [&](const std::vector<std::size_t>& rows, Entity whole) {
      for (auto row = rows.rbegin(); row != rows.rend(); ++row) pending.emplace_back(*row, whole);
    };
    for (add_pending(parts.back(), no_entity); !pending.empty();) {
      const auto [row, whole] = pending.back();
      pending.pop_back();
      cells_.attempt([&, row = row, whole = whole] {
        add_pending(parts[row], plan_.hierarchy.add(std::string(table_.text(row, id)), whole,
                                                    level_of(row, level, whole)));
        rows_.push_back(row);
      });
    }
    finish_stage();
    if (rows_.size() < table_.rows()) refuse_cycle(parents, id, parent);
  }

  void read_states() {
    const std::vector<Value> blank = blank_state(*plan_.formal);
    for (std::size_t i = 0; i < rows_.size(); ++i)
      std::ranges::copy(blank, std::back_inserter(plan_.initial));
    const std::size_t before = problems_.size();
    for (std::size_t i = 0; i < blank.size(); ++i) {
      problems_.attempt(plan_.formal->attributes[i].at, [&] { read_attribute(i); });
    }
    if (problems_.size() == before && plan_.rules.is_sound()) check_wholes();
  }

 private:
  std::optional<std::size_t> column(const std::string& name) const {
    const Setting* other = renamed_ == nullptr ? nullptr : renamed_->find(name);
    return other == nullptr ? table_.find(name) : table_.column(other->single.text());
  }

  std::size_t required_column(const std::string& name) const {
    if (const auto found = column(name)) return *found;
    throw InputError({table_.header_at(), fmt::format("the table has no column `{}`", name),
                      fmt::format("add one, or name another with columns.{} = \"…\" in [entities]", name)});
  }

  void finish_stage() {
    Problems found;
    std::exchange(cells_, {}).add_to(found);
    found.throw_if_any();
  }

  /// Each row's parent, and each row's parts. One row past the last stands for the parent of the roots.
  std::vector<std::size_t> read_parents(std::size_t id, std::size_t parent,
                                        std::vector<std::vector<std::size_t>>& parts) {
    std::unordered_map<std::string_view, std::size_t> rows;
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      const auto [first, fresh] = rows.emplace(table_.text(row, id), row);
      if (first->first.empty()) {
        cells_.add(table_.problem(row, id, "an entity needs an id"));
      } else if (!fresh) {
        cells_.add(table_.problem(
            row, id,
            fmt::format("{} is already in row {}", in_quotes(first->first), table_.at(first->second).line)));
      }
    }
    std::vector<std::size_t> parents(table_.rows(), table_.rows());
    parts.resize(table_.rows() + 1);
    for (std::size_t row = 0; row < table_.rows() && !cells_.full(); ++row) {
      if (const auto found = rows.find(table_.text(row, parent)); found != rows.end()) {
        parents[row] = found->second;
      } else if (!table_.is_missing(row, parent)) {
        std::vector<std::string> ids(table_.rows());
        for (std::size_t other = 0; other < ids.size(); ++other) ids[other] = table_.text(other, id);
        cells_.add(table_.problem(row, parent, "there is no entity " + in_quotes(table_.text(row, parent)),
                                  suggest(table_.text(row, parent), ids, "entities")));
      }
      parts[parents[row]].push_back(row);
    }
    return parents;
  }

  Level level_of(std::size_t row, std::optional<std::size_t> column, Entity whole) const {
    const Hierarchy& hierarchy = plan_.hierarchy;
    const Level least = whole == no_entity ? 0 : hierarchy.level(whole) + 1;
    try {
      const bool given = column && !table_.is_missing(row, *column);
      const Level level = given ? hierarchy.level_named(std::string(table_.text(row, *column))) : least;
      if (level >= least && level < hierarchy.levels()) return level;
      throw Error(
          fmt::format("a part of {} needs a level finer than {}", in_quotes(hierarchy.id(whole).text()),
                      hierarchy.level_name(hierarchy.level(whole)).text()),
          "`levels` runs from the coarsest to the finest");
    } catch (const Error& error) {
      throw InputError(
          table_.problem(row, column.value_or(required_column("parent")), error.message(), error.hint()));
    }
  }

  /// A row that no root leads to lies in a cycle or below one.
  [[noreturn]] void refuse_cycle(const std::vector<std::size_t>& parents, std::size_t id,
                                 std::size_t parent) const {
    std::vector<bool> seen(table_.rows());
    for (const std::size_t row : rows_) seen[row] = true;
    auto start = static_cast<std::size_t>(std::find(seen.begin(), seen.end(), false) - seen.begin());
    for (; !seen[start]; start = parents[start]) seen[start] = true;
    constexpr std::size_t longest = 200;
    std::string cycle = in_quotes(table_.text(start, id));
    for (std::size_t row = parents[start];; row = parents[row]) {
      cycle += " is part of " + (cycle.size() > longest ? "…" : in_quotes(table_.text(row, id)));
      if (row == start || cycle.ends_with("…")) break;
    }
    throw InputError(table_.problem(start, parent, "the hierarchy has a cycle: " + cycle));
  }

  Value& cell(Entity entity, std::size_t attribute) {
    return plan_.initial[entity * plan_.formal->attributes.size() + attribute];
  }

  void read_attribute(std::size_t position) {
    const formal::Attribute& attribute = plan_.formal->attributes[position];
    if (!cell(0, position).is_none() && !column(attribute.name)) return;
    const std::size_t source = required_column(attribute.name);
    for (Entity entity = 0; entity < rows_.size() && !cells_.full(); ++entity) {
      const Entity whole = plan_.hierarchy.parent(entity);
      const bool missing = table_.is_missing(rows_[entity], source);
      Value& value = cell(entity, position);
      if (missing && attribute.aggregate == "first" && whole != no_entity &&
          !cell(whole, position).is_none()) {
        value = cell(whole, position);
      } else if (!missing ||
                 (value.is_none() && (plan_.hierarchy.is_leaf(entity) || attribute.aggregate == "own"))) {
        cells_.attempt([&] { value = table_.value(rows_[entity], source, attribute.type); });
      }
    }
    finish_stage();
  }

  /// A whole's numbers come from its parts, so a cell that says otherwise would be lost without a word.
  void check_wholes() {
    States states(plan_.hierarchy, plan_.rules, plan_.initial);
    for (const Entity root : plan_.hierarchy.roots()) states.get(root);
    for (std::size_t i = 0; i < plan_.formal->attributes.size(); ++i) {
      const formal::Attribute& attribute = plan_.formal->attributes[i];
      const std::optional<std::size_t> source = column(attribute.name);
      for (Entity entity = 0; source && attribute.aggregate != "first" && entity < rows_.size(); ++entity) {
        const Value& written = cell(entity, i);
        const Value& derived = states.get(entity)[i];
        if (written == derived || table_.is_missing(rows_[entity], *source)) continue;
        constexpr double rounding = 1e-3;
        if (written.kind() == Kind::real &&
            std::abs(written.number() - derived.number()) <= rounding * std::abs(derived.number()))
          continue;
        cells_.add(table_.problem(rows_[entity], *source,
                                  fmt::format("the rule {} gives {}, not {}", in_quotes(attribute.aggregate),
                                              to_json(derived), to_json(written)),
                                  "leave the cell empty"));
      }
    }
    finish_stage();
  }

  const Table& table_;
  const Setting* renamed_;
  Plan& plan_;
  Problems& problems_;
  CellProblems cells_;
  /// By entity.
  std::vector<std::size_t> rows_;
};

}  // namespace

std::vector<Value> blank_state(const formal::Class& formal) {
  std::vector<Value> state;
  state.reserve(formal.attributes.size());
  for (const formal::Attribute& attribute : formal.attributes) {
    const bool zero = attribute.initial.is_none() && attribute.is_computed() && attribute.type.is_number();
    state.push_back(!zero                                  ? attribute.initial
                    : attribute.type.kind == Kind::boolean ? Value(false)
                                                           : conform(0, attribute.type));
  }
  return state;
}

bool read_roster(Section& entities, Plan& plan, InputFiles& files) {
  Problems& problems = entities.problems();
  const std::size_t before = problems.size();
  const std::optional<std::string> path = files.find(entities, "file");
  const TableFormat format = read_table_format(entities);

  Type columns{
      Kind::record, {}, {{"id", {Kind::string}}, {"parent", {Kind::string}}, {"level", {Kind::string}}}};
  for (const std::string& name : plan.formal->names()) columns.members.push_back({name, {Kind::string}});
  const Value renamed = entities.read("columns", columns).value_or(Value::record({}));
  std::vector<std::string> expected{"id", "parent"};
  for (std::string& name : expected) {
    if (const Value* other = renamed.find(name)) name = other->text();
  }

  return problems.size() == before &&
         problems.attempt(entities.at(renamed.fields().empty() ? "file" : "columns"), [&] {
           const Table table(*path, format, expected);
           Roster roster(table, entities.get("columns"), plan, problems);
           roster.read_hierarchy();
           problems.attempt(entities.at("file"), [&] { roster.read_states(); });
         });
}

}  // namespace simweft::resolution
