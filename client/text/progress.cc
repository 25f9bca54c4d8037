#include "client/text/progress.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "client/text/verdicts.h"
#include "client/text/words.h"
#include "proto/wire/utf8.h"

namespace zermelo::client {
namespace {

constexpr size_t kLongestWord = 24;

// "950", "12.3M".
std::string Rounded(double number) {
  for (const char* suffix : {"", "k", "M", "G", "T"}) {
    if (number < 999.5) return fmt::format("{:.3g}{}", number < 1 ? 0 : number, suffix);
    number /= 1000;
  }
  return fmt::format("{:.3g}P", number);
}

std::string BoundsText(const v1::Progress& progress) {
  const std::string low = Shorten(progress.score_at_least(), kLongestWord);
  const std::string high = Shorten(progress.score_at_most(), kLongestWord);
  if (low.empty()) return high.empty() ? "" : "score <= " + high;
  return high.empty() ? "score >= " + low : fmt::format("score {}..{}", low, high);
}

std::string DecidedText(const v1::Progress& progress) {
  if (progress.decided().empty()) return "";
  const v1::DecidedMove& latest = *progress.decided().rbegin();
  return fmt::format("{} decided ({}: {})", Counted(progress.decided_count(), "move"),
                     Shorten(latest.move(), kLongestWord), OutcomeText({latest.winner()}));
}

// Those that are known, the most useful first.
std::vector<std::string> Facts(const v1::Progress& progress) {
  std::string phase = Shorten(progress.phase(), 2 * kLongestWord);
  if (progress.has_fraction()) phase += fmt::format(" {:.0f}%", 100 * progress.fraction());
  std::vector<std::string> facts = {phase};
  if (progress.has_layer()) facts.push_back(fmt::format("layer {}", progress.layer()));
  if (progress.has_layers()) facts.back() += fmt::format(" of {}", progress.layers());
  if (progress.has_seconds_left()) facts.push_back(TimeText(progress.seconds_left()) + " left");
  if (progress.disk_bytes() > 0) facts.push_back(SizeText(progress.disk_bytes()) + " on disk");
  if (progress.positions() > 0) {
    facts.push_back(fmt::format("{} positions, {}/s",
                                Rounded(static_cast<double>(progress.positions())),
                                Rounded(progress.positions_per_second())));
  }
  if (progress.memory_bytes() > 0) facts.push_back(SizeText(progress.memory_bytes()));
  facts.push_back(BoundsText(progress));
  facts.push_back(DecidedText(progress));
  std::erase(facts, "");
  return facts;
}

// It fills up if the fraction is known, and otherwise a marker travels along it.
std::string Bar(const v1::Progress& progress, size_t cells) {
  std::string bar(cells, ' ');
  if (progress.has_fraction()) {
    const double fraction = std::clamp(progress.fraction(), 0.0, 1.0);
    std::fill_n(bar.begin(), static_cast<size_t>(fraction * static_cast<double>(cells)), '#');
  } else {
    bar.replace(static_cast<size_t>(progress.seconds() * 5) % (cells - 2), 3, "<=>");
  }
  return '[' + bar + ']';
}

}  // namespace

std::string ProgressLine(const v1::Progress& progress) {
  return fmt::format("[{:.1f} s] {}", progress.seconds(), fmt::join(Facts(progress), ", "));
}

std::string ProgressBar(const v1::Progress& progress, size_t width) {
  std::string line = Bar(progress, std::clamp<size_t>(width / 8, 8, 24));
  const char* separator = " ";
  for (const std::string& fact : Facts(progress)) {
    if (line.size() + 2 + fact.size() > width) continue;
    line += separator + fact;
    separator = ", ";
  }
  return std::string(wire::Head(line, width));
}

}  // namespace zermelo::client
