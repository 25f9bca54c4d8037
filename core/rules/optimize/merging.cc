// Merges the paths that meet at an instruction.

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "core/rules/optimize/evaluator.h"

namespace zermelo::rules::optimize {

Path Evaluator::MergeAt(Frame& frame, uint32_t at) {
  std::vector<Path> paths = std::exchange(frame.waiting[at], {});
  for (Path& path : paths) ForgetDeadLists(frame, at, path);
  if (paths.size() == 1) return std::move(paths[0]);
  steps_ += paths.size() * paths[0].values.size() / 32;
  std::vector<Copies> copies(paths.size());
  Path merged = {.values = paths[0].values, .computed = paths[0].computed};
  Registers values(paths.size());
  for (Register reg = 0; reg < merged.values.size(); ++reg) {
    if (!frame.source.liveness.IsLiveBefore(at, reg)) continue;
    std::ranges::transform(paths, values.begin(), [&](const Path& one) { return one.values[reg]; });
    merged.values[reg] = Join(paths, values, frame.source.kinds[reg], copies);
  }
  JoinLists(paths, copies);
  merged.lists = std::move(paths[0].lists);
  merged.block = out_.NewBlock();
  std::map<Copies, BlockId> tails;  // Paths with the same copies share them.
  for (size_t i = 0; i < paths.size(); ++i) {
    const auto [tail, is_new] = tails.try_emplace(copies[i]);
    if (is_new) {
      EmitCopies(tail->second = out_.NewBlock(), copies[i]);
      out_.Jump(tail->second, merged.block);
    }
    out_.Jump(paths[i].block, tail->second);
    for (uint32_t other = paths[i].computed; other != merged.computed;) {
      uint32_t& later = other > merged.computed ? other : merged.computed;
      later = computed_[later].previous;
    }
  }
  return merged;
}

void Evaluator::ForgetDeadLists(const Frame& frame, uint32_t at, Path& path) {
  std::erase_if(path.lists, [&](const auto& list) {
    for (Register reg = 0; reg < path.values.size(); ++reg) {
      if (path.values[reg] == list.first && frame.source.liveness.IsLiveBefore(at, reg))
        return false;
    }
    return list.first >= frame.first_own;
  });
}

// The register that has values[i] at the end of paths[i], once copies[i] are made.
Register Evaluator::Join(std::span<Path> paths, const Registers& values, Kind kind,
                         std::span<Copies> copies) {
  std::set<Register> distinct;
  for (const Register value : values) {
    if (!IsUndefined(value, kind)) distinct.insert(value);
  }
  if (distinct.size() <= 1) return distinct.empty() ? values[0] : *distinct.begin();
  const Kind first = out_.KindOf(values[0]);
  const bool agree =
      std::ranges::all_of(values, [&](Register value) { return out_.KindOf(value) == first; });
  const Register joined = out_.NewRegister(agree ? first : kind);
  for (size_t i = 0; i < paths.size(); ++i) {
    Escape(paths[i], values[i], /*may_grow=*/true);
    if (!IsUndefined(values[i], kind)) copies[i].emplace_back(joined, values[i]);
  }
  const auto is_like_first = [&](Register value) {
    const auto record = records_.find(value);
    return record != records_.end() && record->second.form == records_.at(values[0]).form &&
           record->second.members.size() == records_.at(values[0]).members.size();
  };
  if (std::ranges::all_of(values, is_like_first)) {
    Record record = records_.at(values[0]);
    for (size_t i = 0; i < record.members.size(); ++i) {
      if (++steps_ > kMostSteps) throw TooLarge();
      Registers members = values;
      for (Register& member : members) member = records_.at(member).members[i];
      record.members[i] = Join(paths, members, Kind::kMixed, copies);
    }
    records_[joined] = std::move(record);
  }
  return joined;
}

// If all the paths know this list, none has made it, and some have only added to it, makes it the
// same in each. Its guards are set only once the paths meet, so nothing may make it before that.
void Evaluator::PadLists(std::span<Path> paths, Register reg, std::span<Copies> copies) {
  std::vector<KnownList*> lists;
  for (Path& path : paths) {
    const auto list = path.lists.find(reg);
    if (list == path.lists.end() || list->second.is_made) return;
    lists.push_back(&list->second);
  }
  const Registers longest =
      std::ranges::max(lists, {}, [](const KnownList* list) { return list->items.size(); })->items;
  const auto starts_longest = [&](const KnownList* list) {
    return std::equal(list->items.begin(), list->items.end(), longest.begin());
  };
  if (!std::ranges::all_of(lists, starts_longest)) return;
  const Register yes = out_.Constant(kTrue, Kind::kBool);
  std::map<size_t, Register> guards;
  for (size_t i = 0; i < longest.size(); ++i) {
    Registers has;
    for (const KnownList* list : lists) {
      const Register guard = list->guards.contains(i) ? list->guards.at(i) : yes;
      has.push_back(i < list->items.size() ? guard : out_.Constant(kFalse, Kind::kBool));
    }
    if (const Register guard = Join(paths, has, Kind::kBool, copies); guard != yes)
      guards[i] = guard;
  }
  for (KnownList* list : lists) {
    list->items.insert(list->items.end(), longest.begin() + Signed(list->items.size()),
                       longest.end());
    list->guards = guards;
  }
}

// Leaves the first path with the lists that all know.
void Evaluator::JoinLists(std::span<Path> paths, std::span<Copies> copies) {
  std::map<Register, KnownList> lists;
  for (const Path& path : paths) lists.insert(path.lists.begin(), path.lists.end());
  steps_ += lists.size() * paths.size() / 4;
  for (const Register reg : std::views::keys(lists)) {
    PadLists(paths, reg, copies);
    const KnownList first = paths[0].lists.contains(reg) ? paths[0].lists.at(reg) : KnownList();
    const size_t size = first.items.size();
    bool is_kept = true;
    bool is_made = false;
    for (const Path& path : paths) {
      const auto list = path.lists.find(reg);
      is_kept = is_kept && list != path.lists.end() && list->second.items.size() == size &&
                list->second.guards == first.guards &&
                (first.guards.empty() ||
                 list->second.items == first.items);  // An absent item cannot be copied.
      is_made = is_made || (is_kept && list->second.is_made);
    }
    for (Path& path : paths) {
      if (!is_kept) Escape(path, reg, /*may_grow=*/true);
      if (is_made) Make(path, reg);
    }
    for (size_t i = 0; is_kept && i < size; ++i) {
      Registers items;
      for (const Path& path : paths) items.push_back(path.lists.at(reg).items[i]);
      const Register item = Join(paths, items, Kind::kMixed, copies);
      paths[0].lists.at(reg).items[i] = item;
    }
  }
}

// As if all were made at once.
void Evaluator::EmitCopies(BlockId block, Copies copies) {
  std::erase_if(copies, [](const auto& copy) { return copy.first == copy.second; });
  for (auto& [to, from] : copies) {
    if (std::ranges::count(copies, from, &Copies::value_type::first) == 0) continue;
    const Register held = out_.NewRegister(out_.KindOf(from));
    out_.Emit(block, {.op = Op::kCopy, .a = held, .b = std::exchange(from, held)});
  }
  for (const auto& [to, from] : copies) out_.Emit(block, {.op = Op::kCopy, .a = to, .b = from});
}

// A typed register that has no value yet is not read until it has one.
bool Evaluator::IsUndefined(Register value, Kind kind) const {
  return !IsUntyped(kind) && out_.ConstantIn(value) == kUnset;
}

}  // namespace zermelo::rules::optimize
