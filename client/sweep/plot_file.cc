#include "client/sweep/plot_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <vector>

#include "client/error.h"
#include "client/sweep/plot.h"
#include "client/sweep/thermograph.h"

namespace zermelo::client {
namespace {

[[noreturn]] void RefusePlotFile(const std::string& path) {
  throw Error(Exit::kBadInput, fmt::format("cannot write the plot to {}: {}", path,
                                           std::generic_category().message(errno)));
}

void WritePlotFile(const std::string& path, const std::string& svg) {
  std::ofstream file(path);
  if (!(file << svg).flush()) RefusePlotFile(path);
}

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

void CheckWritable(const std::string& path) {
  const std::filesystem::path file = std::filesystem::absolute(path);
  const std::filesystem::path decides = access(file.c_str(), F_OK) == 0 ? file : file.parent_path();
  if (access(decides.c_str(), W_OK) != 0) RefusePlotFile(path);
}

void WritePlot(const Command& command, const Chart& chart, const v1::Subject& subject) {
  WritePlotFile(command.plot, Plot(chart, CaptionOf(command.query, subject)));
}

void WriteThermograph(const Command& command, const v1::Result& result) {
  WritePlotFile(command.plot,
                ThermographSvg(result.value(), CaptionOf(command.query, result.subject())));
}

}  // namespace zermelo::client
