#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "simweft/core/value.hpp"

namespace simweft::detail {

/// The memory of values that a thread has let go of, kept for those that it makes next. Messages are made and
/// dropped a step at a time, which is more than the allocator keeps at hand. A spare holds no other value and
/// no long text, and a thread keeps a few megabytes of them at most.
class Spares {
 public:
  using Text = Holder<std::string>;
  struct Record : Holder<std::vector<Field>> {
    /// The RecordShape whose names it has, or 0.
    std::uint64_t shape = 0;
  };

  Spares(const Spares&) = delete;
  Spares& operator=(const Spares&) = delete;

  template <class Content>
  static Text* text(Content&& content) {
    Spares* const spares = of_thread();
    std::unique_ptr<Text> text = spares == nullptr ? nullptr : spares->texts_.pop();
    if (!text) return new Text{{}, std::string(std::forward<Content>(content))};
    text->content = std::forward<Content>(content);
    return text.release();
  }

  /// All its values are none.
  static Record* record(std::uint64_t shape, const std::vector<std::string>& names) {
    Spares* const spares = of_thread();
    std::unique_ptr<Record> record = spares == nullptr ? nullptr : spares->records_of(shape).pop();
    if (record && record->shape == shape) return record.release();
    std::vector<Field> fields;
    fields.reserve(names.size());
    for (const std::string& name : names) fields.emplace_back(name);
    return new Record{{{}, std::move(fields)}, shape};
  }

  static void give_back(Text* text) {
    Spares* const spares = current_;
    if (spares == nullptr || text->content.capacity() > longest_text || !spares->texts_.push(text))
      delete text;
  }

  static void give_back(Record* record) {
    if (Spares* const spares = current_; spares != nullptr && record->shape != 0) {
      for (Field& field : record->content) field.value = {};
      if (spares->records_of(record->shape).push(record)) return;
    }
    delete record;
  }

 private:
  static constexpr std::size_t longest_text = 64;
#ifdef __SANITIZE_ADDRESS__
  // Spares would hide the use of a value that is gone.
  static constexpr std::size_t stack_room = 0;
#else
  static constexpr std::size_t stack_room = 4096;
#endif

  template <class Item>
  class Stack {
   public:
    Stack() = default;
    Stack(const Stack&) = delete;
    Stack& operator=(const Stack&) = delete;
    ~Stack() {
      while (top_ != nullptr) pop();
    }

    /// Takes the item, unless it is full.
    bool push(Item* item) {
      if (weight(*item) > room_) return false;
      room_ -= weight(*item);
      item->owners.store(1, std::memory_order_relaxed);
      item->next_spare = std::exchange(top_, item);
      return true;
    }

    std::unique_ptr<Item> pop() {
      if (top_ == nullptr) return nullptr;
      room_ += weight(*top_);
      return std::unique_ptr<Item>(std::exchange(top_, static_cast<Item*>(top_->next_spare)));
    }

   private:
    static std::size_t weight(const Text& /*text*/) { return 1; }
    static std::size_t weight(const Record& record) { return 1 + record.content.size(); }

    Item* top_ = nullptr;
    std::size_t room_ = stack_room;
  };

  Spares() { current_ = this; }
  ~Spares() {
    current_ = nullptr;
    ended_ = true;
  }

  /// Null once the thread is ending: the destructors of other objects may still make and drop values.
  static Spares* of_thread() {
    if (current_ == nullptr && !ended_) [[unlikely]] {
      thread_local Spares spares;
    }
    return current_;
  }

  /// Shapes that share a stack only displace each other's spares.
  Stack<Record>& records_of(std::uint64_t shape) { return records_[shape % records_.size()]; }

  [[gnu::visibility("hidden")]] static inline constinit thread_local Spares* current_ = nullptr;
  [[gnu::visibility("hidden")]] static inline constinit thread_local bool ended_ = false;

  Stack<Text> texts_;
  std::array<Stack<Record>, 32> records_;
};

}  // namespace simweft::detail
