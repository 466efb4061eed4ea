#include <fmt/format.h>

#include <algorithm>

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

Value read_rows(const Setting& setting, const Type& row, InputFiles& files, Problems& problems) {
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
  Value rows;
  if (!path) return rows;
  problems.attempt(setting.at, [&] {
    const Table table(*path, format, row.member_names());
    // A misspelt header would otherwise leave its field at the default in every row.
    for (const Member& field : row.members) {
      if (field.type.optional || table.find(field.name)) continue;
      problems.add(table.header_at(), fmt::format("there is no column `{}`", field.name),
                   suggest(field.name, table.column_names(), "columns"));
    }
    rows = Value::list(table.records(row));
  });
  return rows;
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

}  // namespace simweft
