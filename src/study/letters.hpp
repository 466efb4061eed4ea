#pragma once

#include <string>
#include <string_view>

#include "laboratory.hpp"

/// Jobs and their runs, as bytes between ranks.
namespace simweft::study {

std::string job_letter(const Recipe& recipe, std::uint64_t replication);
std::pair<Recipe, std::uint64_t> read_job_letter(std::string_view text);

std::string run_letter(const Run::Kept& kept);
Run::Kept read_run_letter(std::string_view text);

}  // namespace simweft::study
