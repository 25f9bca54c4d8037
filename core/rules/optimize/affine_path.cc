#include "core/rules/optimize/affine_path.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "core/rules/ir/operands.h"
#include "core/rules/optimize/effects.h"

namespace zermelo::rules {
namespace {

using Change = AffinePath::Change;

constexpr size_t kMostPathSteps = 120;
constexpr int kMostPathParts = 2;  // Of one move.

class PathFinder {
 public:
  PathFinder(const Function& function, uint32_t top, uint32_t end)
      : function_(function), top_(top), end_(end), moves_from_(end - top + 1, kNoWay) {}

  std::optional<AffinePath> Find() && {
    if (HasInnerLoop()) return std::nullopt;
    CountMoves();
    if (moves_from_[0] <= 0) return std::nullopt;
    Follow();
    if (path_.steps.size() > kMostPathSteps || !FindCounters() || !FindChanges())
      return std::nullopt;
    return std::move(path_);
  }

 private:
  static constexpr int kNoWay = -1;

  static bool IsRoutine(const Instruction& in, Routine routine) {
    return in.op == Op::kRoutine && in.routine == routine;
  }

  static bool MayBeOnPath(const Instruction& in) {
    if (HasTarget(in.op)) return in.op != Op::kNext;
    return in.op == Op::kMove || in.op == Op::kPart || in.op == Op::kFailIfSame ||
           IsRoutine(in, Routine::kStore) || EffectOf(in) != Effect::kAnything;
  }

  bool HasInnerLoop() const {
    for (uint32_t at = top_; at <= end_; ++at) {
      const Instruction& in = function_.code[at];
      if (HasTarget(in.op) && in.e > top_ && in.e <= at) return true;
    }
    return false;
  }

  // The most moves in the rest of the turn, if the instruction at `from` leads to `to`.
  int MovesAfter(uint32_t from, uint32_t to) const {
    if (to == top_) return 0;
    return to > from && to <= end_ ? moves_from_[to - top_] : kNoWay;
  }

  void CountMoves() {
    for (uint32_t at = end_ + 1; at-- > top_;) {
      const Instruction& in = function_.code[at];
      if (!MayBeOnPath(in)) continue;
      const int most = std::max(FallsThrough(in.op) ? MovesAfter(at, at + 1) : kNoWay,
                                HasTarget(in.op) ? MovesAfter(at, in.e) : kNoWay);
      if (most != kNoWay) moves_from_[at - top_] = most + (in.op == Op::kMove ? 1 : 0);
    }
  }

  void Follow() {
    uint32_t at = top_;
    do {
      const Instruction& in = function_.code[at];
      if (const uint32_t after = FollowChoices(at); after != at) {
        at = after;
        continue;
      }
      const bool jumps = HasTarget(in.op) &&
                         (!FallsThrough(in.op) || MovesAfter(at, in.e) > MovesAfter(at, at + 1));
      if (FallsThrough(in.op)) path_.steps.push_back({at, jumps, Change::kNone});
      at = jumps ? in.e : at + 1;
    } while (at != top_);
  }

  // Gives where the two ways of such a test meet, or else `at`.
  uint32_t FollowChoices(uint32_t at) {
    const std::vector<Instruction>& code = function_.code;
    if (!HasTarget(code[at].op) || !FallsThrough(code[at].op) || MovesAfter(at, code[at].e) <= 0)
      return at;
    std::array<std::map<Register, Register>, 2> sources;
    const auto source_of = [&](size_t way, Register reg) {
      return sources[way].contains(reg) ? sources[way].at(reg) : reg;
    };
    std::array<uint32_t, 2> next = {code[at].e, at + 1};
    while (next[0] != next[1]) {
      const size_t way = next[0] < next[1] ? 0 : 1;
      const Instruction& in = code[next[way]];
      if (in.op == Op::kCopy && function_.kinds[in.a] == Kind::kInt) {
        sources[way][in.a] = source_of(way, in.b);
        ++next[way];
      } else if (in.op == Op::kJump && in.e > next[way] && in.e <= end_) {
        next[way] = in.e;
      } else {
        return at;
      }
    }
    std::map<Register, Register> all = sources[0];
    all.insert(sources[1].begin(), sources[1].end());
    if (all.empty()) return at;
    path_.steps.push_back({at});
    for (const auto& [reg, source] : all)
      path_.steps.back().choices.push_back({reg, source_of(0, reg), source_of(1, reg)});
    return next[0];
  }

