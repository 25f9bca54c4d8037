#include "core/query/symmetry/comparer.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/game/sum.h"

namespace zermelo {
namespace {

constexpr std::chrono::milliseconds kLongestCall{500};

// The index of one of `moves` that cannot be paired off with one of `others`.
std::optional<size_t> FindUnpaired(const std::vector<Position>& moves,
                                   const std::vector<Position>& others) {
  absl::flat_hash_map<Position, int> unused;
  for (const Position& other : others) ++unused[other];
  const auto found =
      std::ranges::find_if(moves, [&](const auto& move) { return --unused[move] < 0; });
  return found == moves.end() ? std::nullopt : std::optional<size_t>(found - moves.begin());
}

}  // namespace

Comparer::Comparer(const Game& rules, std::span<const Variable> fields, Budget& owner)
    : rules_(rules),
      traits_(rules.traits()),
      fields_(fields),
      budget_({.time = kLongestCall, .shared_memory = &owner.memory()}),
      own_(budget_),
      merged_(budget_),
      parts_(budget_),
      charge_(budget_) {
  // Making a referee is no call of the rules, so it is not held to their time.
  budget_.AttachTo(&owner);
  referee_ = rules.NewReferee(budget_);
  budget_.AttachTo(nullptr);
  budget_.memory().SetLimit(SIZE_MAX);  // The owner's limit still holds, and may change.
  budget_.RestartClock();
}

const MoveList& Comparer::Successors(PositionView position) {
  Expand(position, own_);
  if (!traits_.splits) return own_.moves;
  parts_.Truncate(0);
  for (size_t i = 0; i < own_.moves.size(); ++i) {
    ForEachPart(own_.moves.target(i), [&](PositionView part) { parts_.Add(part, 0, false); });
  }
  return parts_;
}

std::optional<std::string> Comparer::Compare(PositionView position) {
  ++work_;
  const Position representative = RepresentativeOf(position);
  if (SameWords(representative, position)) return std::nullopt;
  std::optional<std::string> difference;
  Expand(position, own_);
  Expand(representative, merged_);
  if (const Position next = RepresentativeOf(representative); next != representative) {
    difference =
        fmt::format("it turns B into ({}) in its turn, and a representative must stand for itself",
                    Describe(next));
  } else if (own_.outcome != merged_.outcome || own_.rules_fail != merged_.rules_fail ||
             own_.is_unknown != merged_.is_unknown) {
    difference = fmt::format("at A {}, and at B {}", DescribeState(own_), DescribeState(merged_));
  } else if (std::min(own_.moves.size(), merged_.moves.size()) < kMostMoves) {
    difference = CompareMoves(position, representative);
  }
  if (!difference) return std::nullopt;
  return fmt::format("is no symmetry: it turns A ({}) into B ({}), but {}.", Describe(position),
                     Describe(representative), *difference);
}

void Comparer::Forget() {
  representatives_ = {};
  charge_.Clear();
}

Referee& Comparer::TimedReferee() {
  const auto now = std::chrono::steady_clock::now();
  if (now - clock_restarted_ > kLongestCall / 10) {
    clock_restarted_ = now;
    budget_.RestartClock();
  }
  return *referee_;
}

void Comparer::Expand(PositionView position, Options& options) {
  ++work_;
  options.moves.Truncate(0);
  options.rules_fail = false;
  Referee& referee = TimedReferee();
  options.is_unknown = false;
  try {
    options.is_unknown = referee.IsUnknown(position);
    options.outcome.reset();
    if (options.is_unknown) return;
    options.outcome = referee.Result(position);
    if (options.outcome) return;
    // A part has the moves of both players, and those of the second are marked as going again.
    Position from = CopyOf(position);
    for (int turn = 0; turn < (traits_.splits && traits_.turn_matters ? 2 : 1); ++turn) {
      from[0] |= turn;
      referee.Moves(from, [&](const MoveView& move) {
        ++work_;
        traits_.splits ? options.moves.Add(move.target, 0, turn == 1)
                       : ListMove(from, move, traits_.turn_matters, options.moves);
        return options.moves.size() < kMostMoves;
      });
    }
    if (options.moves.empty()) options.outcome = referee.Stuck(position);
  } catch (const Error& error) {
    if (error.ran_out()) throw;
    options.rules_fail = true;  // That is for the search to report, if it gets here.
    options.outcome.reset();
    options.moves.Truncate(0);
  }
}

Position Comparer::RepresentativeOf(PositionView position) {
  Position key = CopyOf(position);
  if (const auto known = representatives_.find(key); known != representatives_.end()) {
    return known->second;
  }
  Position representative = key;
  ++calls_;
  TimedReferee().Canonicalize(representative);
  charge_.Add(4 * sizeof(Position) + 8 * (key.size() + representative.size()));
  representatives_.emplace(std::move(key), representative);
  return representative;
}

// In a sum, neither the order of the parts nor those with no move make any difference.
Position Comparer::MergedTarget(PositionView target) {
  if (!traits_.splits) return RepresentativeOf(target);
  std::vector<Position> parts;
  ForEachPart(target, [&](PositionView part) {
    if (IsLivePart(TimedReferee(), part, traits_.turn_matters))
      parts.push_back(RepresentativeOf(part));
  });
  std::ranges::sort(parts);
  Position sum = {0};
  for (const Position& part : parts) AppendPart(part, sum);
  return sum;
}

// Equal for two moves that can be paired.
std::vector<Position> Comparer::MoveSignatures(const MoveList& moves) {
  std::vector<Position> signatures(moves.size());
  for (size_t i = 0; i < moves.size(); ++i) {
    signatures[i].push_back(moves.goes_again(i) ? 1 : 0);
    AppendInteger(moves.points(i), signatures[i]);
    std::ranges::copy(MergedTarget(moves.target(i)), std::back_inserter(signatures[i]));
  }
  return signatures;
}

std::optional<std::string> Comparer::CompareMoves(PositionView position,
                                                  PositionView representative) {
  const std::vector<Position> own = MoveSignatures(own_.moves);
  const std::vector<Position> merged = MoveSignatures(merged_.moves);
  const bool own_has_more = own.size() >= merged.size();
  const std::optional<size_t> unpaired =
      own_has_more ? FindUnpaired(own, merged) : FindUnpaired(merged, own);
  if (!unpaired) return std::nullopt;
  return fmt::format("{} has no move to match {}'s move {}", own_has_more ? 'B' : 'A',
                     own_has_more ? 'A' : 'B',
                     own_has_more ? DescribeMove(position, own_.moves, *unpaired)
                                  : DescribeMove(representative, merged_.moves, *unpaired));
}

std::string Comparer::DescribeMove(PositionView from, const MoveList& moves, size_t index) {
  Position movers = CopyOf(from);
  size_t first = 0;  // Of the mover's moves.
  if (traits_.splits && moves.goes_again(index)) {
    movers[0] |= 1;
    while (!moves.goes_again(first)) ++first;
  }
  const std::string label = TimedReferee().LabelOf(movers, index - first);
  std::vector<std::string> targets;
  const auto add = [&](PositionView target) { targets.push_back(Describe(target)); };
  traits_.splits ? ForEachPart(moves.target(index), add) : add(moves.target(index));
  std::vector<std::string> effects;
  if (traits_.scored) effects.push_back("scores " + moves.points(index).ToString());
  if (moves.goes_again(index))
    effects.emplace_back(traits_.splits ? "is the second player's" : "keeps the turn");
  effects.push_back(targets.empty() ? "leaves nothing"
                                    : fmt::format("leads to ({})", fmt::join(targets, ") + (")));
  return fmt::format("{}, which {}", Quote(label), JoinWords(effects));
}

std::string Comparer::DescribeState(const Options& options) const {
  if (options.rules_fail) return "the rules fail";
  if (options.is_unknown) return "the outcome is UNKNOWN";
  if (!options.outcome) return "play goes on";
  if (traits_.scored) {
    return fmt::format("the game ends with {} for the player to move", options.outcome->ToString());
  }
  if (options.outcome == kDraw) return "the game is drawn";
  return options.outcome == kWin ? "the player to move has won" : "the player to move has lost";
}

std::string Comparer::Describe(PositionView position) const {
  const std::string fields = CutShort(ShowFields(fields_, rules_.Fields(position)), 500);
  return traits_.turn_matters && !traits_.splits
             ? fmt::format("{} turn={}", fields, TurnOf(position))
             : fields;
}

}  // namespace zermelo
