#include "stepper.hpp"

namespace simweft::fmu {
namespace {

class CoSimulation final : public Stepper {
 public:
  explicit CoSimulation(Instance& instance) : instance_(instance) {}

  void resume(double, std::optional<double>) override {
    instance_.call(instance_.functions().enter_step_mode3);
  }
  Stop advance(double from, double, double length) override { return instance_.do_step(from, length); }
  Value save() override { return Value::bytes(instance_.serialize()); }
  void restore(const Value& state) override { instance_.deserialize(state.text()); }

 private:
  Instance& instance_;
};

}  // namespace

std::unique_ptr<Stepper> co_simulation(Instance& instance) {
  return std::make_unique<CoSimulation>(instance);
}

}  // namespace simweft::fmu
