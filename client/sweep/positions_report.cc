#include "client/sweep/positions_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/json.h"
#include "client/output_file.h"
#include "client/sweep/plot_file.h"
#include "client/sweep/totals.h"
#include "client/sweep/writer.h"
#include "client/terminal.h"
#include "client/text/answers.h"
#include "client/text/table.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

class PositionsReport final : public Report {
 public:
  explicit PositionsReport(const Command& command)
      : command_(command), is_csv_(command.format == Format::kCsv) {
    if (!command.plot.empty()) CheckWritable("plot", command.plot);
  }

  void OnRows(const v1::Rows& rows) override {
    std::string text;
    for (const v1::Row& row : rows.rows()) {
      if (row.has_positions_heading()) text += Begin(row.positions_heading());
      if (row.has_position()) text += command_.json ? JsonLine(row) : Add(row.position());
    }
    (command_.json ? PrintJson : PrintText)(text);
  }

  void OnFailure() override { PrintText(EndPage()); }

  void OnResult(const v1::Result& result) override {
    const v1::PositionsResult& positions = result.positions();
    const Totals totals = TotalsOf(command_.query.positions(), positions);
    const v1::PositionWitness& witness = positions.witness();
    const std::string line = fmt::format("{}", fmt::join(witness.line(), ","));
    if (command_.json) {
      PrintJson(JsonLine(result));
    } else if (is_csv_) {
      CsvColumns more;
      if (positions.has_witness()) more = {{"position", witness.position()}, {"after", line}};
      if (!heading_) PrintText(TotalsCsv(totals, more));
      for (const std::string& caveat : Caveats(result)) PrintNotice(caveat);
    } else {
      std::string text =
          EndPage() + TotalsText(totals, "position", UnknownRemark(positions.unknown_positions()));
      if (positions.has_witness()) {
        text += fmt::format("It is first here, with the {} player to move{}:\n\n{}\n\n",
                            witness.turn() == 0 ? "first" : "second",
                            line.empty() ? "" : ", after " + line, witness.position());
      }
      PrintText(fmt::format("{}Game: {}{}", text, Heading(command_.query, result.subject()),
                            Footer(result)));
    }
    if (!command_.plot.empty()) WritePlot(command_, ChartOfGroups(totals), result.subject());
  }

 private:
  // A table must know its widths, so a long one is printed in pages, each with its own.
  static constexpr size_t kRowsPerPage = 200;

  static std::string CsvFields(std::vector<std::string> entries) {
    for (std::string& entry : entries) entry = CsvField(entry);
    return fmt::format("{}", fmt::join(entries, ","));
  }

  std::string Begin(const v1::PositionsHeading& heading) {
    heading_ = heading;
    if (!is_csv_) return "";
    std::vector<std::string> names(heading.fields().begin(), heading.fields().end());
    std::ranges::replace(names, std::string("position"), std::string("s.position"));
    names.insert(names.end(), {"turn", "position", heading.value()});
    return CsvFields(std::move(names)) + '\n';
  }

  std::string Add(const v1::PositionRow& row) {
    if (is_csv_) {
      std::vector<std::string> entries;
      for (const std::string& name : heading_->fields()) entries.push_back(row.fields().at(name));
      entries.insert(entries.end(), {std::to_string(row.turn()), row.position()});
      return fmt::format("{},{}\n", CsvFields(std::move(entries)),
                         row.unknown() ? "" : CsvField(row.value()));
    }
    if (!page_)
      page_.emplace(
          std::vector<Table::Column>{{"position"}, {"turn", kRight}, {heading_->value()}});
    page_->Add(
        {row.position(), std::to_string(row.turn()), row.unknown() ? "unknown" : row.value()});
    return ++rows_ % kRowsPerPage == 0 ? EndPage() : "";
  }

  std::string EndPage() { return page_ ? std::exchange(page_, {})->ToString() + '\n' : ""; }

  const Command& command_;
  const bool is_csv_;
  std::optional<v1::PositionsHeading> heading_;
  std::optional<Table> page_;
  size_t rows_ = 0;
};

}  // namespace

std::unique_ptr<Report> NewPositionsReport(const Command& command) {
  return std::make_unique<PositionsReport>(command);
}

}  // namespace zermelo::client
