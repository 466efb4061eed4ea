#include "python.hpp"
#include "simweft/core/version.hpp"
#include "simweft/devs/python_plugin.hpp"
#include "simweft/results/reader.hpp"

namespace simweft::python {
namespace {

void load_plugin_file(const std::string& path, Registry& registry) {
  in_python([&] {
    add_classes(nb::module_::import_("simweft._classes").attr("of_plugin")(to_str(path)), registry);
  });
}

void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](const char* name, const auto&... arguments) {
    const nb::object type = nb::module_::import_("simweft._errors").attr(name);
    PyErr_SetObject(type.ptr(), type(arguments...).ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const Interrupted&) {
    PyErr_SetNone(PyExc_KeyboardInterrupt);
  } catch (const InputError& error) {
    nb::list problems;
    for (const auto& [at, message, hint] : error.problems())
      problems.append(nb::make_tuple(to_str(at.file.str()), at.line, at.line == 0 ? 0 : at.column,
                                     to_str(message), to_str(hint)));
    raise("InputError", to_str(error.what()), problems);
  } catch (const Error& error) {
    raise("Error", to_str(error.what()));
  }
}

void bind_stream(nb::module_& module) {
  nb::class_<Stream>(module, "Random", "A model's or a component's own stream of random numbers.")
      .def(
          "uniform", [](const Stream& s, double low, double high) { return s.get().uniform(low, high); },
          nb::arg("low") = 0.0, nb::arg("high") = 1.0)
      .def("below",
           [](const Stream& s, std::int64_t count) {
             if (count < 1) throw nb::value_error("the count must be at least 1");
             return s.get().below(static_cast<std::uint64_t>(count));
           })
      .def("chance", [](const Stream& s, double probability) { return s.get().chance(probability); })
      .def("exponential", [](const Stream& s, double mean) { return s.get().exponential(mean); })
      .def("normal",
           [](const Stream& s, double mean, double deviation) { return s.get().normal(mean, deviation); })
      .def("triangular", [](const Stream& s, double low, double mode,
                            double high) { return s.get().triangular(low, mode, high); })
      .def("bits", [](const Stream& s) { return s.get().bits(); });
}

}  // namespace

void add_classes(nb::handle classes, Registry& registry) {
  for (const nb::handle entry : classes) {
    const std::string name = from_str(entry[0]);
    const nb::object description = entry[1];
    try {
      (nb::hasattr(description, "kinds") ? add_component : add_model)(name, description, registry);
    } catch (const Error& error) {
      throw Error("in the class `" + name + "`: " + error.message(), error.hint());
    }
  }
}

}  // namespace simweft::python

NB_MODULE(_core, module) {
  using namespace simweft;
  using namespace simweft::python;
  // Users' classes hold ports and streams, and may outlive the module.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(raise_in_python);
  set_python_loader(load_plugin_file);
  module.attr("version") = to_str(version);
  module.def("check_results", [](nb::handle path) { const ResultsReader reader(from_str(path)); });
  module.def("interrupt_hooks", interrupt_hooks);
  bind_stream(module);
  bind_models(module);
  bind_components(module);
  bind_jobs(module);
  bind_server(module);
}
