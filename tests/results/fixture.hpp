#pragma once

#include <sqlite3.h>

#include <string>

#include "bus/puppet.hpp"
#include "simweft/results/recorder.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"
#include "support/settings.hpp"

namespace simweft::test {

/// One simulator, `s`, with these output ports.
inline CouplingScheme scheme_with(std::vector<Port> outputs) {
  auto puppet = std::make_unique<Puppet>();
  puppet->declared.outputs = std::move(outputs);
  CouplingScheme scheme;
  scheme.add("s", std::move(puppet));
  return scheme;
}

inline RunInfo run_info(const CouplingScheme& scheme = {}, std::optional<Date> start = {}) {
  return {.provenance = std::make_shared<Provenance>(Provenance{.path = "s.toml",
                                                                .scenario = parse_json(R"({"format":1})"),
                                                                .coupling = describe_coupling(scheme),
                                                                .start = start,
                                                                .until = 1h})};
}

/// What SQLite itself answers, on a connection of its own: cells joined by `|`, and a line for each row.
inline std::string sql(const std::string& file, const std::string& query) {
  sqlite3* connection = nullptr;
  sqlite3_open(file.c_str(), &connection);
  std::string text;
  const auto add_row = [](void* out, int count, char** cells, char**) {
    for (int i = 0; i < count; ++i) {
      static_cast<std::string*>(out)
          ->append(cells[i] != nullptr ? cells[i] : "NULL")
          .append(i + 1 < count ? "|" : "\n");
    }
    return 0;
  };
  if (sqlite3_exec(connection, query.c_str(), add_row, &text, nullptr) != SQLITE_OK)
    text = sqlite3_errmsg(connection);
  sqlite3_close(connection);
  return text;
}

}  // namespace simweft::test
