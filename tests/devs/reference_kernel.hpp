#pragma once

#include <map>

#include "behaviour.hpp"

namespace simweft::test {

/// Parallel DEVS with structure changes, by the book: it scans every model at every step, and follows each
/// message link by link.
class ReferenceKernel final : Editor {
 public:
  using Messages = std::vector<std::pair<std::uint32_t, int>>;

  explicit ReferenceKernel(const Shape& shape);
  Tag next() const;
  /// Returns what leaves the top model.
  Messages step(Tag tag, const Messages& inputs, std::vector<std::string>& trace);

 private:
  /// The kernel gives the first id to the outside.
  static constexpr std::uint64_t top = 2;

  struct Model {
    std::uint64_t parent;
    bool is_atomic;
    Behaviour state;
    Time last = never;
    Tag next = never_tag;
    Behaviour::Bags bags;
  };
  using End = std::pair<std::uint64_t, std::uint32_t>;

  PartId build(const Shape& shape, std::uint64_t parent);
  void route(End at, int value);
  void erase(std::uint64_t id);

  PartId self() override { return {current_}; }
  PartId parent() override { return {models_.at(current_).parent}; }
  bool exists(PartId part) override { return models_.contains(part.id); }
  PartId clone() override;
  PartId add(const Shape& shape) override { return build(shape, parent().id); }
  Behaviour& state(PartId part) override { return models_.at(part.id).state; }
  void link(Plug from, Plug to) override {
    links_.push_back({{from.part.id, from.port}, {to.part.id, to.port}});
  }
  void unlink(Plug from, Plug to) override;
  void remove(PartId part) override { doomed_.push_back(part.id); }

  std::map<std::uint64_t, Model> models_;
  std::vector<std::pair<End, End>> links_;
  std::uint64_t next_id_ = top;
  std::uint64_t current_ = 0;
  std::vector<std::uint64_t> active_;
  std::vector<std::uint64_t> doomed_;
  Messages leaving_;
};

}  // namespace simweft::test
