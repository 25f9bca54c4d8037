// The writer that draws a two-range sweep with a character for each cell.

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "client/error.h"
#include "client/sweep/chart.h"
#include "client/sweep/writer.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

constexpr std::string_view kSymbols = ".#=o+x";
constexpr int64_t kMostLinesUnasked = 250;

size_t MarginOf(const Chart::Axis& down) {
  return std::max(
      {down.name.size(), std::to_string(down.first).size(), std::to_string(down.last).size()});
}

// How many cells go across, in tens so that the ruler is the same in every band.
int64_t BandWidth(const Chart::Axis& down, size_t width) {
  const auto room = static_cast<int64_t>(width) - static_cast<int64_t>(MarginOf(down)) - 2;
  return std::max<int64_t>(room / 10 * 10, 10);
}

class MapWriter final : public CellWriter {
 public:
  MapWriter(const v1::SweepHeading& heading, size_t width)
      : chart_(heading, "--format map"), width_(width) {
    if (heading.ranges_size() != 2 || chart_.is_numeric()) {
      throw Error(Exit::kBadInput,
                  "--format map needs two ranges, and values such as winners or truth values");
    }
    RefuseIfHuge();
  }

  std::string Add(const v1::Cell& cell) override {
    chart_.Add(cell);
    RefuseIfHuge();
    return "";
  }

  std::string Finish() override {
    if (chart_.points().empty() || chart_.area() > Chart::kMostCells) return "";
    std::vector<std::string> rows(down().size(), std::string(across().size(), ' '));
    for (const Chart::Point& point : chart_.points()) {
      rows[point.at[0] - down().first][point.at[1] - across().first] =
          point.value == Chart::kUnknown ? '?' : kSymbols[point.value];
    }
    std::string text;
    const int64_t band = BandWidth(down(), width_);
    for (int64_t left = 0; left < across().size(); left += band) {
      text += Band(rows, left, std::min(band, across().size() - left)) + '\n';
    }
    return text + Legend();
  }

 private:
  const Chart::Axis& down() const { return chart_.axes()[0]; }
  const Chart::Axis& across() const { return chart_.axes()[1]; }

  void RefuseIfHuge() const {
    if (chart_.area() <= Chart::kMostCells) return;
    throw Error(Exit::kBadInput, fmt::format("a map has at most {} cells; use --format table",
                                             Grouped(Chart::kMostCells)));
  }

  std::string Band(const std::vector<std::string>& rows, int64_t left, int64_t size) const {
    std::string ruler;
    for (int64_t x = 0; x < size; x += 10) {
      const std::string label = '|' + std::to_string(across().first + left + x);
      if (std::ssize(ruler) <= x) ruler = fmt::format("{:<{}}{}", ruler, x, label);
    }
    const size_t margin = MarginOf(down());
    std::string text =
        fmt::format("{0:{1}} {2}\n{3:>{1}} {4}\n", "", margin, across().name, down().name, ruler);
    for (int64_t y = 0; y < down().size(); ++y) {
      text += fmt::format("{:>{}} {}", down().first + y, margin, rows[y].substr(left, size));
      text.erase(text.find_last_not_of(' ') + 1);
      text += '\n';
    }
    return text;
  }

  std::string Legend() const {
    std::string text = chart_.value_name() + ':';
    const auto occurs = [&](size_t value) {
      return std::ranges::count(chart_.points(), value, &Chart::Point::value) > 0;
    };
    for (size_t i = 0; i < chart_.values().size(); ++i) {
      if (occurs(i)) text += fmt::format("  {} {}", kSymbols[i], Shorten(chart_.values()[i], 30));
    }
    return text + (occurs(Chart::kUnknown) ? "  ? unknown\n" : "\n");
  }

  Chart chart_;
  size_t width_;
};

}  // namespace

bool SuitsMap(const v1::SweepHeading& heading, size_t width) {
  const auto is_near = [](const v1::SweepRange& range) {
    return range.first().size() < 10 && range.last().size() < 10;
  };
  if (heading.ranges_size() != 2 || heading.type() != "outcome" ||
      !std::ranges::all_of(heading.ranges(), is_near)) {
    return false;
  }
  const Chart chart(heading, "");
  const Chart::Axis& down = chart.axes()[0];
  const int64_t bands = chart.axes()[1].size() / BandWidth(down, width) + 1;
  return bands * (down.size() + 3) <= kMostLinesUnasked;
}

std::unique_ptr<CellWriter> NewMapWriter(const v1::SweepHeading& heading, size_t width) {
  return std::make_unique<MapWriter>(heading, width);
}

}  // namespace zermelo::client
