// What the two kinds of plot share.

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace zermelo::client {

struct Tick {
  double at;  // From 0 to 1 along its axis.
  std::string label;
};

// Round numbers between `low` and `high`, about `count` of them.
std::vector<Tick> RoundTicks(double low, double high, double count, bool whole);

// Maps numbers to fractions from 0 to 1. It is logarithmic if they are positive and far apart.
class Scale {
 public:
  // The numbers are decimal, and of any size.
  explicit Scale(const std::vector<std::string>& numbers);

  double Fraction(size_t number) const { return (values_[number] - low_) / (high_ - low_); }
  std::vector<Tick> Ticks() const;
  // `name`, saying so if the scale is logarithmic.
  std::string Label(const std::string& name) const;

 private:
  enum class Kind { kLinear, kLogarithmic, kSignedLogarithmic };

  Kind kind_ = Kind::kLinear;
  bool whole_ = true;
  std::vector<double> values_;
  double low_ = 0;
  double high_ = 1;
};

struct Caption {
  std::string title;
  std::string subtitle;
};

// A picture with a framed area, whose top left corner is the origin.
class Canvas {
 public:
  // `left` and `right` are the room beside the area.
  Canvas(double width, double height, double left, double right);

  void Add(std::string_view element) { body_ += element; }
  // `attributes` are trusted, and `text` is not.
  void Text(double x, double y, std::string_view text, std::string_view attributes = "");
  void Box(double x, double y, double width, double height, std::string_view fill);

  void AcrossAxis(const std::string& name, const std::vector<Tick>& ticks);
  void UpAxis(const std::string& name, const std::vector<Tick>& ticks);

  std::string Finish(const Caption& caption) &&;

  // The fill of a cell that is unknown.
  static constexpr std::string_view kHatched = "url(#unknown)";
  // That of a draw, among distances.
  static constexpr std::string_view kDotted = "url(#draw)";

 private:
  double width_;
  double height_;
  double left_;
  double right_;
  std::string body_;
};

}  // namespace zermelo::client
