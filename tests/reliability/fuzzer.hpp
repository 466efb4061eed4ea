#pragma once

#include <functional>
#include <string>
#include <vector>

#include "simweft/core/value.hpp"

namespace simweft::test {

/// Gives `read` each sample, which it must accept, and then `rounds` mutations of them, which it must accept
/// or refuse with an Error. Anything else fails the test and shows the input.
///
/// SIMWEFT_FUZZ=N makes N times as many, and SIMWEFT_FUZZ_SEED=N other ones. With SIMWEFT_FUZZ_KEEP=FILE each
/// input is written there before it is read, so that the cause of a crash stays behind.
void fuzz(const std::vector<std::string>& samples, int rounds,
          const std::function<void(const std::string&)>& read);

/// The same for a value, whose parts are changed in place, so that each change is well formed. A part's path
/// holds the names of the fields that lead to it, as in ".bus.time". Those that `spare` picks stay as they
/// are.
void fuzz_value(const Value& sample, int rounds, const std::function<bool(const std::string& path)>& spare,
                const std::function<void(const Value&)>& read);

}  // namespace simweft::test
