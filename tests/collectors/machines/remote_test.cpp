// `record --ssh` against a stand-in for the server's recorder, and its prompts.
#include <csignal>

#include <gmock/gmock.h>

#include "collectors/recorder/toolkit.h"
#include "tests/collectors/machines/loopback_server.h"
#include "tests/support/synthetic_session.h"

namespace warplens::recorder {
namespace {

using testing::HasSubstr;

// Stands in for a recorder with a GPU: it notes its arguments, runs the program, and leaves a synthetic
// session.
constexpr const char* kStandInRecorder = R"(#!/bin/bash
printf '[%s]' "$@" >~/arguments
output=${3%.warplens}${RANK_SUFFIX:-}.warplens
while [ "$1" != -- ]; do shift; done
shift
cp ~/synthetic.warplens "$output"
exec "$@"
)";

// Tests the client alone, so that it runs in a viewer-only build too.
class RemoteRecording : public test::LoopbackServer {
 protected:
  RemoteRecording() {
    put_program("home/tools/bin/warplens", kStandInRecorder);
    test::SyntheticSession session(folder_ / "home/synthetic.warplens");
    session.launch("far_away()", 1000);
    session.finish();
  }

  bool session_came_back() const {
    return std::filesystem::exists(output()) &&
           test::contents(output()) == test::contents(folder_ / "home/synthetic.warplens");
  }

  const std::string setup_ = "--remote-setup=PATH=~/tools/bin:$PATH";
};

TEST_F(RemoteRecording, PassesWordsAsTypedAndBringsBackSessionAndStatusWithOneLogin) {
  put_program("home/my work/app", "#!/bin/sh\nprintf '[%s]' \"$@\" \"$(cat built)\" \"$VIA\"\nexit 255\n");
  const test::Outcome outcome = record_there({setup_,
                                              "--remote-folder",
                                              "~/my work",
                                              "--remote-build",
                                              "echo yes > built",
                                              "--launcher",
                                              "env VIA='a launcher'",
                                              "--label",
                                              "it's $HOME",
                                              "--anonymize",
                                              "--experiment",
                                              "cache,occupancy",
                                              "--kernel",
                                              "a|b",
                                              "--",
                                              "./app",
                                              "a b",
                                              "",
                                              "'\"`id`$(id)*\n",
                                              "--ssh"});
  EXPECT_EQ(outcome.status, 255) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("[a b][]['\"`id`$(id)*\n][--ssh][yes][a launcher]"));
  EXPECT_THAT(outcome.err, HasSubstr("far_away"));
  EXPECT_THAT(test::contents(folder_ / "home/arguments"),
              testing::AllOf(HasSubstr("[--label][it's $HOME]"), HasSubstr("[--anonymize"),
                             HasSubstr("[--kernel][a|b][--]"),
                             HasSubstr("[--experiment][cache][--experiment][occupancy]")));
  EXPECT_TRUE(session_came_back());
  EXPECT_TRUE(std::filesystem::is_empty(folder_ / "home/.cache/warplens"));
  const std::string log = test::contents(folder_ / "log");
  EXPECT_EQ(log.find("Accepted publickey"), log.rfind("Accepted publickey"));
  EXPECT_THAT(record_there({setup_, "--", "true"}).err, HasSubstr("--force"));
}

TEST_F(RemoteRecording, NamesTheStepThatFailed) {
  const std::map<std::string, std::string> causes{
      {"--remote-folder=nowhere", "Cannot enter the folder nowhere"},
      {"--remote-setup=false", "set-up command failed"},
      {"--remote-build=exit 3", "build failed"},
      {"--depth=trace", "--copy-recorder"},
      {"--copy-recorder", "no recorder to copy"}};
  for (const auto& cause : causes) {
    const test::Outcome outcome = record_there({cause.first, "--", "true"});
    EXPECT_EQ(outcome.status, 125) << cause.first;
    EXPECT_THAT(outcome.err, HasSubstr(cause.second));
  }
  folder_.write("user.pub", "");
  EXPECT_THAT(record_there({"--", "true"}).err, HasSubstr("could not connect to server"));
}

TEST_F(RemoteRecording, PassesOnTheRealRecordersComplaint) {
  const test::Outcome outcome = record_there(
      {"--remote-setup", "export CUDA_VISIBLE_DEVICES= PATH=" + test::build_path("bin").string() + ":$PATH",
       "--anonymize", "--depth", "trace", "--", "./no-such-program"});
  EXPECT_EQ(outcome.status, 125);
  EXPECT_THAT(outcome.err,
              testing::AllOf(HasSubstr("server made no session"), testing::Not(HasSubstr("--help"))));
  EXPECT_FALSE(std::filesystem::exists(output()));
}

