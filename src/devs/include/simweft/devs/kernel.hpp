#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simweft/devs/model.hpp"

namespace simweft {

/// Coupled models nest at most this deep.
inline constexpr int max_model_depth = 4096;

struct KernelOptions {
  /// The top model's name, with which every path starts.
  std::string name = "model";
  /// The top model's stream.
  Random random;
};

/// Runs one model, atomic or coupled, by Parallel DEVS. A step costs in proportion to the models that take
/// part in it. What a model throws comes out as a RunError with its path, after which the kernel can only be
/// destroyed.
class Kernel {
 public:
  /// Builds the model and its parts. A fault in that is a plain Error that starts with the part's path.
  explicit Kernel(const Prototype& model, const KernelOptions& options = {});
  template <class M>
  explicit Kernel(const M& model, const KernelOptions& options = {}) : Kernel(Prototype(model), options) {}
  ~Kernel();

  /// The tag of the next event, or never_tag.
  Tag next() const;

  /// Makes every step whose time is at most `until`, with no inputs and with outputs dropped. An event past
  /// `max_microsteps` is a RunError that names the models in the loop.
  void run(Time until, std::uint64_t max_microsteps = 100'000);

  /// A step is output() if `tag` is next(), then input() for each message from outside, then transition().
  /// Its tag is later than the last step's, and no later than next(). Ports are positions in
  /// Prototype::ports(), and values are of exactly their ports' types.
  void output(Tag tag, const std::function<void(std::uint32_t port, Value value)>& send);
  void input(Tag tag, std::uint32_t port, const Value& value);
  /// Returns next().
  Tag transition(Tag tag);

  /// The paths of the models that took part in the latest step.
  std::vector<std::string> active_models() const;

  /// Calls `visit(model, state)` for each atomic model of type M.
  template <class M, class Visit>
  void for_each(Visit visit) const {
    for_each_block(typeid(M), [&](detail::Block& block) {
      const detail::Body<M>& body = detail::Atomic<M>::body(block);
      visit(body.model, body.state);
    });
  }

  /// States, streams and structure between two steps, or nothing if a state has no Codec. Throws an Error if
  /// a model that was added during the run could not be made again.
  std::optional<Value> save() const;
  /// Takes up a saved state before the first step. The parts that `build` made keep this kernel's parameters.
  /// Throws an Error if `build` made other parts than it did for the saved kernel.
  void restore(const Value& state);

 private:
  void for_each_block(const std::type_info& type, const std::function<void(detail::Block&)>& visit) const;

  std::unique_ptr<detail::Engine> engine_;
};

}  // namespace simweft
