#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "model_reader.hpp"
#include "simweft/core/refusals.hpp"
#include "simweft/simulators/devs.hpp"
#include "simweft/tables/table.hpp"

namespace simweft {
namespace {

/// The type of a row, if `setting` names a file for a list of records.
const Type* row_type(const Setting& setting, const Member* parameter) {
  if (parameter == nullptr || parameter->type.kind != Kind::list || setting.form == Setting::Form::list)
    return nullptr;
  const Type& row = parameter->type.members.front().type;
  return row.kind == Kind::record ? &row : nullptr;
}

/// The table that `setting` names, or nothing after adding problems.
std::optional<Table> open_rows(const Setting& setting, const Type& row, InputFiles& files,
                               Problems& problems) {
  std::optional<std::string> path;
  TableFormat format;
  if (setting.form == Setting::Form::table) {
    Section section(setting, problems);
    path = files.find(section, "file");
    format = read_table_format(section);
    section.finish();
  } else {
    path = files.find(setting, problems);
  }
  std::optional<Table> table;
  if (path) problems.attempt(setting.at, [&] { table.emplace(*path, format, row.member_names()); });
  return table;
}

/// Whether one letter is added, dropped or changed, or two are swapped. nearest() is too generous to refuse a
/// column by: it takes `note` for `net`.
bool one_slip_apart(std::string a, std::string b) {
  for (int end = 0; end < 2; ++end) {
    const auto shared = std::ranges::mismatch(a, b).in1 - a.begin();
    a = std::string(a.rbegin(), a.rend() - shared);
    b = std::string(b.rbegin(), b.rend() - shared);
  }
  return std::max(a.size(), b.size()) == 1 || (a.size() == 2 && b == std::string{a[1], a[0]});
}

/// A misspelt header would otherwise leave its field at the default in every row.
void check_header(const Table& table, const Type& row, Problems& problems) {
  for (const Member& field : row.members) {
    if (table.find(field.name)) continue;
    if (!field.type.optional) {
      problems.add(table.header_at(), fmt::format("there is no column `{}`", field.name),
                   suggest(field.name, table.column_names(), "columns"));
      continue;
    }
    for (const std::string& column : table.column_names()) {
      if (field.name.size() < 3 || row.find(column) != nullptr || !one_slip_apart(column, field.name))
        continue;
      problems.add(
          table.header_at(), fmt::format("unknown column `{}`", column),
          fmt::format("did you mean `{0}`? If not, rename it, or add an empty column `{0}`", field.name));
    }
  }
}

Value read_rows(const Setting& setting, const Type& row, InputFiles& files, Problems& problems) {
  const std::optional<Table> table = open_rows(setting, row, files, problems);
  Value rows;
  if (!table) return rows;
  problems.attempt(setting.at, [&] {
    check_header(*table, row, problems);
    rows = Value::list(table->records(row));
  });
  return rows;
}

using OpenTables = std::map<const Setting*, std::optional<Table>>;

void add_one_refusal(const ParameterError& error, const Setting& params, const Type& type, InputFiles& files,
                     OpenTables& tables, Problems& problems) {
  const std::string_view path = error.parameter();
  const std::string_view name = path.substr(0, path.find('['));
  const Setting* entry = params.find(name);
  if (entry == nullptr) return problems.add(params.at, error.message(), error.hint());
  std::size_t item = 0;
  if (name == path || std::from_chars(path.begin() + name.size() + 1, path.end(), item).ec != std::errc{})
    return problems.add(entry->at, error.message(), error.hint());

  Location at = entry->at;
  if (const Type* row = row_type(*entry, type.find(name))) {
    std::optional<Table>& table = tables[entry];
    if (!table) table = open_rows(*entry, *row, files, problems);
    if (table && item < table->rows()) at = table->at(item);
  } else if (item < entry->children.size()) {
    at = entry->children[item].at;
  }
  // The place says which item it is.
  std::string message = error.message();
  problems.add(at, message.replace(message.find(path), path.size(), name), error.hint());
}

}  // namespace

std::optional<Value> read_parameters(const Setting& params, const Type& type, InputFiles& files,
                                     Problems& problems) {
  const std::size_t before = problems.size();
  std::vector<Field> fields;
  Setting rest = params;
  std::erase_if(rest.children, [&](const Setting& entry) {
    const Type* row = row_type(entry, type.find(entry.key));
    if (row != nullptr) fields.push_back({entry.key, read_rows(entry, *row, files, problems)});
    return row != nullptr;
  });
  const std::optional<Value> given = read_setting(rest, type, problems);
  if (problems.size() != before) return std::nullopt;
  fields.insert(fields.end(), given->fields().begin(), given->fields().end());
  return Value::record(std::move(fields));
}

void devs::add_refusal(const ParameterError& error, const Setting& params, const Type& type,
                       InputFiles& files, Problems& problems) {
  const auto* several = dynamic_cast<const ParameterErrors*>(&error);
  OpenTables tables;
  for (const ParameterError& each : several != nullptr ? std::span(several->all()) : std::span(&error, 1))
    add_one_refusal(each, params, type, files, tables, problems);
}

}  // namespace simweft
