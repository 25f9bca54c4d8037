#include "core/query/explain.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "core/game/fault.h"
#include "core/game/sum.h"

namespace zermelo {
namespace {

// Follows an engine's path with real moves, in the user's own orientation.
class PathReplayer {
 public:
  PathReplayer(GameInstance& instance, PositionView position, std::span<const std::string> labels,
               bool of_parts)
      : instance_(instance),
        rules_(of_parts ? *instance.game().part_game() : instance.game()),
        judge_(rules_.NewReferee(instance.budget())),
        of_parts_(of_parts),
        position_(CopyOf(position)),
        labels_(labels.begin(), labels.end()) {}

  bool IsAt(const Position& key) { return Matches(position_, key); }

  // Makes a move to `key`, if there is one. If it `seeks_points`, one with some comes first.
  bool StepTo(const Position& key, bool seeks_points) {
    std::optional<Position> next;
    std::string label;
    instance_.referee().Moves(position_, [&](const MoveView& move) {
      if ((next && move.points == 0) || !Matches(move.target, key)) return true;
      next = CopyOf(move.target);
      label = move.label();
      return seeks_points && move.points == 0;
    });
    if (!next) return false;
    position_ = *next;
    labels_.push_back(std::move(label));
    return true;
  }

  const Position& position() const { return position_; }
  const std::vector<std::string>& labels() const { return labels_; }

 private:
  bool Matches(PositionView position, const Position& key) {
    if (!of_parts_) return IsAlike(CopyOf(position), key);
    bool found = false;
    ForEachPart(position, [&](PositionView part) { found = found || IsAlike(CopyOf(part), key); });
    return found;
  }

  bool IsAlike(Position a, Position b) {
    for (Position* position : {&a, &b}) {
      if (rules_.traits().has_symmetry) judge_->Canonicalize(*position);
      if (!rules_.traits().turn_matters) position->front() &= ~uint64_t{1};
    }
    return a == b;
  }

  GameInstance& instance_;
  const Game& rules_;
  std::unique_ptr<Referee> judge_;  // For use while the instance's referee is in a visit.
  bool of_parts_;
  Position position_;
  std::vector<std::string> labels_;
};

// By its fields, which say more than a picture and cannot fail as `show` can.
std::string Describe(GameInstance& instance, PositionView position) {
  constexpr size_t kLongest = 2000;
  const Game* parts = instance.game().part_game();
  std::string text;
  if (parts == nullptr) {
    text = ShowFields(instance.outline().fields, instance.game().Fields(position));
  } else {
    ForEachPart(position, [&](PositionView part) {
      if (text.size() > kLongest) return;
      text +=
          (text.empty() ? "" : " + ") + ShowFields(instance.outline().fields, parts->Fields(part));
    });
  }
  if (text.size() > kLongest) {
    const size_t gap = text.rfind(' ', kLongest);  // So that no character is cut in two.
    text.replace(gap == std::string::npos ? 0 : gap, std::string::npos, " ...");
  }
  return fmt::format("{} turn={}", text, TurnOf(position));
}

std::string DescribeWhere(GameInstance& instance, PositionView position,
                          std::span<const std::string> labels) {
  return fmt::format("\nposition: {}\nreached {}", Describe(instance, position),
                     labels.empty() ? "at the start" : "by the moves: " + JoinMoves(labels));
}

std::string FollowFault(const Fault& fault, GameInstance& instance, PositionView position,
                        std::span<const std::string> labels) {
  PathReplayer replayer(instance, position, labels, fault.of_parts);
  // A solver that was choosing a move began one move further on.
  const size_t first = replayer.IsAt(fault.path.front()) ? 1 : 0;
  const auto* repetition = dynamic_cast<const Repetition*>(&fault);
  for (size_t i = first; i < fault.path.size(); ++i) {
    if (!replayer.StepTo(fault.path[i], repetition != nullptr && instance.traits().scored)) break;
  }
  const std::span<const std::string> moves = replayer.labels();
  if (repetition == nullptr || repetition->cycle_plies > moves.size()) {
    return DescribeWhere(instance, replayer.position(), moves);
  }
  return DescribeWhere(instance, replayer.position(), moves) +
         "\nthe cycle: " + JoinMoves(moves.last(repetition->cycle_plies));
}

}  // namespace

std::string JoinMoves(std::span<const std::string> labels) {
  constexpr size_t kEach = 100;
  if (labels.size() <= 2 * kEach) return fmt::format("{}", fmt::join(labels, ","));
  return fmt::format("{},...,{} ({} moves)", fmt::join(labels.first(kEach), ","),
                     fmt::join(labels.last(kEach), ","), labels.size());
}

Error Explain(const Error& error, GameInstance& instance, PositionView position,
              std::span<const std::string> labels) {
  std::string message = error.what();
  const std::string& name = instance.outline().name;
  if (!message.starts_with(name + ":")) message = name + ": " + message;
  const auto* fault = dynamic_cast<const Fault*>(&error);
  try {
    message += fault != nullptr ? FollowFault(*fault, instance, position, labels)
                                : DescribeWhere(instance, position, labels);
  } catch (const Error&) {
    // The way there failed too, or ran out of budget. The first failure is the one to report.
    message += DescribeWhere(instance, position, labels) + ", or beyond";
  }
  return {error.reason(), message};
}

}  // namespace zermelo
