#include "python.hpp"

#include <algorithm>
#include <set>

#include "simweft/core/convert.hpp"
#include "simweft/core/setting_of.hpp"
#include "simweft/simulators/declarations.hpp"

namespace simweft::python {
namespace {

/// Keeps Python's state for one of the library's threads, which would otherwise be made anew for each hook.
class Guest {
 public:
  Guest() : state_(PyGILState_Ensure()) {
    threads().insert(PyThread_get_thread_ident());
    thread_ = PyEval_SaveThread();
  }
  Guest(const Guest&) = delete;
  Guest& operator=(const Guest&) = delete;
  ~Guest() {
    PyEval_RestoreThread(thread_);
    threads().erase(PyThread_get_thread_ident());
    PyGILState_Release(state_);
  }

  /// The GIL guards it.
  static std::set<unsigned long>& threads() {
    static std::set<unsigned long> all;
    return all;
  }

 private:
  PyGILState_STATE state_;
  PyThreadState* thread_;
};

nb::object checked(PyObject* made) {
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

Value whole_from_python(PyObject* number) {
  int overflow = 0;
  const std::int64_t whole = PyLong_AsLongLongAndOverflow(number, &overflow);
  if (overflow == 0) return whole;
  const std::uint64_t large = PyLong_AsUnsignedLongLong(number);
  if (PyErr_Occurred() == nullptr) return large;
  PyErr_Clear();
  throw Error("a whole number does not fit 64 bits");
}

/// Without a line the column is never shown, but it keeps the order in which a dict's keys were written.
void place_all(Setting& setting, const Value& value, Location& at) {
  ++at.column;
  setting.at = setting.key_at = at;
  if (value.kind() == Kind::list) {
    for (std::size_t i = 0; i < setting.children.size(); ++i)
      place_all(setting.children[i], value.items()[i], at);
  } else if (value.kind() == Kind::record) {
    for (const auto& [name, item] : value.fields())
      place_all(*std::ranges::lower_bound(setting.children, name, {}, &Setting::key), item, at);
  }
}

}  // namespace

Gil::Gil() {
  if (PyGILState_GetThisThreadState() == nullptr) thread_local const Guest guest;
  state_ = PyGILState_Ensure();
}

void interrupt_hooks(unsigned long thread) {
  PyThreadState_SetAsyncExc(thread, PyExc_KeyboardInterrupt);
  for (const unsigned long guest : Guest::threads())
    PyThreadState_SetAsyncExc(guest, PyExc_KeyboardInterrupt);
}

void throw_as_error(const nb::python_error& error) {
  if (error.matches(PyExc_KeyboardInterrupt)) throw Interrupted();
  const nb::module_ errors = nb::module_::import_("simweft._errors");
  if (error.matches(errors.attr("ParameterError")))
    throw ParameterError(from_str(error.value().attr("parameter")), from_str(error.value().attr("message")));
  throw Error(from_str(errors.attr("explain")(error.value())));
}

Held hold(nb::object object) {
  return {new nb::object(std::move(object)), [](const nb::object* held) {
            const Gil gil;
            delete held;
          }};
}

nb::object to_str(std::string_view text) {
  return checked(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
}

std::string from_str(nb::handle text) {
  const nb::object bytes = checked(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape"));
  return {PyBytes_AS_STRING(bytes.ptr()), static_cast<std::size_t>(PyBytes_GET_SIZE(bytes.ptr()))};
}

nb::object to_python(const Value& value) {
  switch (value.kind()) {
    case Kind::none:
      return nb::none();
    case Kind::boolean:
      return nb::bool_(value.boolean());
    case Kind::integer:
      return checked(PyLong_FromLongLong(value.integer()));
    case Kind::unsigned_integer:
      return checked(PyLong_FromUnsignedLongLong(value.unsigned_integer()));
    case Kind::real:
    case Kind::duration:
      return nb::float_(value.number());
    case Kind::string:
    case Kind::enumeration:
      return to_str(value.text());
    case Kind::bytes:
      return nb::bytes(value.text().data(), value.text().size());
    case Kind::list: {
      nb::list items;
      for (const Value& item : value.items()) items.append(to_python(item));
      return items;
    }
    default: {
      const nb::dict fields;
      for (const Field& field :
           value.kind() == Kind::record ? value.fields() : std::span(&value.alternative(), 1))
        fields[to_str(field.name)] = to_python(field.value);
      return fields;
    }
  }
}

Value from_python(nb::handle object, int depth) {
  PyObject* const given = object.ptr();
  if (PyLong_CheckExact(given)) return whole_from_python(given);
  if (PyFloat_CheckExact(given)) return PyFloat_AS_DOUBLE(given);
  if (PyBool_Check(given)) return given == Py_True;
  if (object.is_none()) return {};
  if (PyUnicode_CheckExact(given)) return from_str(object);
  if (PyBytes_Check(given))
    return Value::bytes(std::string(PyBytes_AS_STRING(given), PyBytes_GET_SIZE(given)));
  if (depth > max_value_depth)
    throw Error("a value nests more than " + std::to_string(max_value_depth) + " deep");
  if (PyList_CheckExact(given) || PyTuple_CheckExact(given)) {
    std::vector<Value> items;
    for (const nb::handle item : object) items.push_back(from_python(item, depth + 1));
    return Value::list(std::move(items));
  }
  if (PyDict_CheckExact(given)) {
    std::vector<Field> fields;
    for (const auto [key, item] : nb::borrow<nb::dict>(object)) {
      if (!PyUnicode_Check(key.ptr()))
        throw Error("a dict's keys must be strings, unlike " + from_str(nb::repr(key)));
      fields.push_back({from_str(key), from_python(item, depth + 1)});
    }
    return Value::record(std::move(fields));
  }
  // A static that is initialised by Python code could deadlock with the GIL, which guards this one.
  static nb::handle plain;
  if (!plain) plain = nb::object(nb::module_::import_("simweft._types").attr("plain")).release();
  return from_python(plain(object), depth + 1);
}

Value from_python(nb::handle object, const Type& type, std::string_view what, std::string_view name) {
  try {
    try {
      Value value = from_python(object);
      return value.kind() == type.kind && type.is_number() ? value : conform(value, type);
    } catch (const nb::python_error& error) {
      throw_as_error(error);
    }
  } catch (const Interrupted&) {
    throw;
  } catch (const Error& error) {
    throw Error(std::string(what) + " `" + std::string(name) + "`, " + error.message(), error.hint());
  }
}

Setting given_setting(const Value& value, const std::string& origin) {
  Setting setting = setting_of(value, {origin});
  Location at{origin};
  place_all(setting, value, at);
  return setting;
}

Type declared(nb::handle description, const char* name) {
  return process::read_type(from_python(description.attr(name)));
}

Random& Stream::get() const {
  if (random == nullptr) throw Error("`random` cannot be used here", "draw in a hook that changes the state");
  return *random;
}

}  // namespace simweft::python
