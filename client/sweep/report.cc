#include "client/sweep/report.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <optional>
#include <system_error>

#include "client/error.h"
#include "client/json.h"
#include "client/sweep/plot.h"
#include "client/sweep/writer.h"
#include "client/terminal.h"
#include "client/text/answers.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

[[noreturn]] void RefusePlotFile(const std::string& path) {
  throw Error(Exit::kBadInput, fmt::format("cannot write the plot to {}: {}", path,
                                           std::generic_category().message(errno)));
}

// Before the sweep, which may be long, and without touching an earlier plot.
void CheckWritable(const std::string& path) {
  const std::filesystem::path file = std::filesystem::absolute(path);
  const std::filesystem::path decides = access(file.c_str(), F_OK) == 0 ? file : file.parent_path();
  if (access(decides.c_str(), W_OK) != 0) RefusePlotFile(path);
}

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

std::string SummaryText(const v1::Query& query, const v1::SweepResult& sweep) {
  const std::string& where = query.sweep().where();
  std::string cells = Counted(sweep.count(), "cell") + (where.empty() ? "" : " where " + where);
  if (sweep.incomplete()) {
    cells += fmt::format(" (incomplete: {} more unknown)", Grouped(sweep.unknown_cells()));
  }
  std::string text = sweep.has_sum() ? fmt::format("The sum of {} is {}, over {}.\n",
                                                   query.sweep().sum(), sweep.sum(), cells)
                                     : cells + ".\n";
  if (sweep.has_period()) {
    text += fmt::format("The values repeat with period {} from {} on: observed, not proved.\n",
                        sweep.period(), sweep.periodic_from());
  }
  return text;
}

std::string SummaryCsv(const v1::SweepResult& sweep) {
  return fmt::format("count,{}incomplete\n{},{}{}\n", sweep.has_sum() ? "sum," : "", sweep.count(),
                     sweep.has_sum() ? sweep.sum() + ',' : "", sweep.incomplete());
}

Caption CaptionOf(const v1::Query& query, const v1::Subject& subject) {
  std::vector<std::string> words;
  for (const v1::Setting& setting : query.settings()) {
    words.push_back(setting.name() + '=' + setting.value());
  }
  if (!query.after().empty())
    words.push_back(fmt::format("after {}", fmt::join(query.after(), ",")));
  if (!query.sweep().where().empty()) words.push_back("where " + query.sweep().where());
  return {subject.title(), fmt::format("{}", fmt::join(words, ", "))};
}

class SweepReport final : public Report {
 public:
  explicit SweepReport(const Command& command) : command_(command) {
    if (command.summary_only &&
        (command.format == Format::kBfile || command.format == Format::kMap)) {
      throw Error(
          Exit::kBadInput,
          fmt::format("--count and --sum print no cells for --format {} to show; leave one out",
                      command.format == Format::kMap ? "map" : "bfile"));
    }
    if (!command.plot.empty()) CheckWritable(command.plot);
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
      throw Error(Exit::kOutOfBudget, "the b-file ends at a cell that ran out of time or memory");
    }
  }

  void OnFailure() override {
    if (writer_ != nullptr) Print(writer_->Finish());
  }

  void OnResult(const v1::Result& result) override {
    if (writer_ != nullptr) Print(writer_->Finish());
    PrintSummary(result);
    if (chart_) {
      std::ofstream file(command_.plot);
      file << Plot(*chart_, CaptionOf(command_.query, result.subject()));
      if (!file.flush()) RefusePlotFile(command_.plot);
    }
    if (result.sweep().incomplete()) {
      throw Error(Exit::kOutOfBudget,
                  fmt::format("the sweep is incomplete: {} ran out of time or memory",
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
      if (writer_ == nullptr) Print(SummaryCsv(result.sweep()));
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
