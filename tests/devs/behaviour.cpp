#include "behaviour.hpp"

#include <fmt/format.h>

#include "simweft/core/encoding.hpp"

namespace simweft::test {
namespace {

std::uint32_t any_input(Random& random) { return static_cast<std::uint32_t>(random.below(inputs_each)); }
std::uint32_t any_output(Random& random) { return inputs_each + any_input(random); }

}  // namespace

Shape random_shape(Random& random, int depth) {
  Shape shape{random.bits()};
  if (depth == 0) return shape;
  const std::uint64_t count = 1 + random.below(4);
  for (std::uint64_t i = 0; i < count; ++i)
    shape.parts.push_back(random_shape(random, random.chance(0.5) ? depth - 1 : 0));
  for (std::uint64_t i = random.below(5 * count + 4); i > 0; --i) {
    const int from = static_cast<int>(random.below(count + 1)) - 1;
    const int to = static_cast<int>(random.below(count + 1)) - 1;
    if (from == Shape::own && to == Shape::own) continue;
    shape.wires.push_back({from, from == Shape::own ? any_input(random) : any_output(random), to,
                           to == Shape::own ? any_output(random) : any_input(random)});
  }
  return shape;
}

Duration Behaviour::time_advance() const {
  const std::array<Duration, 7> choices{0s, 0s, 1s, 1s, 2s, 3s, never};
  return choices[hash % choices.size()];
}

std::vector<std::pair<std::uint32_t, int>> Behaviour::outputs() const {
  Random random(hash, 1);
  std::vector<std::pair<std::uint32_t, int>> messages(random.below(3));
  for (auto& message : messages) message = {any_input(random), static_cast<int>(random.below(1000))};
  return messages;
}

std::string Behaviour::transition(Tag tag, PartId id, bool imminent, Duration elapsed, const Bags& bags) {
  std::string line =
      fmt::format("{}: {} {} after {} [{}] [{}]", to_string(tag), id.id, imminent ? "imminent" : "woken",
                  to_string(elapsed), fmt::join(bags[0], " "), fmt::join(bags[1], " "));
  hash = hash_bytes(line, hash);
  return line;
}

void Behaviour::restructure(Editor& editor) {
  Random random(hash, 2);
  if (changes == 0 || random.chance(0.4)) return;
  --changes;
  const PartId self = editor.self();
  const auto link = [&](Plug from, Plug to) {
    editor.link(from, to);
    links.emplace_back(from, to);
  };
  const auto adopt = [&](PartId child) {
    children.push_back(child);
    link({self, any_output(random)}, {child, any_input(random)});
    link({child, any_output(random)}, {self, any_input(random)});
    link({editor.parent(), any_input(random)}, {child, any_input(random)});
    // Made and removed at one tag.
    if (random.chance(0.1)) editor.remove(child);
  };
  const std::uint64_t choice = random.below(12);
  if (choice < 2) {
    const PartId child = editor.clone();
    Behaviour& copy = editor.state(child);
    copy.hash += 1;
    copy.changes /= 3;
    copy.links.clear();
    adopt(child);
  } else if (choice == 2 && random.chance(0.5)) {
    adopt(editor.add(random_shape(random, 2)));
  } else if (choice < 5) {
    link({self, any_output(random)}, {editor.parent(), any_output(random)});
  } else if (choice < 7) {
    link({editor.parent(), any_input(random)}, {self, any_input(random)});
  } else if (choice < 9 && !links.empty()) {
    const auto [from, to] = links.back();
    links.pop_back();
    const auto stands = [&](Plug plug) { return plug.part == editor.parent() || editor.exists(plug.part); };
    if (stands(from) && stands(to)) editor.unlink(from, to);
  } else if (choice < 11 && !children.empty()) {
    editor.remove(children[random.below(children.size())]);
  } else if (choice == 11) {
    editor.remove(self);
  }
}

}  // namespace simweft::test
