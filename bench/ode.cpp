#include <cvode/cvode.h>
#include <fmt/format.h>
#include <nvector/nvector_serial.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunmatrix/sunmatrix_dense.h>

#include "simweft/continuous/hybrid.hpp"
#include "simweft/scenario/run.hpp"
#include "simweft/simulators/devs.hpp"
#include "workloads.hpp"

namespace simweft::bench {
namespace {

/// Van der Pol oscillators in a ring. Each has a position and a speed, and the first starts at 2.
void oscillate(const double* x, double* rate, std::size_t states) {
  for (std::size_t i = 0; i < states; i += 2) {
    rate[i] = x[i + 1];
    rate[i + 1] = 5 * (1 - x[i] * x[i]) * x[i + 1] - x[i] + 0.1 * (x[(i + 2) % states] - x[i]);
  }
}

struct Oscillators {
  std::size_t states = 2;
  Duration sample = 1s;
  SIMWEFT_FIELDS(states, sample)

  struct Out {
    Output<double> x0;
    SIMWEFT_FIELDS(x0)
  };
  struct State {
    std::vector<double> x;
  };

  void init(State& s) const {
    s.x.resize(states);
    s.x[0] = 2;
  }
  void derivatives(const State& s, std::vector<double>& rate) const {
    oscillate(s.x.data(), rate.data(), states);
  }
  static void output(const State& s, Out& y, const Moment& /*moment*/) { y.x0.send(s.x[0]); }
};

struct LastSent final : Observer {
  void sent(Tag /*tag*/, Endpoint /*from*/, const Value& value) override { number = value.number(); }
  double number = 0;
};

double oscillate_in_cpp(std::size_t states, Time until) {
  CouplingScheme scheme;
  scheme.add("ring", make_devs_simulator(Prototype(Hybrid<Oscillators>({states}))));
  Monitor monitor;
  Bus bus(scheme, monitor);
  LastSent last;
  bus.observe(last);
  bus.run(until);
  return last.number;
}

double oscillate_in_scenario(std::size_t states, Time until) {
  std::string text = fmt::format(
      "format = 1\nrun.until = '{}'\nrecord.ports = []\nmeasures.x = {{ last = 'ring.x000' }}\n"
      "[simulators.ring]\nkind = 'ode'\nsample = '1 s'\n[simulators.ring.states]\n",
      to_string(until));
  for (std::size_t i = 0; i < states; i += 2) {
    text += fmt::format(
        "x{0:03} = {{ start = {3}, rate = 'x{1:03}' }}\n"
        "x{1:03} = {{ start = 0, rate = '5*(1 - x{0:03}*x{0:03})*x{1:03} - x{0:03} + 0.1*(x{2:03} - "
        "x{0:03})' }}\n",
        i, i + 1, (i + 2) % states, i == 0 ? 2 : 0);
  }
  Monitor monitor;
  const Scenario scenario(ScenarioFile("ode.toml", text), {}, monitor);
  return Run(scenario, monitor).execute().result.measures.front().value.value();
}

double oscillate_in_cvode(sunindextype states, std::int64_t seconds) {
  SUNContext context = nullptr;
  SUNContext_Create({}, &context);
  N_Vector x = N_VNew_Serial(states, context);
  N_VConst(0, x);
  NV_DATA_S(x)[0] = 2;
  SUNMatrix matrix = SUNDenseMatrix(states, states, context);
  SUNLinearSolver linear = SUNLinSol_Dense(x, matrix, context);
  void* cvode = CVodeCreate(CV_BDF, context);
  const auto rates = [](double, N_Vector state, N_Vector rate, void*) {
    oscillate(NV_DATA_S(state), NV_DATA_S(rate), static_cast<std::size_t>(NV_LENGTH_S(state)));
    return 0;
  };
  CVodeInit(cvode, rates, 0, x);
  const continuous::Options options;
  CVodeSStolerances(cvode, options.tolerance, options.absolute_tolerance);
  CVodeSetLinearSolver(cvode, linear, matrix);
  CVodeSetMaxNumSteps(cvode, -1);
  double reached = 0;
  for (std::int64_t second = 1; second <= seconds; ++second) {
    CVode(cvode, static_cast<double>(second), x, &reached, CV_NORMAL);
  }
  const double last = NV_DATA_S(x)[0];
  CVodeFree(&cvode);
  SUNLinSolFree(linear);
  SUNMatDestroy(matrix);
  N_VDestroy(x);
  SUNContext_Free(&context);
  return last;
}

}  // namespace

Figures ode(const Arguments& arguments) {
  const auto states = static_cast<std::size_t>(2 * arguments.number(1));
  const std::int64_t seconds = arguments.number(2);
  const std::string& form = arguments.words.at(3);
  if (form != "cpp" && form != "scenario")
    throw Error("expected cpp or scenario, but got " + in_quotes(form));

  Timer timer;
  const double x = (form == "cpp" ? oscillate_in_cpp : oscillate_in_scenario)(states, Duration(1s) * seconds);
  const double run_s = timer.lap();
  const double direct = oscillate_in_cvode(static_cast<sunindextype>(states), seconds);
  const double cvode_s = timer.lap();
  return {{"run_s", run_s}, {"cvode_s", cvode_s}, {"ratio", run_s / cvode_s}, {"x", x}, {"cvode_x", direct}};
}

}  // namespace simweft::bench
