// A subclass of simweft.Model as an atomic model of the kernel.

#include "python.hpp"
#include "simweft/devs/open_model.hpp"
#include "simweft/simulators/devs.hpp"

namespace simweft::python {
namespace {

/// What Model.now reads.
struct Clock {
  Time now;
};

/// What the instances of one class with one set of parameters share.
struct ModelPlan {
  Held description;
  Ports ports;
  Value params;
};

/// The Python side of an instance. Its ports are lists, which the hooks read and append to.
struct Instance {
  nb::object model, clock, stream;
  /// Bound methods. `confluent` is None unless the class has its own.
  nb::object time_advance, output, internal, external, confluent;
  std::vector<nb::object> inputs, outputs;
  /// For each input: None, or what turns a plain value into its declared class.
  std::vector<nb::object> decoders;
};

class PythonModel final : public OpenModel {
 public:
  PythonModel(std::shared_ptr<const ModelPlan> plan, Context& context) : plan_(std::move(plan)) {
    in_python([&] {
      auto made = std::make_unique<Instance>(
          Instance{.clock = nb::cast(Clock{context.now()}), .stream = nb::cast(Stream{})});
      clock_ = nb::inst_ptr<Clock>(made->clock);
      stream_ = nb::inst_ptr<Stream>(made->stream);
      const nb::handle description = *plan_->description;
      {
        const Drawing drawing(*stream_, context);
        made->model = description.attr("make")(to_python(plan_->params), made->clock, made->stream);
      }
      const nb::handle model = made->model;
      made->time_advance = model.attr("time_advance");
      made->output = model.attr("output");
      made->internal = model.attr("internal");
      made->external = model.attr("external");
      made->confluent = description.attr("confluent")(model);
      for (const nb::handle name : description.attr("input_names"))
        made->inputs.push_back(nb::getattr(model, name));
      for (const nb::handle name : description.attr("output_names"))
        made->outputs.push_back(nb::getattr(model, name));
      for (const nb::handle decoder : description.attr("decoders"))
        made->decoders.push_back(nb::borrow(decoder));
      settle(*made);
      instance_ = std::move(made);
    });
  }

  ~PythonModel() override {
    const Gil gil;
    instance_.reset();
  }

  Duration time_advance() const override { return advance_; }

  void output(std::span<Output<Value>> outputs, const Context& context) override {
    in_python([&] {
      clock_->now = context.now();
      call(instance_->output);
      for (std::size_t i = 0; i < outputs.size(); ++i) {
        PyObject* sent = instance_->outputs[i].ptr();
        const auto& [name, type] = plan_->ports.outputs[i];
        for (Py_ssize_t n = 0; n < PyList_GET_SIZE(sent); ++n)
          outputs[i].send(from_python(PyList_GET_ITEM(sent, n), type, "on the port", name));
        clear(sent);
      }
    });
  }

  void transition(bool imminent, Duration elapsed, std::span<const Input<Value>> inputs,
                  Context& context) override {
    in_python([&] {
      const Instance& instance = *instance_;
      clock_->now = context.now();
      {
        const Drawing drawing(*stream_, context);
        const bool own_confluent = imminent && !inputs.empty() && !instance.confluent.is_none();
        if (imminent && !own_confluent) call(instance.internal);
        if (!inputs.empty()) {
          deliver(inputs);
          own_confluent ? call(instance.confluent)
                        : instance.external(nb::float_(imminent ? 0 : elapsed.seconds()));
          for (const nb::object& port : instance.inputs) clear(port.ptr());
        }
      }
      settle(instance);
    });
  }

  Value save() const override {
    return in_python([&] {
      return from_python(plan_->description->attr("save")(instance_->model, to_python(plan_->params)));
    });
  }

  void load(const Value& state) override {
    in_python([&] {
      plan_->description->attr("load")(instance_->model, to_python(state));
      settle(*instance_);
    });
  }

