#include "simweft/models/std/timing.hpp"

namespace simweft::standard {

Duration draw(Random& random, Distribution distribution, Duration mean, Duration spread) {
  if (distribution == Distribution::exponential) return random.exponential(mean);
  return distribution == Distribution::uniform ? mean + spread * random.uniform(-1, 1) : mean;
}

void check_timing(const std::string& name, Distribution distribution, Duration mean, Duration spread) {
  if (mean < Duration{} || mean == never) throw ParameterError(name, "must be finite and not negative");
  if (distribution != Distribution::uniform) {
    if (spread != Duration{}) throw ParameterError("spread", "needs distribution = \"uniform\"");
  } else if (spread <= Duration{} || spread > mean) {
    throw ParameterError("spread", "must be above zero and at most `" + name + "`");
  }
}

}  // namespace simweft::standard
