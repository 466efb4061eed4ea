#include <sys/wait.h>

#include <csignal>
#include <filesystem>
#include <future>

#include "fixture.hpp"

namespace simweft::test {
namespace {

using Failure = ProcessTest;

/// An orphan may linger as a zombie, which counts as dead.
bool is_dead(const std::string& pid) {
  std::string status;
  std::getline(std::ifstream("/proc/" + pid + "/stat"), status);
  return status.empty() || status.find(") Z ") != std::string::npos;
}

TEST_F(Failure, DeathIsSeenThoughAGrandchildHoldsThePipe) {
  auto town = started("sleep 600 & echo $! >&2; hello; ask; echo 'out of water' >&2; exit 3");
  EXPECT_ERROR(grant(*town), "exited with status 3", "out of water");
  town.reset();
  EXPECT_TRUE(eventually([&] { return is_dead(log.at(0)); }));
}

TEST_F(Failure, ASignalIsNamed) {
  EXPECT_ERROR(grant(*started("hello; ask; kill -9 $$")), "killed by signal 9");
}

TEST_F(Failure, WritingToADeadProgramRaisesNoSignal) {
  auto town = started("echo $$ >&2; hello");
  ASSERT_TRUE(eventually([&] { return error_of([&] { monitor.waiting("other"); }) != "(no error)"; }));
  EXPECT_ERROR(grant(*town), "exited with status 0");
}

TEST_F(Failure, AnIdleProgramsDeathEndsTheWaitForAnother) {
  auto slow = create(*script("hello; ask; touch asked; exec sleep 600"), "slow");
  slow->start();
  auto town = started("hello; until [ -e asked ]; do sleep 0.01; done; exit 4");
  EXPECT_ERROR(grant(*slow), "town", "status 4");
}

TEST_F(Failure, AnInterruptEndsTheWait) {
  auto town = started("hello; exec sleep 600");
  stop = true;
  EXPECT_THROW(grant(*town), Interrupted);
}

TEST_F(Failure, ATimeLimitHoldsAgainstAFloodOfMessages) {
  EXPECT_ERROR(create(*script("exec yes aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa >&2",
                              R"(, "timeout": "10 ms")")),
               "no reply within 10 ms");
}

TEST_F(Failure, LargeMessagesAndAFullStandardErrorDoNotDeadlock) {
  auto town = started(R"(ask; say '{"next":null,"inputs":{"in":"string"},"outputs":{"out":"string"}}'
      head -c 300000 /dev/zero | tr '\0' x >&2; echo >&2
      head -n 1 | sed 's/"x":.."in"/"next":null,"y":[["out"/'; ask)");
  const std::string text(2'000'000, 'w');
  EXPECT_EQ(give(*town, {}, text), (Tag{{}, 1}));
  EXPECT_TRUE(grant(*town, {{}, 1}).at(0).value.text() == text);
}

TEST_F(Failure, AnEndlessLineIsRefused) {
  EXPECT_ERROR(grant(*started("hello; ask; exec cat /dev/zero")), "longer than 64 MiB");
}

// Each of these takes seconds to be certain, so they run side by side.
TEST_F(Failure, AProgramThatCannotReplyOrWillNotStopDoesNotHangTheRun) {
  const auto attempt = [&](const std::string& name, const std::string& body, bool finishing = false) {
    std::shared_ptr<Simulator> simulator = create(*script(body), name);
    simulator->start();
    return std::async(std::launch::async, [=] {
      return error_of([&] { finishing ? simulator->finish() : void(grant(*simulator)); });
    });
  };
  auto mute = attempt("mute", "hello; exec sleep 600 >&-");
  auto deaf = attempt("deaf", "hello; exec sleep 600 <&-");
  auto unended = attempt("unended", R"(hello; ask; printf '{"next":1}'; ask)");
  auto buffered = attempt("buffered", R"(hello; exec sed 's/.*/{"next":1}/')");
  auto stubborn = attempt("stubborn", "hello; exec sleep 600", true);
  EXPECT_TRUE(mentions(mute.get(), {"closed its output"}));
  EXPECT_TRUE(mentions(deaf.get(), {"closed its input"}));
  EXPECT_TRUE(mentions(unended.get(), {"has not ended its reply", "line break"}));
  EXPECT_TRUE(mentions(buffered.get(), {"has not replied", "flush"}));
  EXPECT_EQ(stubborn.get(), "(no error)");
}

TEST_F(Failure, HowAProgramEndsCounts) {
  EXPECT_ERROR(started("hello; ask; exit 2")->finish(), "status 2 after `stop`");
  EXPECT_ERROR(started("hello")->finish(), "before `stop`");
  EXPECT_NO_THROW(started("hello; cat >/dev/null; echo goodbye")->finish());
  EXPECT_EQ(log.back(), "goodbye");
}

TEST_F(Failure, EachRunHasAScratchFolderAndOutlivesTheThreadThatMadeIt) {
  const auto blueprint = script(R"(set -eC; echo x >"$SIMWEFT_SCRATCH/mine"; echo "$SIMWEFT_SCRATCH" >&2
      hello; read -r line; say '{"next":null}'; read -r line)");
  std::vector<std::future<std::unique_ptr<Simulator>>> runs(16);
  for (auto& run : runs) {
    run = std::async(std::launch::async,
                     [&] { return create(*blueprint, "town" + std::to_string(&run - runs.data())); });
  }
  for (auto& run : runs) {
    const auto town = run.get();
    town->start();
    grant(*town);
    town->finish();
  }
  EXPECT_EQ(std::set(log.begin(), log.end()).size(), runs.size());
  for (const std::string& scratch : log) EXPECT_FALSE(std::filesystem::exists(scratch));
}

TEST_F(Failure, NothingIsLeftIfThisProcessIsKilled) {
  const auto blueprint = script(R"(sleep 600 & echo $$ $! "$SIMWEFT_SCRATCH" >left; hello; wait)");
  const pid_t victim = ::fork();
  if (victim == 0) {
    const auto town = create(*blueprint);
    ::raise(SIGKILL);
  }
  ::waitpid(victim, nullptr, 0);
  std::string child;
  std::string grandchild;
  std::string scratch;
  ASSERT_TRUE(std::ifstream(folder.path() + "/left") >> child >> grandchild >> scratch);
  EXPECT_TRUE(
      eventually([&] { return is_dead(child) && is_dead(grandchild) && !std::filesystem::exists(scratch); }));
}

}  // namespace
}  // namespace simweft::test
