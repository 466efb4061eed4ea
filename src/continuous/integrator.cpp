#include "integrator.hpp"

#include <nvector/nvector_serial.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunlinsol/sunlinsol_spgmr.h>
#include <sunmatrix/sunmatrix_dense.h>
#include <sunnonlinsol/sunnonlinsol_fixedpoint.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "probes.hpp"

namespace simweft::continuous {
namespace {

/// Beyond this many states, a Jacobian costs more than an iterative linear solver.
constexpr std::size_t max_dense_states = 300;
constexpr Time last_time = Time::from_ns(never.ns() - 1);

SUNContext new_context() {
  SUNContext context = nullptr;
  SUNContext_Create({}, &context);
  return context;
}

/// Takes the place of the dense solver's own substitution, with the same operations in the same order. Most
/// of a step's time goes there, since Debian builds SUNDIALS without optimisation.
int substitute(SUNLinearSolver solver, SUNMatrix factors, N_Vector solution, N_Vector given,
               double /*tolerance*/) {
  const sunindextype size = NV_LENGTH_S(solution);
  const sunindextype* pivots = static_cast<SUNLinearSolverContent_Dense>(solver->content)->pivots;
  double* x = NV_DATA_S(solution);
  if (solution != given) std::copy_n(NV_DATA_S(given), size, x);
  const auto eliminate = [&](sunindextype k, sunindextype first, sunindextype last) {
    const double* column = SM_COLUMN_D(factors, k);
    const double known = x[k];
    for (sunindextype i = first; i < last; ++i) x[i] -= column[i] * known;
  };
  for (sunindextype k = 0; k < size; ++k) std::swap(x[k], x[pivots[k]]);
  for (sunindextype k = 0; k < size; ++k) eliminate(k, k + 1, size);
  for (sunindextype k = size; k-- > 0;) {
    x[k] /= SM_ELEMENT_D(factors, k, k);
    eliminate(k, 0, k);
  }
  return 0;
}

}  // namespace

void Options::validate() const {
  if (!(tolerance >= 1e-14 && tolerance < 1))
    throw ParameterError("tolerance", "must be from 1e-14 to below 1");
  if (!(absolute_tolerance > 0)) throw ParameterError("absolute_tolerance", "must be above zero");
  if (max_step <= Duration{}) throw ParameterError("max_step", "must be above zero");
}

Integrator::Integrator(const Setup& setup, std::size_t states)
    : states_(states),
      first_span_(std::min(1.0, setup.options.max_step.seconds())),
      context_(new_context(), [](SUNContext context) { SUNContext_Free(&context); }),
      // CVODE needs a state, so a system of none gets one that stays zero.
      vector_(N_VNew_Serial(std::max<sunindextype>(static_cast<sunindextype>(states), 1), context_.get()),
              N_VDestroy),
      matrix_(nullptr, SUNMatDestroy),
      linear_(nullptr, [](SUNLinearSolver solver) { SUNLinSolFree(solver); }),
      nonlinear_(nullptr, [](SUNNonlinearSolver solver) { SUNNonlinSolFree(solver); }),
      cvode_(CVodeCreate(setup.options.method == Method::bdf ? CV_BDF : CV_ADAMS, context_.get()),
             [](void* cvode) { CVodeFree(&cvode); }) {
  const Options& options = setup.options;
  void* cvode = cvode_.get();
  N_Vector vector = vector_.get();
#if SUNDIALS_VERSION_MAJOR < 7
  CVodeSetErrFile(cvode, nullptr);
#else
  SUNContext_ClearErrHandlers(context_.get());
#endif
  N_VConst(options.absolute_tolerance, vector);
  CVodeInit(cvode, evaluate, 0, vector);
  CVodeSetUserData(cvode, this);
  CVodeSetMaxHnilWarns(cvode, -1);
  if (setup.nominals.empty()) {
    CVodeSStolerances(cvode, options.tolerance, options.absolute_tolerance);
  } else {
    for (std::size_t i = 0; i < states; ++i) NV_DATA_S(vector)[i] *= std::abs(setup.nominals.at(i));
    CVodeSVtolerances(cvode, options.tolerance, vector);
  }
  if (!options.max_step.is_never()) CVodeSetMaxStep(cvode, options.max_step.seconds());

  if (options.method == Method::adams) {
    nonlinear_.reset(SUNNonlinSol_FixedPoint(vector, 0, context_.get()));
    CVodeSetNonlinearSolver(cvode, nonlinear_.get());
    return;
  }
  if (states <= max_dense_states) {
    matrix_.reset(SUNDenseMatrix(NV_LENGTH_S(vector), NV_LENGTH_S(vector), context_.get()));
    linear_.reset(SUNLinSol_Dense(vector, matrix_.get(), context_.get()));
    linear_->ops->solve = substitute;
  } else {
    linear_.reset(SUNLinSol_SPGMR(vector, SUN_PREC_NONE, 30, context_.get()));
  }
  CVodeSetLinearSolver(cvode, linear_.get(), matrix_.get());
}

void Integrator::restart(Time origin, std::span<const double> state, Time end) {
  origin_ = reach_ = origin;
  origin_seconds_ = origin.seconds();
  span_ = std::min(end, last_time) - origin;
  NV_DATA_S(vector_)[0] = 0;
  std::ranges::copy(state, NV_DATA_S(vector_));
  CVodeReInit(cvode_.get(), 0, vector_.get());
  CVodeSetStopTime(cvode_.get(), span_.seconds());
}

int Integrator::evaluate(double time, N_Vector state, N_Vector rates, void* self) {
  Integrator& integrator = *static_cast<Integrator*>(self);
  const std::span<double> result(NV_DATA_S(rates), integrator.states_);
  NV_DATA_S(rates)[0] = 0;
  try {
    integrator.system_->derivatives(integrator.origin_seconds_ + time, {NV_DATA_S(state), result.size()},
                                    result);
  } catch (...) {
    integrator.thrown_ = std::current_exception();
    return -1;
  }
  const auto bad = std::ranges::find_if(result, [](double rate) { return !std::isfinite(rate); });
  if (bad == result.end()) return 0;
  integrator.not_finite_ = bad - result.begin();
  return 1;
}

void Integrator::step(System& system) {
  system_ = &system;
  not_finite_.reset();
  const int flag = CVode(cvode_.get(), first_span_, vector_.get(), &reached_, CV_ONE_STEP);
  if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
  if (flag < 0) fail(flag);
  const bool at_end = flag == CV_TSTOP_RETURN || reached_ >= span_.seconds();
  reach_ = origin_ + (at_end ? span_ : Duration::from_ns(static_cast<std::int64_t>(reached_ * 1e9)));
}

void Integrator::fail(int flag) const {
  if (not_finite_) {
    throw Error("the rate of " + system_->name(*not_finite_) + " is not a finite number",
                "look for a division by zero, a root of a negative number, or growth without bound");
  }
  if (flag == CV_TOO_MUCH_ACC) throw Error("the solver cannot reach the tolerance", "raise `tolerance`");
  refuse_sliding();
  throw Error("the solver found no step that is accurate enough", "the solution may grow without bound here");
}

void Integrator::refuse_sliding() const {
  continuous::refuse_sliding(*system_, origin_seconds_ + reached_, {NV_DATA_S(vector_), states_});
}

void Integrator::interpolate(Time time, std::span<double> state) {
  if (CVodeGetDky(cvode_.get(), (time - origin_).seconds(), 0, vector_.get()) < 0) {
    throw Error("the solver has no state for " + to_string(time));
  }
  std::copy_n(NV_DATA_S(vector_), state.size(), state.begin());
}

}  // namespace simweft::continuous
