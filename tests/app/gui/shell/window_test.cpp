#include "tests/app/gui/support/window.h"

#include <gmock/gmock.h>
#include <QAbstractItemModelTester>
#include <QTest>
#include <QtWidgets>

#include "app/gui/parts/widgets/table.h"
#include "app/gui/shell/exports.h"
#include "app/gui/shell/kernel_model.h"
#include "app/gui/shell/main_window.h"
#include "tests/app/gui/shell/sessions.h"
#include "tests/support/paths.h"
#include "tests/support/synthetic_callers.h"

namespace warplens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Frame : public testing::Test {
 protected:
  QListView& list() { return *window_.widget().findChild<QListView*>("kernel-list"); }
  std::string everything() { return visible_text(window_.widget()); }
  std::string selected() { return window_.workspace().kernel()->name; }

  std::vector<QString> listed() {
    std::vector<QString> names(list().model()->rowCount());
    for (int row = 0; row < std::ssize(names); ++row)
      names[row] = list().model()->index(row, 0).data().toString();
    return names;
  }

  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    QTest::keyClick(&window_.widget(), key, modifiers);
    window_.settle();
  }

  void choose(const QString& label) {
    const auto actions = window_.widget().findChildren<QAction*>();
    const auto found = std::ranges::find(actions, label, &QAction::text);
    ASSERT_NE(found, actions.end());
    (*found)->trigger();
    window_.settle();
  }

  void drop(const std::vector<std::filesystem::path>& files) {
    QList<QUrl> urls;
    for (const auto& file : files) urls << QUrl::fromLocalFile(gui::path_text(file));
    QMimeData dragged;
    dragged.setUrls(urls);
    QDragEnterEvent enter({600, 400}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
    QDropEvent release({600, 400}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
    QApplication::sendEvent(&window_.widget(), &enter);
    QApplication::sendEvent(&window_.widget(), &release);
    window_.settle();
  }

  TempFolder folder_;
  std::filesystem::path file_ = write_three_kernels(folder_ / "run.warplens");
  TestWindow window_{file_};
};

TEST_F(Frame, OpensOnTheOverviewWithTheLongestKernelSelected) {
  EXPECT_EQ(window_.view_name(), "overview");
  EXPECT_THAT(listed(), ElementsAre("gemm", "copy_rows", "tiny"));
  EXPECT_EQ(selected(), "gemm(float*)");
  EXPECT_NE(window_.workspace().advice(), nullptr);
  EXPECT_THAT(everything(), HasSubstr("./app 'a b'"));
}

TEST_F(Frame, AClickOnAKernelOpensItsSummaryAndTheNextKeepsTheView) {
  QTest::mouseClick(list().viewport(), Qt::LeftButton, {},
                    list().visualRect(list().model()->index(1, 0)).center());
  EXPECT_EQ(window_.view_name(), "summary");
  EXPECT_EQ(selected(), "copy_rows(float*)");
  press(Qt::Key_8, Qt::AltModifier);
  press(Qt::Key_Up, Qt::ControlModifier);
  EXPECT_EQ(window_.view_name(), "metrics");
  EXPECT_EQ(selected(), "gemm(float*)");
}

TEST_F(Frame, TheKernelListSortsAndFiltersWithoutMovingTheSelection) {
  const QAbstractItemModelTester tester(list().model(),
                                        QAbstractItemModelTester::FailureReportingMode::Fatal);
  choose("By number of launches");
  EXPECT_THAT(listed(), ElementsAre("tiny", "gemm", "copy_rows"));
  press(Qt::Key_K, Qt::ControlModifier);
  QTest::keyClicks(QApplication::focusWidget(), "^(tiny|copy)");
  EXPECT_THAT(listed(), ElementsAre("tiny", "copy_rows"));
  EXPECT_EQ(selected(), "gemm(float*)");
  QTest::keyClicks(QApplication::focusWidget(), "[");
  EXPECT_THAT(everything(), HasSubstr("No kernel matches."));
}

TEST_F(Frame, TheKernelListIsFilteredByTheTitlesThatItShows) {
  const TempFolder other;
  window_.open(synthetic_training(other / "training.warplens")->path());
  press(Qt::Key_K, Qt::ControlModifier);
  QTest::keyClicks(QApplication::focusWidget(), "aten::mm");
  EXPECT_THAT(listed(), ElementsAre("aten::mm #1 · train.py:7", "aten::mm #2 · train.py:7"));
}

TEST_F(Frame, ATimeRangeLeavesOnlyItsKernelsUntilItIsCleared) {
  window_.workspace().set_time_range(gui::TimeRange{4'000'000, 9'000'000});
  window_.settle();
  EXPECT_THAT(listed(), ElementsAre("tiny"));
  window_.click("Show all kernels");
  EXPECT_EQ(listed().size(), 3);
}

TEST_F(Frame, TheLaunchChooserSwitchesTheMeasurement) {
  window_.show("metrics");
  EXPECT_THAT(window_.text(), HasSubstr("40.0%"));
  QTest::keyClick(window_.widget().findChild<QComboBox*>("launches"), Qt::Key_Down);
  window_.settle();
  EXPECT_THAT(window_.text(), HasSubstr("41.0%"));
}

TEST_F(Frame, AKernelThatWasOnlyTracedSaysWhichCommandMeasuresIt) {
  window_.workspace().select_kernel(window_.workspace().profile()->kernels.back().id);
  EXPECT_TRUE(window_.show("metrics").is_empty());
  EXPECT_THAT(window_.text(), HasSubstr("warplens record --kernel tiny -- ./app 'a b'"));
}

TEST_F(Frame, MetricsAreSearchedAndShownAgainstAPinnedBaseline) {
  window_.show("metrics");
  window_.click("Pin as baseline");
  window_.open(write_three_kernels(folder_ / "next.warplens", 80));
  EXPECT_EQ(window_.view_name(), "metrics");
  EXPECT_THAT(everything(), HasSubstr("Baseline: run"));
  QTest::keyClicks(window_.view().findChild<QLineEdit*>("metric-search"), "dram");
  EXPECT_THAT(window_.text(), HasSubstr("80.0%\t40.0%\t+100%"));
  EXPECT_THAT(window_.text(), Not(HasSubstr("75.0%")));
  window_.click("Unpin the baseline");
  EXPECT_THAT(window_.text(), Not(HasSubstr("40.0%")));
}

TEST_F(Frame, ABadFileIsExplainedAndTheSessionStays) {
  drop({folder_.write("<b>notes.txt", "nothing of use")});
  EXPECT_THAT(everything(), HasSubstr("<b>notes.txt"));
  EXPECT_EQ(window_.workspace().session()->path(), file_);
  EXPECT_THAT(gui::recent_files(), ElementsAre(gui::path_text(file_)));
}

TEST_F(Frame, ANumberThatReadsTwoWaysIsSettledByAButton) {
  drop({folder_.write("unclear.csv", R"("ID","Kernel Name","Metric Name","Metric Unit","Metric Value"
"0","saxpy","gpu__time_duration.sum","usecond","1,234"
)")});
  EXPECT_EQ(selected(), "gemm(float*)");
  window_.click("Decimal comma");
  EXPECT_EQ(window_.workspace().kernel()->total_ns, 1234);
}

TEST_F(Frame, TwoDroppedFilesAreCompared) {
  const auto next = write_three_kernels(folder_ / "next.warplens");
  window_.show("start");
  drop({file_, next});
  EXPECT_EQ(window_.view_name(), "compare");
  EXPECT_EQ(window_.workspace().baseline()->path(), file_);
  EXPECT_EQ(window_.workspace().session()->path(), next);
}

TEST_F(Frame, ACancelledOpeningChangesNothing) {
  window_.workspace().open_file(gui::path_text(write_three_kernels(folder_ / "next.warplens")));
  window_.main_window().documents().cancel();
  QThreadPool::globalInstance()->waitForDone();
  window_.settle();
  EXPECT_EQ(window_.workspace().session()->path(), file_);
}

TEST_F(Frame, AnExportedTimelineOpensAsAnImportThatCanBeLabelledAndSaved) {
  const auto trace = folder_ / "trace.json";
  ASSERT_TRUE(gui::export_as(gui::ExportKind::Timeline, *window_.workspace().session(), "run",
                             gui::path_text(trace)));
  drop({trace});
  EXPECT_EQ(window_.widget().windowTitle(), "trace.json – Warplens");
  gui::Documents& documents = window_.main_window().documents();
  documents.edit({.label = "imported run"});
  window_.settle();
  documents.save_copy(gui::path_text(folder_ / "kept.warplens"));
  window_.settle();
  const auto kept = open_session(folder_ / "kept.warplens");
  EXPECT_EQ(kept->profile().info.label, "imported run");
  EXPECT_EQ(kept->profile().kernels.size(), 3);
}

TEST_F(Frame, EveryReportFormatNamesTheKernels) {
  for (const auto kind : {gui::ExportKind::Html, gui::ExportKind::Markdown, gui::ExportKind::Json,
                          gui::ExportKind::Metrics, gui::ExportKind::Launches}) {
    ASSERT_TRUE(gui::export_as(kind, *window_.workspace().session(), "run", gui::path_text(folder_ / "out")));
    EXPECT_THAT(contents(folder_ / "out"), HasSubstr("gemm"));
  }
}

TEST_F(Frame, ALabelAndANoteAreSavedOnlyOnRequest) {
  for (const bool saves : {false, true}) {
    window_.click("Label, note and details");
    QDialog* dialog = find_all<QDialog>(window_.widget()).at(0);
    dialog->findChild<QLineEdit*>()->setText("<i>tiled");
    dialog->findChild<QPlainTextEdit*>()->setPlainText("32 × 32 分块");
    saves ? dialog->accept() : dialog->reject();
    window_.settle();
    EXPECT_EQ(open_session(file_)->profile().info.note, saves ? "32 × 32 分块" : "");
  }
  EXPECT_THAT(everything(), HasSubstr("<i>tiled"));
}

TEST_F(Frame, AnIncompleteSessionSaysSoWithItsNotice) {
  EXPECT_THAT(everything(), Not(HasSubstr("incomplete")));
  window_.open(write_three_kernels(folder_ / "cut.warplens", 40,
                                   {.complete = false, .notices = {{"text", "It was killed."}}}));
  window_.show("metrics");
  EXPECT_THAT(everything(), HasSubstr("This session is incomplete"));
  EXPECT_THAT(everything(), HasSubstr("It was killed."));
}

TEST_F(Frame, TheStartPageReopensARecentFile) {
  press(Qt::Key_W, Qt::ControlModifier);
  EXPECT_EQ(window_.workspace().session(), nullptr);
  window_.click("run.warplens");
  EXPECT_EQ(selected(), "gemm(float*)");
}

TEST_F(Frame, SwitchingLanguageKeepsTheViewAndTheKeysAndIsRemembered) {
  window_.show("metrics");
  choose("简体中文");
  EXPECT_THAT(window_.text(), HasSubstr("全部指标"));
  EXPECT_EQ(QSettings().value("language").toString(), "zh");
  press(Qt::Key_0, Qt::ControlModifier);
  EXPECT_EQ(window_.view_name(), "start");
}

TEST_F(Frame, PresentingIsOneKeyAndEscapeEndsIt) {
  window_.show("metrics");
  const int usual = find_all<gui::Table>(window_.view()).at(0)->rowHeight(0);
  press(Qt::Key_F11);
  EXPECT_TRUE(window_.widget().isFullScreen());
  EXPECT_GT(find_all<gui::Table>(window_.view()).at(0)->rowHeight(0), usual);
  press(Qt::Key_D, Qt::ControlModifier | Qt::ShiftModifier);
  EXPECT_EQ(gui::theme::mode(), gui::theme::Mode::Dark);
  press(Qt::Key_Escape);
  EXPECT_FALSE(window_.widget().isFullScreen());
  EXPECT_FALSE(gui::theme::presenting());
}

TEST_F(Frame, TheWindowsSizeLastsToTheNextStart) {
  window_.widget().resize(760, 540);
  window_.widget().close();
  gui::MainWindow next;
  next.restore_layout();
  EXPECT_EQ(next.size(), QSize(760, 540));
}

TEST_F(Frame, EveryViewSurvivesEveryChangeOfSession) {
  const auto bare = SyntheticSession(folder_ / "bare.warplens").finish();
  for (const gui::ViewInfo& info : gui::registered_views()) {
    SCOPED_TRACE(info.name);
    for (const auto& session : {open_session(file_), open_session(bare), std::shared_ptr<const Session>()}) {
      window_.show(gui::text(info.name));
      window_.workspace().set_baseline(window_.workspace().session());
      window_.workspace().set_session(session);
      window_.settle();
      EXPECT_THAT(window_.text(), Not(testing::IsEmpty()));
    }
  }
}

}  // namespace
}  // namespace warplens::test
