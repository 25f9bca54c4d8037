#include "client/sweep/svg.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "absl/strings/str_replace.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

constexpr double kTop = 66;
constexpr double kBottom = 56;
constexpr double kLeastHeight = 200;  // Leaves room for a legend.
constexpr double kCharacterWidth = 7;
constexpr size_t kLongestText = 150;

std::string Escape(std::string_view text) {
  return absl::StrReplaceAll(Shorten(text, kLongestText), {{"&", "&amp;"},
                                                           {"<", "&lt;"},
                                                           {">", "&gt;"},
                                                           {"\xef\xbf\xbe", "\\ufffe"},
                                                           {"\xef\xbf\xbf", "\\uffff"}});
}

// Of its size, which may be beyond a double.
double Logarithm(const std::string& number) {
  constexpr size_t kKept = 100;
  const double head = std::abs(std::strtod(number.substr(0, kKept).c_str(), nullptr));
  return std::log10(head) + static_cast<double>(number.size() - std::min(number.size(), kKept));
}

}  // namespace

std::vector<Tick> RoundTicks(double low, double high, double count, bool whole) {
  const double rough = std::max((high - low) / std::max(count, 1.0), whole ? 1.0 : 1e-6);
  const double power = std::pow(10, std::floor(std::log10(rough)));
  double step = 10 * power;
  for (const double factor : {5, 2, 1}) {
    if (factor * power >= rough) step = factor * power;
  }
  std::vector<Tick> ticks;
  const double first = std::ceil(low / step);
  for (int i = 0; i < 100 && (first + i) * step <= high; ++i) {
    const double value = (first + i) * step + 0.0;
    ticks.push_back({(value - low) / (high - low), step >= 1 && std::abs(value) < 2e15
                                                       ? fmt::format("{:.0f}", value)
                                                       : fmt::format("{:g}", value)});
  }
  return ticks;
}

Scale::Scale(const std::vector<std::string>& numbers) {
  if (numbers.empty()) return;
  for (const std::string& number : numbers) {
    values_.push_back(std::strtod(number.c_str(), nullptr));
    whole_ = whole_ && number.find('.') == std::string::npos;
  }
  const auto [least, most] = std::ranges::minmax(values_);
  if (least > 0 && (most / least > 1e5 || most > 1e100)) {
    kind_ = Kind::kLogarithmic;
    std::ranges::transform(numbers, values_.begin(), Logarithm);
  } else if (least <= 0 && std::max(-least, most) > 1e15) {
    kind_ = Kind::kSignedLogarithmic;
    for (size_t i = 0; i < numbers.size(); ++i) {
      if (values_[i] != 0) values_[i] = std::copysign(Logarithm(numbers[i]), values_[i]);
    }
  }
  low_ = std::ranges::min(values_);
  high_ = std::ranges::max(values_);
  if (kind_ == Kind::kLinear && low_ > 0 && low_ < high_ / 4) low_ = 0;
  if (low_ == high_) {
    const double slack = std::max(1.0, std::abs(low_) / 1e6);
    low_ -= slack;
    high_ += slack;
  }
}

std::vector<Tick> Scale::Ticks() const {
  std::vector<Tick> ticks = RoundTicks(low_, high_, 8, whole_ || kind_ != Kind::kLinear);
  for (Tick& tick : ticks) {
    if (kind_ == Kind::kLinear || (kind_ == Kind::kSignedLogarithmic && tick.label == "0"))
      continue;
    const bool is_negative = kind_ == Kind::kSignedLogarithmic && tick.label[0] == '-';
    tick.label.insert(is_negative ? 1 : 0, "1e");
  }
  return ticks;
}

std::string Scale::Label(const std::string& name) const {
  return kind_ == Kind::kLinear ? name : name + " (log scale)";
}

Canvas::Canvas(double width, double height, double left, double right)
    : width_(width), height_(height), left_(left), right_(right) {}

void Canvas::Text(double x, double y, std::string_view text, std::string_view attributes) {
  body_ +=
      fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, attributes, Escape(text));
}

void Canvas::Box(double x, double y, double width, double height, std::string_view fill) {
  body_ += fmt::format("<rect x='{:.6g}' y='{:.6g}' width='{:.6g}' height='{:.6g}' fill='{}'/>\n",
                       x, y, width, height, fill);
}

void Canvas::AcrossAxis(const std::string& name, const std::vector<Tick>& ticks) {
  for (const Tick& tick : ticks) {
    Box(tick.at * width_ - 0.5, height_, 1, 5, "#555");
    Text(tick.at * width_, height_ + 19, tick.label, "text-anchor='middle'");
  }
  Text(width_ / 2, height_ + 42, name, "text-anchor='middle' font-size='14'");
}

void Canvas::UpAxis(const std::string& name, const std::vector<Tick>& ticks) {
  size_t longest = 0;
  for (const Tick& tick : ticks) {
    const double y = (1 - tick.at) * height_;
    Box(-5, y - 0.5, 5, 1, "#555");
    Text(-9, y + 4, tick.label, "text-anchor='end'");
    longest = std::max(longest, Width(tick.label));
  }
  left_ = std::max(left_, 44 + kCharacterWidth * static_cast<double>(longest));
  Text(-height_ / 2, 22 - left_, name,
       "text-anchor='middle' font-size='14' transform='rotate(-90)'");
}

std::string Canvas::Finish(const Caption& caption) && {
  Text(0, 26 - kTop, caption.title, "font-size='18' font-weight='bold'");
  Text(0, 48 - kTop, caption.subtitle, "fill='#444'");
  const size_t longest = std::max(caption.title.size() * 3 / 2, caption.subtitle.size());
  const double caption_width =
      kCharacterWidth * static_cast<double>(std::min(longest, kLongestText));
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0:.0f}' height='{1:.0f}' "
      "viewBox='0 0 {0:.0f} {1:.0f}' font-family='sans-serif' font-size='12'>\n"
      "<title>{2}</title>\n"
      "<pattern id='unknown' width='4' height='4' patternUnits='userSpaceOnUse' "
      "patternTransform='rotate(45)'><rect width='1.5' height='4'/></pattern>\n"
      "<pattern id='draw' width='6' height='6' patternUnits='userSpaceOnUse'>"
      "<circle cx='3' cy='3' r='1' fill='#555'/></pattern>\n"
      "<rect width='100%' height='100%' fill='white'/>\n"
      "<g transform='translate({3:.0f} {4:.0f})'>\n{5}"
      "<rect width='{6:.6g}' height='{7:.6g}' fill='none' stroke='#555'/>\n</g>\n</svg>\n",
      left_ + std::max(width_ + right_, caption_width),
      kTop + std::max(height_ + kBottom, kLeastHeight), Escape(caption.title), left_, kTop, body_,
      width_, height_);
}

}  // namespace zermelo::client
