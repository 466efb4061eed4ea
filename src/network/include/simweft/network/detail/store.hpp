#pragma once

#include <cstddef>
#include <cstring>
#include <functional>
#include <memory>
#include <typeinfo>
#include <vector>

#include "simweft/core/codec.hpp"

namespace simweft::network {

/// An array of objects whose type the network does not know. Stores that meet in a call hold the same type.
class Store {
 public:
  virtual ~Store() = default;

  virtual std::unique_ptr<Store> clone() const = 0;
  virtual std::size_t size() const = 0;
  virtual void resize(std::size_t size) = 0;
  virtual void* at(std::size_t index) = 0;

  /// Deep copies. `to` may be one past the end.
  virtual void copy(std::size_t to, const Store& source, std::size_t from) = 0;
  virtual void copy_all(const Store& source) = 0;
  /// A quick test of the objects at `index`, which may say no where they are equal.
  virtual bool surely_equal(std::size_t index, const Store& other) const = 0;

  virtual Value get(std::size_t index) const = 0;
  /// Fields that a record lacks keep what they hold.
  virtual void set(std::size_t index, const Value& value) = 0;
  virtual void reset(std::size_t index) = 0;

  Value save() const;
  void restore(const Value& saved);
};

template <class T>
class StoreOf : public Store {
 public:
  /// Keeps std::vector<bool> away.
  struct Cell {
    T object{};
  };

  static StoreOf& of(Store& store) { return static_cast<StoreOf&>(store); }
  static const StoreOf& of(const Store& store) { return static_cast<const StoreOf&>(store); }

  std::unique_ptr<Store> clone() const override { return std::make_unique<StoreOf>(*this); }
  std::size_t size() const override { return cells.size(); }
  void resize(std::size_t size) override { cells.resize(size); }
  void* at(std::size_t index) override { return &cells[index].object; }
  void copy(std::size_t to, const Store& source, std::size_t from) override {
    if (to == cells.size()) cells.emplace_back();
    cells[to] = of(source).cells[from];
  }
  void copy_all(const Store& source) override { cells = of(source).cells; }
  bool surely_equal(std::size_t index, const Store& other) const override {
    const void* mine = &cells[index];
    const void* theirs = &of(other).cells[index];
    return std::is_empty_v<T> ||
           (std::is_trivially_copyable_v<T> && std::memcmp(mine, theirs, sizeof(T)) == 0);
  }
  Value get(std::size_t index) const override { return to_value(cells[index].object); }
  void set(std::size_t index, const Value& value) override { assign(cells[index].object, value); }
  void reset(std::size_t index) override { cells[index] = {}; }

  std::vector<Cell> cells;
};

/// A type that stores can hold. It is empty for `void`.
struct StoredType {
  const std::type_info* identity = nullptr;
  Type type;
  std::function<std::unique_ptr<Store>()> make_store;

  template <class T>
  static StoredType of() {
    if constexpr (std::is_void_v<T>) {
      return {};
    } else {
      static_assert(Encodable<T>, "list the members with SIMWEFT_FIELDS; each needs a type that has a Codec");
      return {&typeid(T), type_of<T>(),
              []() -> std::unique_ptr<Store> { return std::make_unique<StoreOf<T>>(); }};
    }
  }
  explicit operator bool() const { return identity != nullptr; }
};

}  // namespace simweft::network
