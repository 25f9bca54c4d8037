#include "client/sweep/plot_file.h"

#include <fmt/format.h>

#include <vector>

#include "client/output_file.h"
#include "client/sweep/plot.h"
#include "client/sweep/thermograph.h"

namespace zermelo::client {
namespace {

Caption CaptionOf(const v1::Query& query, const v1::Subject& subject) {
  std::vector<std::string> words;
  for (const v1::Setting& setting : query.settings()) {
    words.push_back(setting.name() + '=' + setting.value());
  }
  if (!query.after().empty())
    words.push_back(fmt::format("after {}", fmt::join(query.after(), ",")));
  const std::string& where = query.has_sweep() ? query.sweep().where() : query.positions().where();
  if (!where.empty()) words.push_back("where " + where);
  return {subject.title(), fmt::format("{}", fmt::join(words, ", "))};
}

}  // namespace

void WritePlot(const Command& command, const Chart& chart, const v1::Subject& subject) {
  WriteFile("plot", command.plot, Plot(chart, CaptionOf(command.query, subject)));
}

void WriteThermograph(const Command& command, const v1::Result& result) {
  WriteFile("plot", command.plot,
            ThermographSvg(result.value(), CaptionOf(command.query, result.subject())));
}

}  // namespace zermelo::client
