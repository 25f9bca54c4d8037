#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/engines/fill/row_reader.h"
#include "core/game/coordinates.h"
#include "core/game/move_list.h"

namespace zermelo {

// What the plans of many small games of one definition learn together, as in a sweep over
// parameters. None of them would repay a sample or a compilation alone. Thread-safe.
class SharedLayouts {
 public:
  // The least and the greatest of each coordinate among them.
  struct Starts {
    // Gives none unless all have coordinates.
    static std::optional<Starts> Of(const MoveList& positions, Coordinates& coordinates);

    Point low, high;
  };

  // An array that has served.
  struct Layout {
    // The same for another game, with these starts. A side of the box that a start was on moves
    // with them. Gives none if the coordinates differ in kind, or the box would grow much.
    std::optional<ArrayForm> MovedTo(const Starts& to, const Coordinates& coordinates) const;

    ArrayForm form;
    CodeOptions options;
    Starts starts;
    std::vector<Coordinates::Range> ranges;
    double most_points;  // That the work which it saved would justify.
  };

  // Adds a search's work. Returns true each time that the total has grown fourfold from `first`.
  bool AddWork(double work, double first);

  std::shared_ptr<const Layout> layout(Measure measure) const;
  void SetLayout(Measure measure, std::shared_ptr<const Layout> layout);

 private:
  mutable std::mutex mutex_;
  double work_ = 0;
  double reviewed_at_ = 0;
  std::array<std::shared_ptr<const Layout>, kMeasures> layouts_;
};

}  // namespace zermelo