 private:
  /// Lets the model draw on its stream, for as long as this lives.
  class Drawing {
   public:
    Drawing(Stream& stream, Context& context) : stream_(stream) { stream.random = &context.random(); }
    Drawing(const Drawing&) = delete;
    Drawing& operator=(const Drawing&) = delete;
    ~Drawing() { stream_.random = nullptr; }

   private:
    Stream& stream_;
  };

  static nb::object call(const nb::object& hook) {
    PyObject* result = PyObject_CallNoArgs(hook.ptr());
    if (result == nullptr) throw nb::python_error();
    return nb::steal(result);
  }

  static void clear(PyObject* list) {
    if (PyList_GET_SIZE(list) != 0) PyList_SetSlice(list, 0, PY_SSIZE_T_MAX, nullptr);
  }

  void deliver(std::span<const Input<Value>> inputs) const {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const nb::object& decode = instance_->decoders[i];
      for (const Value& value : inputs[i]) {
        const nb::object message = decode.is_none() ? to_python(value) : decode(to_python(value));
        if (PyList_Append(instance_->inputs[i].ptr(), message.ptr()) != 0) throw nb::python_error();
      }
    }
  }

  /// Ends a change of state. Asking for the time advance now saves taking the GIL again.
  void settle(const Instance& instance) {
    const nb::object advance = call(instance.time_advance);
    const bool is_float = PyFloat_CheckExact(advance.ptr());
    advance_ = is_float ? seconds(PyFloat_AS_DOUBLE(advance.ptr()))
                        : from_python(advance, {Kind::duration}, "from", "time_advance").duration();
    for (std::size_t i = 0; i < instance.outputs.size(); ++i) {
      if (PyList_GET_SIZE(instance.outputs[i].ptr()) == 0) continue;
      throw Error("it sent on the port `" + plan_->ports.outputs[i].name + "` outside `output`",
                  "keep the value, let `time_advance` give 0, and send it from `output`");
    }
  }

  std::shared_ptr<const ModelPlan> plan_;
  std::unique_ptr<Instance> instance_;
  Clock* clock_ = nullptr;
  Stream* stream_ = nullptr;
  Duration advance_;
};

class ModelClass final : public ModelSource {
 public:
  explicit ModelClass(nb::handle description)
      : description_(hold(nb::borrow(description))),
        parameters_{declared(description, "parameters"), from_python(description.attr("defaults"))},
        ports_{declared(description, "inputs").members, declared(description, "outputs").members},
        savable_(nb::cast<bool>(description.attr("savable"))) {}

  std::optional<Prototype> read(const Setting& params, InputFiles& files, Problems& problems) const override {
    const std::optional<Value> given = read_parameters(params, parameters_.type, files, problems);
    if (!given) return std::nullopt;
    try {
      in_python([&] { description_->attr("validate")(to_python(*given)); });
    } catch (const ParameterError& error) {
      const Setting* entry = params.find(error.parameter());
      problems.add(entry != nullptr ? entry->at : params.at, error.message());
      return std::nullopt;
    }
    const auto plan = std::make_shared<const ModelPlan>(ModelPlan{description_, ports_, *given});
    return open_prototype(
        ports_, [plan](Context& context) { return std::make_unique<PythonModel>(plan, context); }, savable_);
  }

  std::string describe() const override { return simweft::describe(parameters_) + simweft::describe(ports_); }

 private:
  Held description_;
  Parameters parameters_;
  Ports ports_;
  bool savable_;
};

}  // namespace

void add_model(const std::string& name, nb::handle description, Registry& registry) {
  registry.add(name, from_str(description.attr("summary")), std::make_shared<ModelClass>(description));
}

void bind_models(nb::module_& module) {
  nb::class_<Clock>(module, "Clock").def_prop_ro("now", [](const Clock& clock) {
    return clock.now.seconds();
  });
}

}  // namespace simweft::python
