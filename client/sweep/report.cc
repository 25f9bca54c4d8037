#include "client/sweep/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "client/error.h"
#include "client/json.h"
#include "client/output_file.h"
#include "client/sweep/plot_file.h"
#include "client/sweep/totals.h"
#include "client/sweep/writer.h"
#include "client/terminal.h"
#include "client/text/answers.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

// Whether the sweep is sure to give every cell between the ends in its heading: nothing is
// filtered, and the last range mentions no name from the first range on.
bool FillsItsRanges(const v1::Query& query, const v1::SweepHeading& heading) {
  const auto& settings = query.settings();
  const auto first =
      std::ranges::find(settings, heading.ranges().begin()->name(), &v1::Setting::name);
  const auto last =
      std::ranges::find(settings, heading.ranges().rbegin()->name(), &v1::Setting::name);
  return query.sweep().where().empty() && last != settings.end() &&
         std::none_of(first, last, [&](const v1::Setting& earlier) {
           return last->value().find(earlier.name()) != std::string::npos;
         });
}

std::string WitnessText(const v1::Query& query, const v1::SweepResult& sweep) {
  std::string text;
  for (const v1::Setting& setting : query.settings()) {
    if (const auto at = sweep.witness().at().find(setting.name()); at != sweep.witness().at().end())
      text += fmt::format(" {}={}", at->first, at->second);
  }
  return text.empty() ? "" : fmt::format("It is first at{}.\n", text);
}

std::string SummaryText(const v1::Query& query, const v1::SweepResult& sweep) {
  const std::string unknown = UnknownRemark(sweep.unknown_cells());
  std::string text =
      TotalsText(TotalsOf(query.sweep(), sweep), "cell", unknown) + WitnessText(query, sweep);
  if (query.sweep().period()) text.clear();
  if (sweep.has_period()) {
    text += fmt::format("The values repeat with period {} from {} on: {}.\n", sweep.period(),
                        sweep.periodic_from(),
                        sweep.period_proved() ? "proved" : "observed, not proved");
  }
  return text;
}

std::string SummaryCsv(const v1::Query& query, const v1::SweepResult& sweep) {
  if (query.sweep().period()) {
    return fmt::format("period,periodic_from,period_proved\n{},{},{}\n",
                       sweep.has_period() ? std::to_string(sweep.period()) : "",
                       sweep.periodic_from(), sweep.period_proved());
  }
  CsvColumns more;
  for (const v1::Setting& setting : query.settings()) {
    if (const auto at = sweep.witness().at().find(setting.name()); at != sweep.witness().at().end())
      more.emplace_back(at->first, at->second);
  }
  more.emplace_back("incomplete", fmt::format("{}", sweep.incomplete()));
  return TotalsCsv(TotalsOf(query.sweep(), sweep), more);
}

class SweepReport final : public Report {
 public:
  explicit SweepReport(const Command& command) : command_(command) {
    if (command.summary_only &&
        (command.format == Format::kBfile || command.format == Format::kMap)) {
      throw Error(
          Exit::kBadInput,
          fmt::format("a summary has no cells for --format {} to show; leave one of them out",
                      command.format == Format::kMap ? "map" : "bfile"));
    }
    if (!command.plot.empty()) CheckWritable("plot", command.plot);
  }

  void OnRows(const v1::Rows& rows) override {
    std::string text;
    for (const v1::Row& row : rows.rows()) {
      if (row.has_heading()) Begin(row.heading());
      if (!row.has_cell()) continue;
      if (writer_ != nullptr) text += writer_->Add(row.cell());
      if (chart_) chart_->Add(row.cell());
    }
    Print(text);
    if (writer_ != nullptr && writer_->has_ended() && !chart_) {
      throw Error(Exit::kOutOfBudget,
                  "the b-file ends at a cell that ran out of time or memory, or met UNKNOWN");
    }
  }

  void OnFailure() override {
    if (writer_ != nullptr) Print(writer_->Finish());
  }

  void OnResult(const v1::Result& result) override {
    if (writer_ != nullptr) Print(writer_->Finish());
    PrintSummary(result);
    const v1::SweepQuery& asked = command_.query.sweep();
    if (!command_.plot.empty() && !asked.by().empty())
      chart_ = ChartOfGroups(TotalsOf(asked, result.sweep()));
    if (chart_) WritePlot(command_, *chart_, result.subject());
    if (result.sweep().incomplete()) {
      throw Error(
          Exit::kOutOfBudget,
          fmt::format("the sweep is incomplete: {} ran out of time or memory, or met UNKNOWN",
                      Counted(result.sweep().unknown_cells(), "cell")));
    }
  }

 private:
  void Begin(const v1::SweepHeading& heading) {
    if (!command_.plot.empty()) {
      chart_.emplace(heading, "--plot");
      if (FillsItsRanges(command_.query, heading)) chart_->RequireRoom(chart_->area());
    }
    if (!command_.summary_only) writer_ = NewWriter(heading);
  }

  std::unique_ptr<CellWriter> NewWriter(const v1::SweepHeading& heading) const {
    if (command_.json) return NewJsonWriter(heading);
    const size_t width = OutputWidth();
    const Format format = command_.format;
    if (format == Format::kCsv) return NewCsvWriter(heading);
    if (format == Format::kBfile)
      return NewBfileWriter(heading, !command_.query.sweep().where().empty());
    if (format == Format::kMap ||
        (format == Format::kAuto && width > 0 && SuitsMap(heading, width))) {
      return NewMapWriter(heading, width > 0 ? width : kPageWidth);
    }
    return NewTableWriter(heading);
  }

  void PrintSummary(const v1::Result& result) {
    const bool is_data = command_.format == Format::kCsv || command_.format == Format::kBfile;
    if (command_.json) {
      Print(JsonLine(result));
    } else if (!is_data) {
      Print(fmt::format("{}{}Game: {}{}", writer_ != nullptr ? "\n" : "",
                        SummaryText(command_.query, result.sweep()),
                        Heading(command_.query, result.subject()), Footer(result)));
    } else {
      if (writer_ == nullptr) Print(SummaryCsv(command_.query, result.sweep()));
      for (const std::string& caveat : Caveats(result)) PrintNotice(caveat);
    }
  }

  // If the reader has had enough, the sweep goes on only for its plot.
  void Print(std::string_view text) {
    if (text.empty() || is_unread_) return;
    try {
      (command_.json ? PrintJson : PrintText)(text);
    } catch (const Error& error) {
      if (error.status() != Exit::kAnswered || !chart_) throw;
      is_unread_ = true;
    }
  }

  const Command& command_;
  std::unique_ptr<CellWriter> writer_;
  std::optional<Chart> chart_;
  bool is_unread_ = false;
};

}  // namespace

std::unique_ptr<Report> NewSweepReport(const Command& command) {
  return std::make_unique<SweepReport>(command);
}

}  // namespace zermelo::client
