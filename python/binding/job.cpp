// One command on one scenario. It runs without the GIL, and another thread may stop it.

#include "precedent.hpp"
#include "python.hpp"
#include "simweft/bus/blueprint.hpp"
#include "simweft/results/writer.hpp"
#include "simweft/steering/remote.hpp"
#include "simweft/study/solve.hpp"
#include "simweft/study/study.hpp"
#include "steering_flags.hpp"

namespace simweft::python {
namespace {

class Job {
 public:
  /// `request` is a dict: see Scenario._do().
  Job(nb::handle request, nb::handle classes, nb::handle log)
      : request_(from_python(request)), classes_(hold(nb::borrow(classes))), log_(hold(nb::borrow(log))) {}

  void stop() { stop_ = true; }

  Value read() const { return file().path(); }

  Value settings() const {
    Problems problems;
    const Setting settings = file().resolve(overrides(), problems);
    problems.throw_if_any();
    return settings.value();
  }

  Value warnings() const {
    std::vector<Value> texts;
    for (const Problem& warning : file().warnings(overrides())) texts.emplace_back(to_string(warning));
    return Value::list(std::move(texts));
  }

  Value check() const {
    study::check(file(), overrides(), analysis_options());
    return {};
  }

  Value run() const {
    Monitor monitor(log(), &stop_);
    const cli::Arguments flags = given_flags();
    RunOptions options{
        .replication = static_cast<std::uint64_t>(flags.integer("--replication", 0).value_or(0)),
        .threads = threads(),
        .debug = cli::debug_window(flags),
        .checks_outside = true};
    const Scenario scenario(file(), overrides(cli::read_steering(flags, options)), monitor);
    const auto changed = cli::Precedent(flags, options.steering).warnings(scenario.provenance());
    Helm helm;
    std::optional<HelmServer> server;
    if (request_.at("hosts").boolean()) {
      server.emplace(helm);
      options.steering.helm = &helm;
    }
    // The file is opened only once the input is known to be good, and outlives the run that streams to it.
    std::optional<ResultsWriter> writer;
    Run run(scenario, monitor, options);
    const Run::Stored stored = run.execute(writer.emplace(request_.at("results").text(), &monitor));
    const std::optional<RunError>& failure = stored.result.outcome.failure;
    return Value::record({{"run", stored.run},
                          {"error", failure ? failure->what() : Value()},
                          {"warnings", Value::list({changed.begin(), changed.end()})}});
  }

  Value study() const { return answer(study::run_study(file(), overrides(), analysis_options())); }
  Value solve() const { return answer(study::solve(file(), overrides(), analysis_options())); }

 private:
  static Value answer(const auto& found) {
    return Value::record({{"analysis", found.analysis}, {"answer", describe(found)}});
  }

  cli::Arguments given_flags() const {
    std::map<std::string, std::vector<std::string>> flags;
    for (const auto& [name, text] : request_.at("flags").fields()) flags[name] = {text.text()};
    return cli::Arguments(std::move(flags));
  }

  ScenarioFile file() const {
    const std::string& path = request_.at("path").text();
    const Value* text = request_.find("text");
    ScenarioFile file = text != nullptr ? ScenarioFile(path, text->text()) : ScenarioFile(path);
    file.add_models = [this](Registry& registry, InputFiles& files) {
      for (const Value& source : request_.at("sources").items()) files.add(source.text());
      in_python([&] { add_classes(*classes_, registry); });
    };
    return file;
  }

  std::vector<Override> overrides(std::vector<Override> list = {}) const {
    for (const Value& change : request_.at("overrides").items()) {
      list.push_back(
          {change.at("name").text(), given_setting(change.at("value"), change.at("origin").text())});
    }
    return list;
  }

  unsigned threads() const { return static_cast<unsigned>(request_.at("threads").integer()); }

  Monitor::Log log() const {
    return [this](std::string_view simulator, std::string_view line) {
      say(std::string(simulator).append(": ").append(line));
    };
  }

  /// It is called where nothing may be thrown.
  void say(const std::string& line) const {
    const Gil gil;
    try {
      (*log_)(to_str(line));
    } catch (nb::python_error& error) {
      error.discard_as_unraisable(*log_);
    }
  }

  study::Options analysis_options() const {
    return {.results = request_.at("results").text(),
            .fresh = request_.at("fresh").boolean(),
            .threads = threads(),
            .log = log(),
            .notify = [this](const std::string& line) { say(line); },
            .stop = &stop_};
  }

  Value request_;
  Held classes_;
  Held log_;
  std::atomic<bool> stop_ = false;
};

template <Value (Job::*Command)() const>
nb::object without_gil(const Job& job) {
  Value answer;
  {
    const nb::gil_scoped_release released;
    answer = (job.*Command)();
  }
  return to_python(answer);
}

}  // namespace

void bind_jobs(nb::module_& module) {
  nb::class_<Job>(module, "Job")
      .def(nb::init<nb::handle, nb::handle, nb::handle>())
      .def("stop", &Job::stop)
      .def("read", without_gil<&Job::read>)
      .def("settings", without_gil<&Job::settings>)
      .def("warnings", without_gil<&Job::warnings>)
      .def("check", without_gil<&Job::check>)
      .def("run", without_gil<&Job::run>)
      .def("study", without_gil<&Job::study>)
      .def("solve", without_gil<&Job::solve>);
}

}  // namespace simweft::python
