#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "agenda.hpp"
#include "routes.hpp"
#include "simweft/devs/event_list.hpp"
#include "simweft/devs/kernel.hpp"
#include "tree.hpp"

namespace simweft::detail {

struct SavedModel;

/// What a Kernel holds. Its steps are in engine.cpp, its structure in builder.cpp, and its saving in
/// snapshot.cpp.
class Engine {
 public:
  Engine(Prototype model, const KernelOptions& options);

  Tag next() const { return next_; }
  Tag tag() const { return post_.tag; }
  void run(Time until, std::uint64_t max_microsteps);
  void output(Tag tag, const std::function<void(std::uint32_t, Value)>& send);
  void input(Tag tag, std::uint32_t port, const Value& value);
  Tag transition(Tag tag);
  std::vector<std::string> active_models() const;

  /// Adds a part to `scope`, and has `make` fill its block. During a run, `author` is the model that asks.
  template <class Make>
  PartId add(Block& scope, Block& author, const ModelType& type, std::uint32_t leaf, std::uint32_t index,
             Make make);
  void create(Block& block, const void* model);
  void doom(PartId part) { doomed_.push_back(part); }

  std::optional<Value> save() const;
  void restore(const Value& state);

 private:
  using Types = std::map<std::string, const ModelType*, std::less<>>;

  void start();
  void begin_step(Tag tag);
  void fetch_ahead() const;
  void route_outputs();
  void make_transitions();
  /// Returns whether the model is due in the next microstep, in which case the caller adds it to `soon_`.
  bool plan(Block& block, Duration advance);
  void schedule(Block& block, Duration advance);
  void change_structure();
  void find_next();
  std::string current_path() const;
  [[noreturn]] void fail() const;

  void link_to_outside(PartId top);
  void check_names(const Block& coupled) const;
  void remove(Block& block);

  Types known_types() const;
  void restore_models(const std::vector<SavedModel>& models);

  // The types outlive the models.
  Prototype model_;
  /// The top model's ports as a coupled model's.
  ModelType outside_;
  /// The positions in `outside_.ports` of the inputs that a bus sees, and for each port its position on a
  /// bus.
  std::vector<std::uint32_t> inputs_;
  std::vector<std::uint32_t> bus_positions_;

 public:
  Tree tree;
  Routes routes{tree};

 private:
  Post post_{routes};
  EventList<Block*> events_;
  /// The models whose event is in this step, and those whose event is in the next microstep.
  Agenda imminent_;
  Agenda soon_;
  /// The models of this step that have a `restructure`, and those to schedule once its removals are done.
  Agenda changers_;
  Agenda unscheduled_;
  std::vector<PartId> doomed_;

  Tag next_ = never_tag;
  bool in_step_ = false;
  /// The model whose code is running.
  const Block* current_ = nullptr;
  int depth_ = 0;

  /// The types of the models that `build` made, and the id after theirs.
  std::unordered_set<const ModelType*> first_types_;
  std::uint64_t first_born_ = 0;
};

}  // namespace simweft::detail