TEST_F(RemoteRecording, CopiesARecorderOverAndFindsASessionNamedForItsRank) {
  ASSERT_EQ(test::run({"tar", "-czf", folder_ / "r.tar.gz", "-C", folder_ / "home/tools", "bin"}).status, 0);
  const test::Outcome outcome =
      record_there({"--copy-recorder", "--launcher", "env RANK_SUFFIX=.rank0.node", "--", "true"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(session_came_back());
}

TEST_F(RemoteRecording, InterruptStopsTheProgramThereAndStillBringsTheSessionBack) {
  Child client = Child::start(command_with({setup_, "--", "sh", "-c", "touch started; exec sleep 100"}),
                              {environment_, "/dev/null", folder_ / "stdout", folder_ / "stderr"})
                     .value();
  EXPECT_TRUE(appears("home/started"));
  kill(client.id(), SIGTERM);
  EXPECT_EQ(client.wait(), 128 + SIGINT) << test::contents(folder_ / "stderr");
  EXPECT_TRUE(session_came_back());
}

class RemotePrompt : public RemoteRecording {
 protected:
  void SetUp() override {
    RemoteRecording::SetUp();
    if (IsSkipped()) return;
    // Few rounds, since the key guards nothing.
    ASSERT_EQ(
        test::run({"ssh-keygen", "-qp", "-a1", "-P", "", "-N", passphrase_, "-f", folder_ / "user"}).status,
        0);
    environment_["SSH_ASKPASS_REQUIRE"] = "force";
  }

  const std::string passphrase_ = "it's a $ecret";
};

TEST_F(RemotePrompt, ANewHostAndAPassphraseAreEachAskedAboutOnce) {
  folder_.write("known", "");
  put_program("ask", R"(#!/bin/sh
case $1 in
  *yes/no*) echo host >>"$0.log"; echo yes ;;
  *passphrase*) echo passphrase >>"$0.log"; echo "$ANSWER" ;;
esac
)");
  environment_["SSH_ASKPASS"] = folder_ / "ask";
  environment_["ANSWER"] = passphrase_;
  const test::Outcome outcome = record_there({setup_, "--", "true"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(session_came_back());
  EXPECT_EQ(test::contents(folder_ / "ask.log"), "host\npassphrase\n");

  environment_["ANSWER"] = "wrong";
  const test::Outcome refused = record_there({setup_, "--force", "--", "true"});
  EXPECT_EQ(refused.status, 125);
  EXPECT_THAT(refused.err, HasSubstr("could not connect to server"));
  EXPECT_TRUE(session_came_back());
}

// With the variables that the record page sets, and real key presses.
TEST_F(RemotePrompt, APassphraseTypedIntoTheWindowsPromptLogsIn) {
  const auto window = test::build_path("bin/warplens-gui");
  if (!exists(window) || !find_on_path("Xvfb") || !find_on_path("xdotool"))
    GTEST_SKIP() << "needs the window, xvfb and xdotool";
  Child screen = Child::start({"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"},
                              {.output = folder_ / "display", .errors = folder_ / "screen.log"})
                     .value();
  EXPECT_TRUE(eventually([&] { return test::contents(folder_ / "display").ends_with('\n'); }));
  environment_.insert(
      {{"DISPLAY", ":" + std::to_string(std::atoi(test::contents(folder_ / "display").c_str()))},
       {"QT_QPA_PLATFORM", "xcb"},
       {"LC_ALL", "C"},
       {"HOME", folder_.path()},
       {"SSH_ASKPASS", window},
       {"WARPLENS_ASKPASS", "1"}});
  Child client = Child::start(command_with({setup_, "--", "true"}),
                              {environment_, "/dev/null", folder_ / "stdout", folder_ / "stderr"})
                     .value();
  const test::Outcome typed = test::run({"timeout", "60", "xdotool", "search", "--sync", "--onlyvisible",
                                         "--name", "ssh asks", "windowfocus", "--sync"},
                                        {environment_});
  EXPECT_EQ(typed.status, 0) << typed.err;
  test::run({"xdotool", "type", passphrase_ + "\r"}, {environment_});
  const auto status = client.wait_for(60'000);
  kill(screen.id(), SIGTERM);
  screen.wait();
  if (!status) client.wait();
  EXPECT_EQ(status, 0) << test::contents(folder_ / "stderr");
  EXPECT_TRUE(session_came_back());
}

}  // namespace
}  // namespace warplens::recorder
