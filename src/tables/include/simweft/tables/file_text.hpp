#pragma once

#include <string>

namespace simweft::tables {

/// A table's file as UTF-8 without a byte-order mark, or an InputError. `encoding` is empty for UTF-8.
std::string read_table_text(const std::string& path, const std::string& encoding);

}  // namespace simweft::tables
