#pragma once

#include <functional>
#include <string>
#include <vector>

namespace simweft::test {

/// Gives `read` each sample, which it must accept, and then `rounds` mutations of them, which it must accept
/// or refuse with an Error. Anything else fails the test and shows the input.
///
/// SIMWEFT_FUZZ=N makes N times as many, and SIMWEFT_FUZZ_SEED=N other ones. With SIMWEFT_FUZZ_KEEP=FILE each
/// input is written there before it is read, so that the cause of a crash stays behind.
void fuzz(const std::vector<std::string>& samples, int rounds,
          const std::function<void(const std::string&)>& read);

}  // namespace simweft::test
