#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/query/query_context.h"
#include "core/query/sweep.h"

namespace zermelo {

struct PositionsHeading {
  std::vector<std::string> fields;  // None for a sum.
  std::string value;                // The expression.
  std::string type;
};

struct PositionRow {
  std::vector<std::string> fields;  // These and the value are as Python's str() writes them.
  int turn = 0;
  std::string position;              // As it is shown.
  std::optional<std::string> value;  // Absent if it depends on UNKNOWN, or `where` does.
};

// Is called on the thread that called ListPositions. It may block, and may throw.
class PositionSink {
 public:
  virtual ~PositionSink() = default;

  // It comes first, even if no rows are asked for.
  virtual void OnHeading(const PositionsHeading& heading) = 0;
  virtual void OnPosition(const PositionRow& row) = 0;
};

struct PositionsSummary : Aggregates {
  Subject subject;
  std::optional<StateData> start;  // Of the subject.
  uint64_t count = 0;              // Of those that were kept.
  uint64_t unknown = 0;      // Positions that are left out of that, as they depend on UNKNOWN.
  bool has_unknown = false;  // The rules give it somewhere, so there may be more positions.
  bool truncated = false;    // There are more rows than the limit.
  std::optional<PositionRow> witness;
  // A shortest way from the game's start to the witness, or to one that `canonical` makes equal.
  std::vector<std::string> witness_line;
};

// Goes through the positions that a census counts, by depth and then in the order of
// ComparePositions. The expressions of `options` see each as a sweep that started there would. It
// has no use for the rest of them.
PositionsSummary ListPositions(const Setup& setup, const SweepOptions& options, Budget& budget,
                               PositionSink& sink);

// Throws the Error that ListPositions would for a bad game or expression.
void CheckPositionsOptions(const Setup& setup, const SweepOptions& options, Budget& budget);

}  // namespace zermelo