  // A register that the path reads before it sets it must be a counter.
  bool FindCounters() {
    std::set<Register> written;
    std::set<Register> read_first;
    // Of the registers that hold another's value from the start of the turn, stepped at most once.
    std::map<Register, AffinePath::Counter> origins;
    const auto origin_of = [&](Register reg) -> std::optional<AffinePath::Counter> {
      if (!written.contains(reg)) return AffinePath::Counter{reg, reg, Op::kCopy};
      return origins.contains(reg) ? std::optional(origins.at(reg)) : std::nullopt;
    };
    for (const AffinePath::Step& step : path_.steps) {
      const Instruction& in = function_.code[step.at];
      std::vector<Register> inputs = InputsOf(function_, in);
      for (const AffinePath::Choice& choice : step.choices)
        inputs.insert(inputs.end(), {choice.if_jumps, choice.if_not});
      std::ranges::copy_if(inputs, std::inserter(read_first, read_first.end()),
                           [&](Register input) { return !written.contains(input); });
      for (const AffinePath::Choice& choice : step.choices) {
        written.insert(choice.reg);
        origins.erase(choice.reg);
      }
      if (!HasResult(in.op)) continue;
      const bool is_step = in.op == Op::kAdd || in.op == Op::kSubtract;
      auto origin = is_step || in.op == Op::kCopy ? origin_of(in.b) : std::nullopt;
      if (origin && is_step) {
        origin = origin->op == Op::kCopy
                     ? std::optional(AffinePath::Counter{origin->reg, in.c, in.op})
                     : std::nullopt;
      }
      written.insert(in.a);
      origins.erase(in.a);
      if (origin) origins.emplace(in.a, *origin);
    }
    return std::ranges::all_of(read_first, [&](Register reg) {
      if (!written.contains(reg)) return true;
      const auto origin = origin_of(reg);
      if (!origin || origin->reg != reg || origin->op == Op::kCopy ||
          written.contains(origin->amount) || function_.kinds[reg] != Kind::kInt) {
        return false;
      }
      path_.counters.push_back(*origin);
      changes_[reg] = Change::kInt;
      return true;
    });
  }

  bool FindChanges() {
    bool moves_vary = false;
    int parts = 0;
    for (AffinePath::Step& step : path_.steps) {
      const Instruction& in = function_.code[step.at];
      const std::optional<Change> change = ChangeOf(in);
      if (!change) return false;
      step.change = *change;
      if (HasResult(in.op)) changes_[in.a] = *change;
      const bool varies = *change != Change::kNone;
      for (const AffinePath::Choice& choice : step.choices) changes_[choice.reg] = Change::kInt;
      if (HasTarget(in.op) && varies) {
        const auto [fewer, more] =
            std::minmax({MovesAfter(step.at, in.e), MovesAfter(step.at, step.at + 1)});
        if (fewer == more && step.choices.empty()) return false;
        path_.has_inner_tests |= fewer != kNoWay;
      }
      if (in.op == Op::kPart && ++parts > kMostPathParts) return false;
      if (in.op == Op::kMove && std::exchange(parts, 0) == 0 && in.d == 0) return false;
      moves_vary = moves_vary || (varies && (in.op == Op::kMove || in.op == Op::kPart));
    }
    return moves_vary && parts == 0;
  }

  // None if it is not affine.
  std::optional<Change> ChangeOf(const Instruction& in) {
    const std::vector<Register> inputs = InputsOf(function_, in);
    const auto count = [&](Change change) {
      return std::ranges::count(inputs, change, [&](Register reg) { return changes_[reg]; });
    };
    const auto is_int = [&](Register reg) { return function_.kinds[reg] == Kind::kInt; };
    const auto only_if = [](bool holds, Change change) {
      return holds ? std::optional(change) : std::nullopt;
    };
    if (count(Change::kNone) == std::ssize(inputs)) return Change::kNone;
    if (HasTarget(in.op)) {
      return only_if(std::ranges::all_of(inputs, is_int), Change::kInt);
    }
    switch (in.op) {
      case Op::kCopy:
        return changes_[in.b];
      case Op::kAdd:
      case Op::kSubtract:
        return Change::kInt;
      case Op::kMultiply:
        return only_if(count(Change::kInt) == 1, Change::kInt);
      case Op::kNewObject:
        return only_if(count(Change::kList) == 0, Change::kList);
      case Op::kFailIfSame:
        return only_if(changes_[in.c] == Change::kNone && function_.frame[in.c] == kUnset &&
                           !WrittenRegisters(function_)[in.c],
                       Change::kNone);
      case Op::kPart:
        return Change::kInt;
      case Op::kMove:
        return only_if(changes_[inputs[1]] == Change::kNone, Change::kInt);  // `again`
      default:
        break;
    }
    if (IsRoutine(in, Routine::kPut)) {
      return only_if(changes_[in.c] == Change::kNone && changes_[in.d] != Change::kList,
                     Change::kList);
    }
    // A field's bounds are ranges. One of another kind would convert the value.
    return only_if(IsRoutine(in, Routine::kStore) && function_.kinds[in.a] == function_.kinds[in.b],
                   IsRoutine(in, Routine::kStore) ? changes_[in.b] : Change::kNone);
  }

  const Function& function_;
  const uint32_t top_;
  const uint32_t end_;
  std::vector<int> moves_from_;  // Each instruction, to the end of the turn.
  std::map<Register, Change> changes_;
  AffinePath path_;
};

}  // namespace

std::optional<AffinePath> FindAffinePath(const Function& function, uint32_t top, uint32_t end) {
  return PathFinder(function, top, end).Find();
}

}  // namespace zermelo::rules
