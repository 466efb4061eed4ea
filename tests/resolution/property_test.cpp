#include <fmt/format.h>

#include <numeric>
#include <set>

#include "campaign.hpp"
#include "simweft/core/encoding.hpp"

namespace simweft::test {
namespace {

using resolution::Verdict;

/// A subscriber's knowledge, by entity.
using Picture = std::map<int, Value>;

/// Calls `check` with the picture after each tag at which it changed, and returns the last.
Picture replay(const std::vector<Rig::Sent>& views, const std::function<void(const Picture&)>& check) {
  Picture picture;
  for (std::size_t i = 0; i < views.size(); ++i) {
    const Value& view = views[i].value;
    const int unit = Campaign::unit(view.at("id"));
    EXPECT_EQ(view.at("registered").boolean(), !picture.contains(unit));
    picture[unit] = view;
    if (view.at("removed").boolean()) picture.erase(unit);
    if (i + 1 == views.size() || views[i + 1].tag != views[i].tag) check(picture);
  }
  return picture;
}

double total(const Picture& picture, const char* attribute) {
  return std::accumulate(picture.begin(), picture.end(), 0.0, [&](double sum, const auto& entry) {
    return sum + entry.second.at(attribute).number();
  });
}

class RandomCampaign : public ::testing::Test {
 protected:
  /// Calls `check` after the run of each of some campaigns.
  void for_each_campaign(std::uint64_t count, const std::function<void(Campaign&, Rig&, Truth&)>& check) {
    // Each test has campaigns of its own.
    const std::uint64_t first =
        hash_bytes(::testing::UnitTest::GetInstance()->current_test_info()->name()) % 1000 * 1000;
    for (std::uint64_t seed = first; seed < first + count && !HasFailure(); ++seed) {
      Campaign campaign(seed);
      SCOPED_TRACE(fmt::format("seed {}", seed));
      Truth truth;
      const std::unique_ptr<Rig> rig = campaign.rig(truth);
      rig->run(Campaign::end);
      check(campaign, *rig, truth);
    }
  }
};

TEST_F(RandomCampaign, ConservesTotalsAtEveryLevel) {
  for_each_campaign(25, [](Campaign& campaign, Rig& rig, Truth& truth) {
    double men = 0;
    double fuel = -truth.fuel_burnt;
    double stores = 0;
    for (const Campaign::Unit& unit : campaign.units) {
      men += unit.parent < 0 ? static_cast<double>(unit.men) : 0;
      fuel += unit.parent < 0 ? unit.fuel : 0;
    }
    for (const auto& [unit, lost] : truth.losses) men -= static_cast<double>(lost);
    for (const Campaign::Delivery& delivery : campaign.deliveries)
      stores += static_cast<double>(delivery.amount);

    std::optional<double> moment;
    for (int level = -1; level < campaign.levels; ++level) {
      const std::string name = level < 0 ? "follower" : fmt::format("watcher{}", level);
      const Picture picture =
          replay(rig.sent_on("entities." + name + ".subscribe.in"), [](const Picture&) {});
      EXPECT_EQ(total(picture, "men"), men) << name;
      EXPECT_EQ(total(picture, "stores"), stores) << name;
      EXPECT_NEAR(total(picture, "fuel"), fuel, 1e-8) << name;
      double own_moment = 0;
      for (const auto& [unit, view] : picture) own_moment += view.at("men").number() * view.at("x").number();
      EXPECT_NEAR(own_moment, moment.value_or(own_moment), 1e-6) << name;
      moment = own_moment;
    }
    EXPECT_TRUE(rig.sent_on("entities.ignored").empty());
  });
}

// The models check on each take that it holds all the losses that it should.
TEST_F(RandomCampaign, NoEntityRegainsItsLosses) {
  for_each_campaign(15, [](Campaign& campaign, Rig& rig, Truth&) {
    std::map<int, std::int64_t> least;
    for (int level = 0; level < campaign.levels; ++level, least.clear()) {
      for (const auto& [tag, view] : rig.sent_on(fmt::format("entities.watcher{}.subscribe.in", level))) {
        const int unit = Campaign::unit(view.at("id"));
        std::int64_t& men = least.try_emplace(unit, campaign.units[unit].men).first->second;
        EXPECT_LE(view.at("men").integer(), men);
        EXPECT_GE(men = view.at("men").integer(), 0);
      }
    }
  });
}

// The models check that each one reaches an entity that they hold, and that overlaps its target.
TEST_F(RandomCampaign, DeliversEachInteractionExactlyOnce) {
  for_each_campaign(25, [](Campaign& campaign, Rig&, Truth& truth) {
    for (std::size_t i = 0; i < campaign.deliveries.size(); ++i) {
      EXPECT_EQ(truth.delivered[static_cast<std::int64_t>(i)], campaign.deliveries[i].amount) << i;
    }
  });
}

// The models check that no two of them ever hold one leaf.
TEST_F(RandomCampaign, EachLeafHasExactlyOneOwner) {
  std::size_t takes = 0;
  for_each_campaign(25, [&](Campaign& campaign, Rig& rig, Truth& truth) {
    std::multiset<int> leaves;
    for (int unit = 0; unit < std::ssize(campaign.units); ++unit) {
      if (!campaign.units[unit].parts.empty()) continue;
      leaves.insert(unit);
      EXPECT_EQ(truth.holders[unit], 1) << "a handover of u" << unit << " never ended";
    }
    const Picture last = replay(rig.sent_on("entities.follower.subscribe.in"), [&](const Picture& picture) {
      std::multiset<int> covered;
      for (const auto& [unit, view] : picture)
        std::ranges::copy(campaign.leaves(unit), std::inserter(covered, covered.end()));
      EXPECT_EQ(covered, leaves);
    });
    for (const auto& [unit, view] : last) EXPECT_TRUE(view.at("owner").text().starts_with("owner"));
    takes += truth.takes.size();
  });
  EXPECT_GT(takes, 500U);
}

TEST_F(RandomCampaign, SubscribersChangeNothing) {
  for_each_campaign(10, [](Campaign& campaign, Rig&, Truth& truth) {
    Truth unwatched;
    campaign.rig(unwatched, false)->run(Campaign::end);
    EXPECT_EQ(unwatched.takes, truth.takes);
  });
}

TEST_F(RandomCampaign, RefusedSwitchesChangeNothing) {
  std::size_t refusals = 0;
  for_each_campaign(10, [&](Campaign& campaign, Rig& rig, Truth& truth) {
    std::size_t answers = 0;
    const std::size_t asked = campaign.orders.size();
    for (const auto& [tag, value] : rig.sent_on("entities.switches")) {
      const auto record = from_value<resolution::SwitchRecord>(value);
      answers += record.by == "host" ? 1 : 0;
      if (record.by != "host" || record.verdict != Verdict::refused) continue;
      EXPECT_FALSE(record.reason.empty());
      refusals += std::erase_if(campaign.orders, [&, time = tag.time](const auto& order) {
        const auto request = from_value<resolution::SwitchRequest>(order.second);
        return order.first == time && request.entity == record.entity &&
               request.level.value_or(record.level) == record.level &&
               request.period.value_or(record.period) == record.period;
      });
    }
    EXPECT_EQ(answers, asked);
    Truth without;
    campaign.rig(without)->run(Campaign::end);
    EXPECT_EQ(without.takes, truth.takes);
  });
  EXPECT_GT(refusals, 20U);
}

TEST_F(RandomCampaign, CarriesOnFromACheckpoint) {
  for_each_campaign(10, [](Campaign& campaign, Rig& whole, Truth&) {
    Truth truth;
    std::unique_ptr<Rig> rig = campaign.rig(truth);
    for (const Time stop : {Time(10500ms), Time(37s)}) {
      rig->run(stop);
      std::string bytes;
      encode(bytes, rig->bus().save());
      std::string_view rest = bytes;
      rig = campaign.rig(truth);
      rig->bus().restore(decode(rest));
    }
    EXPECT_EQ(rig->run(Campaign::end).digest, whole.run(Campaign::end).digest);
  });
}

}  // namespace
}  // namespace simweft::test
