#include "client/report.h"

#include <string>

#include "client/error.h"
#include "client/json.h"
#include "client/output_file.h"
#include "client/sweep/plot_file.h"
#include "client/sweep/positions_report.h"
#include "client/sweep/report.h"
#include "client/terminal.h"
#include "client/text/answers.h"
#include "client/text/progress.h"
#include "client/tree/graphviz.h"

namespace zermelo::client {
namespace {

class PlainReport final : public Report {
 public:
  explicit PlainReport(const Command& command) : command_(command) {
    if (!command.plot.empty()) CheckWritable("plot", command.plot);
  }

  void OnRows(const v1::Rows& rows) override {
    std::string text;
    for (const v1::Row& row : rows.rows()) text += command_.json ? JsonLine(row) : RowText(row);
    (command_.json ? PrintJson : PrintText)(text);
  }

  void OnResult(const v1::Result& result) override {
    if (command_.json) {
      PrintJson(JsonLine(result));
    } else if (command_.format == Format::kDot) {
      PrintText(TreeDot(command_.query, result));
    } else if (command_.format == Format::kSvg) {
      PrintAsSvg(TreeDot(command_.query, result));
    } else {
      PrintText(ResultText(command_.query, result));
    }
    if (command_.format == Format::kDot || command_.format == Format::kSvg) {
      for (const std::string& caveat : Caveats(result)) PrintNotice(caveat);
    }
    if (!command_.plot.empty() && result.has_value()) WriteThermograph(command_, result);
  }

 private:
  const Command& command_;
};

std::unique_ptr<Report> NewReport(const Command& command) {
  if (command.query.has_sweep()) return NewSweepReport(command);
  if (command.query.has_positions()) return NewPositionsReport(command);
  return std::make_unique<PlainReport>(command);
}

}  // namespace

void PrintAnswer(const Command& command, absl::FunctionRef<void(EventSink)> run) {
  const std::unique_ptr<Report> report = NewReport(command);
  bool answered = false;
  bool met_unknown = false;
  try {
    run([&](const v1::Event& event) {
      answered = event.has_result();
      met_unknown = event.result().met_unknown() && !command.query.best_effort();
      if (event.has_progress()) ShowProgress(event.progress(), command.progress);
      if (event.has_rows()) report->OnRows(event.rows());
      if (event.has_result()) report->OnResult(event.result());
    });
  } catch (const Error&) {
    if (!answered) report->OnFailure();
    throw;
  }
  if (met_unknown) {
    throw Error(
        Exit::kOutOfBudget,
        "the answer is incomplete: it depends on positions at which the rules give UNKNOWN");
  }
}

v1::Result AwaitResult(Connection& connection, const v1::Query& query, ProgressMode mode) {
  v1::Result result;
  connection.Run(query, [&](const v1::Event& event) {
    if (event.has_progress()) ShowProgress(event.progress(), mode);
    if (event.has_result()) result = event.result();
  });
  return result;
}

void ShowProgress(const v1::Progress& progress, ProgressMode mode) {
  if (mode == ProgressMode::kNever) return;
  if (const size_t width = StatusWidth(); width > 0) {
    ShowStatus(ProgressBar(progress, width - 1));
  } else if (mode == ProgressMode::kAlways) {
    PrintNotice(ProgressLine(progress));
  }
}

}  // namespace zermelo::client
