#include <gtest/gtest.h>

#include "reference_kernel.hpp"
#include "simweft/core/encoding.hpp"
#include "simweft/devs/kernel.hpp"

namespace simweft::test {
namespace {

/// A pointer in the models would keep them from being saved.
std::vector<std::string>& kernel_trace() {
  static std::vector<std::string> trace;
  return trace;
}

struct TwoInputs {
  std::array<Input<int>, inputs_each> in;
  SIMWEFT_FIELDS(in)
};
struct TwoOutputs {
  std::array<Output<int>, inputs_each> out;
  SIMWEFT_FIELDS(out)
};

struct Nest {
  const Shape* shape = nullptr;
  using In = TwoInputs;
  using Out = TwoOutputs;
  void build(Parts<Nest>& parts) const;
};

struct Actor {
  std::uint64_t seed = 0;
  SIMWEFT_FIELDS(seed)
  using In = TwoInputs;
  using Out = TwoOutputs;
  using State = Behaviour;

  void init(State& s) const { s = Behaviour(seed); }
  Duration time_advance(const State& s) const { return s.time_advance(); }
  void output(const State& s, Out& y) const {
    for (const auto& [port, value] : s.outputs()) y.out[port].send(value);
  }
  void internal(State& s, Context& c) const { note(s, c, true, {}, {}); }
  void external(State& s, Duration elapsed, const In& x, Context& c) const { note(s, c, false, elapsed, x); }
  void confluent(State& s, const In& x, Context& c) const { note(s, c, true, {}, x); }
  void restructure(State& s, Structure<Actor>& structure) const;

  static void note(State& s, const Context& c, bool imminent, Duration elapsed, const In& x) {
    const Behaviour::Bags bags{{{x.in[0].begin(), x.in[0].end()}, {x.in[1].begin(), x.in[1].end()}}};
    kernel_trace().push_back(s.transition(c.tag(), c.id(), imminent, elapsed, bags));
  }
};

void Nest::build(Parts<Nest>& parts) const {
  std::vector<PartId> ids{parts.id};
  for (const Shape& part : shape->parts) {
    ids.push_back(part.parts.empty() ? parts.add("actor", ids.size(), Actor{part.seed}).id
                                     : parts.add("nest", ids.size(), Nest{&part}).id);
  }
  for (const auto& [from, from_port, to, to_port] : shape->wires) {
    parts.link({ids[from + 1], from_port}, {ids[to + 1], to_port});
  }
}

class KernelEditor final : public Editor {
 public:
  explicit KernelEditor(Structure<Actor>& structure) : structure_(structure) {}

  PartId self() override { return structure_.self().id; }
  PartId parent() override { return structure_.parent<Nest>().id; }
  bool exists(PartId part) override { return structure_.exists(part); }
  PartId clone() override { return structure_.clone().id; }
  PartId add(const Shape& shape) override { return structure_.add("nest", Nest{&shape}).id; }
  Behaviour& state(PartId part) override { return structure_.state(structure_.part<Actor>(part)); }
  void link(Plug from, Plug to) override { structure_.link({from.part, from.port}, {to.part, to.port}); }
  void unlink(Plug from, Plug to) override {
    Output<int> start;
    Input<int> end;
    start.id = {from.part, from.port};
    end.id = {to.part, to.port};
    structure_.unlink(start, end);
  }
  void remove(PartId part) override { structure_.remove(part); }

 private:
  Structure<Actor>& structure_;
};

void Actor::restructure(State& s, Structure<Actor>& structure) const {
  KernelEditor editor(structure);
  s.restructure(editor);
}

std::unique_ptr<Kernel> restored(const Shape& shape, const Kernel& kernel) {
  std::string bytes;
  encode(bytes, kernel.save().value());
  std::string_view rest = bytes;
  auto copy = std::make_unique<Kernel>(Nest{&shape});
  copy->restore(decode(rest));
  return copy;
}

/// Returns the number of transitions.
std::size_t compare_with_reference(std::uint64_t seed) {
  Random random(seed, 0);
  const Shape shape = random_shape(random, 4);
  auto kernel = std::make_unique<Kernel>(Nest{&shape});
  ReferenceKernel reference(shape);
  std::size_t transitions = 0;
  Tag earliest;
  for (int step = 0; step < 30 && !::testing::Test::HasFailure(); ++step) {
    if (random.chance(0.02)) kernel = restored(shape, *kernel);
    EXPECT_EQ(kernel->next(), reference.next());
    const Tag offered = random.chance(0.5) ? earliest : Tag{earliest.time + 500ms * (1 + random.below(4)), 0};
    const Tag tag = std::min(offered, kernel->next());
    ReferenceKernel::Messages inputs(tag == offered ? random.below(3) : 0);
    for (auto& input : inputs) input = {random.below(inputs_each), random.below(1000)};

    ReferenceKernel::Messages outputs;
    if (tag == kernel->next()) {
      kernel->output(
          tag, [&](std::uint32_t port, const Value& value) { outputs.emplace_back(port, value.integer()); });
    }
    for (const auto& [port, value] : inputs) kernel->input(tag, port, value);
    kernel->transition(tag);

    std::vector<std::string> trace;
    EXPECT_EQ(outputs, reference.step(tag, inputs, trace));
    EXPECT_EQ(std::exchange(kernel_trace(), {}), trace);
    transitions += trace.size();
    earliest = tag.after({});
  }
  return transitions;
}

TEST(KernelProperty, MatchesTheReferenceOnNestedSystemsThatRewire) {
  std::size_t transitions = 0;
  for (std::uint64_t seed = 0; seed < 150 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    transitions += compare_with_reference(seed);
  }
  EXPECT_GT(transitions, 10'000U);
}

/// Changes about one in `rarity` of the kernel's own numbers, and leaves the models' states alone.
Value altered(const Value& value, Random& random, std::uint64_t rarity) {
  if (value.kind() == Kind::list) {
    std::vector<Value> items;
    for (const Value& item : value.items()) {
      if (random.below(rarity) != 0) items.push_back(altered(item, random, rarity));
    }
    return Value::list(std::move(items));
  }
  if (value.kind() == Kind::record) {
    std::vector<Field> fields;
    for (const auto& [name, inner] : value.fields()) {
      fields.push_back({name, name == "state" ? inner : altered(inner, random, rarity)});
    }
    return Value::record(std::move(fields));
  }
  if (!value.is_number() || random.below(rarity) != 0) return value;
  const auto number = static_cast<std::int64_t>(random.below(random.chance(0.8) ? 12 : 1U << 31));
  return value.kind() == Kind::duration ? Value(Duration::from_ns(number - 2)) : Value(number);
}

TEST(KernelProperty, RefusesOrRunsASavedStateThatWasAltered) {
  int refused = 0;
  int taken = 0;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed, 1);
    const Shape shape = random_shape(random, 3);
    const auto step = [](Kernel& kernel) {
      for (int i = 0; i < 8 && kernel.next() != never_tag; ++i) {
        kernel.output(kernel.next(), [](std::uint32_t, const Value&) {});
        kernel.transition(kernel.next());
      }
    };
    Kernel original(Nest{&shape});
    step(original);
    const Value saved = original.save().value();
    for (int attempt = 0; attempt < 20; ++attempt) {
      Kernel copy(Nest{&shape});
      try {
        copy.restore(altered(saved, random, 200));
        step(copy);
        ++taken;
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  kernel_trace().clear();
  EXPECT_GT(refused, 50);
  EXPECT_GT(taken, 50);
}

}  // namespace
}  // namespace simweft::test
