#include "core/engines/fill/filled_values.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/base/error.h"
#include "core/engines/arrays/survey.h"
#include "core/game/choice.h"
#include "core/game/move_list.h"
#include "core/game/sum.h"
#include "core/kernels/fill_winners.h"

namespace zermelo {
namespace {

// In the order of Measure.
constexpr std::array kFillKernels = {ArrayKernel::kFillWinners, ArrayKernel::kFillDistances,
                                     ArrayKernel::kFillScores, ArrayKernel::kFillGrundy};

constexpr uint64_t kMostGrundyValues = uint64_t{1} << 22;

// The part of a row that is in the box, and within its limits.
struct RowSpan {
  size_t skipped = 0;
  size_t count = 0;
  uint64_t index = 0;  // Of its first point.
  uint64_t step = 0;   // It may wrap round, to go down.
};

RowSpan SpanOf(const ArrayForm& form, Point first, size_t along, size_t count) {
  const Box& box = form.box;
  const Axis& axis = box.axes[along];
  ArrayForm::Span span = {axis.low, axis.high()};
  if (along == form.inner) span = form.InnerSpan(form, first.data());
  if (along == form.least) span.high = std::min(span.high, first[form.inner]);
  if (along == form.most) span.low = std::max(span.low, first[form.inner]);
  const __int128_t low = std::max(first[along], span.low);
  const __int128_t end = std::min(__int128_t{first[along]} + count, __int128_t{span.high} + 1);
  if (low >= end) return {};
  const auto skipped = static_cast<size_t>(low - first[along]);
  first[along] = static_cast<int64_t>(low);
  const uint64_t index = box.IndexOf(first);
  if (index == Box::kOutside || !form.IsWithinLimits(first.data())) return {};
  return {skipped, static_cast<size_t>(end - low), index,
          axis.is_reversed != 0 ? -axis.stride : axis.stride};
}

// `decode` is given the codes that are values.
template <typename Code, typename Decode>
void ReadCodes(const void* data, const Slots& slots, const RowSpan& row, bool is_inner,
               int64_t* values, Decode decode) {
  const Code* codes = static_cast<const Code*>(data);
  const auto read = [&, count = row.count](auto slot_of) {
    for (size_t i = 0; i < count; ++i) {
      const uint64_t code = codes[slot_of(i)];
      values[i] = code <= kNeverKnown ? RowReader::kUnknown : decode(code);
    }
  };
  if (row.count == 0) return;
  if (is_inner) {
    read([first = slots.Of(row.index), step = row.step](size_t i) { return first + i * step; });
  } else {
    read([&](size_t i) { return slots.Of(row.index + i * row.step); });
  }
}

uint64_t CodeOfZero(Measure measure, const CodeArray& codes) {
  return measure == Measure::kWinner ? FillWinnersJob::kDrawCode : codes.bias();
}

}  // namespace

FilledValues::FilledValues(const Game& rules, Measure measure, const ArrayForm& form,
                           Budget& budget)
    : rules_(rules), measure_(measure), form_(form), budget_(budget), bytes_(budget) {}

std::unique_ptr<FilledValues> FilledValues::Compile(const Game& rules, Measure measure,
                                                    std::unique_ptr<Coordinates> coordinates,
                                                    const ArrayForm& form,
                                                    const CodeOptions& options, Budget& budget) {
  std::unique_ptr<FilledValues> values(new FilledValues(rules, measure, form, budget));
  values->coordinates_ = std::move(coordinates);
  values->code_ =
      values->coordinates_->Compile(kFillKernels.at(static_cast<size_t>(measure)), form, options);
  return values->code_ != nullptr ? std::move(values) : nullptr;
}

bool FilledValues::Start(PositionView root, bool fills_ahead) {
  fills_ahead_ = fills_ahead;
  start_ = CopyOf(root);
  try {
    bytes_.Resize(slots_.emplace(form_, budget_).count() * form_.value_bytes);
  } catch (const Error&) {
    budget_.Poll();
    return false;  // A search may need less.
  }
  pages_ = PageToucher(bytes_, /*read_in_order=*/form_.is_compact != 0);
  while (code_->is_compiling() && !pages_.is_done()) pages_.TouchNext(budget_);
  if (!code_->Await(budget_)) return false;
  codes_ = {bytes_.begin(), form_.value_bytes};
  const uint64_t most_grundy =
      std::min({codes_.bias(), std::bit_ceil(2 * form_.box.size), kMostGrundyValues});
  filler_.emplace(*code_, form_, *coordinates_, *slots_, codes_.data,
                  measure_ == Measure::kGrundy ? most_grundy : 0, budget_);
  const Axis& heap = form_.box.axes[form_.inner];
  if (measure_ == Measure::kWinner && heap.size == form_.box.size && heap.is_reversed == 0 &&
      form_.groups_moves == 0 && !rules_.traits().has_symmetry) {
    sieve_.emplace(*coordinates_, heap, bytes_.begin(), budget_);
  }
  return true;
}

std::optional<Value> FilledValues::Find(PositionView position) {
  uint64_t index = IndexOf(position);
  if (index == Box::kOutside) index = RankOf(position);
  if (index == Box::kOutside) return std::nullopt;
  FillThrough(index);
  return ValueAt(index);
}

// A value rests on those of lower rank, so a winner who keeps going down reaches the end.
std::optional<size_t> FilledValues::BestMove(PositionView position) {
  const Value value = Find(position).value_or(Value());
  if (value.score == kLoss) return 0;
  if (value.score == kWin) {
    if (const auto win = FindImmediateWin(referee(), position, budget_)) return win;
  }
  const uint64_t rank = RankOf(position);
  return FindMove(
      referee(), position, budget_, [&](PositionView target, const Integer& points, bool again) {
        const uint64_t index = RankOf(target);
        const std::optional<Value> found = index < rank ? ValueAt(index) : EndingOutside(target);
        return found && ValueOfMove(*found, points, again) == value;
      });
}

// It goes down through the first move that has no value, as that is where the kernel stopped or
// what it was left wanting.
FilledValues::Cause FilledValues::FindCause(PositionView position) {
  Position at = CopyOf(position);
  MoveList moves(budget_);
  MoveList path(budget_);
  const bool splits = rules_.traits().splits;
  try {
    while (true) {
      path.Add(at, 0, false);
      const uint64_t rank = RankOf(at);
      if (rank > IndexOf(at) || rank == Box::kOutside) return {at};
      if (form_.uses_canonical != 0) referee().Canonicalize(at);
      moves.Truncate(0);
      if (!referee().Result(at)) referee().ListMoves(at, 0, /*keeps_turn=*/true, moves);
      bool fits = true;
      std::optional<Position> unknown;
      const auto check = [&](PositionView target) {
        const uint64_t index = IndexOf(target);
        path.Add(target, 0, false);
        const bool ends = EndingOutside(target).has_value();
        path.Truncate(path.size() - 1);
        if (ends) return;
        fits = fits && MayLead(form_, rank, index);
        if (fits && !unknown && !ValueAt(index)) unknown = CopyOf(target);
      };
      for (size_t i = 0; i < moves.size(); ++i) {
        splits ? ForEachPart(moves.target(i), check) : check(moves.target(i));
      }
      if (!fits) return {at};
      if (!unknown) return {};
      at = *std::move(unknown);
    }
  } catch (const Error& error) {
    if (error.ran_out()) throw;
    std::vector<Position> way;
    way.reserve(path.size());
    for (size_t i = 0; i < path.size(); ++i) way.push_back(CopyOf(path.target(i)));
    return {.fault = Fault(error, std::move(way))};
  }
}

void FilledValues::PrepareRow(Point first, size_t axis, size_t count) {
  const RowSpan row = SpanOf(form_, first, axis, count);
  if (row.count > 0) FillThrough(std::max(row.index, row.index + (row.count - 1) * row.step));
}

void FilledValues::ReadRow(Point first, size_t axis, std::span<int64_t> values) const {
  const RowSpan row = SpanOf(form_, first, axis, values.size());
  std::ranges::fill(values.first(row.skipped), RowReader::kUnknown);
  std::ranges::fill(values.subspan(row.skipped + row.count), RowReader::kUnknown);
  const auto read = [&](auto decode) {
    int64_t* out = values.data() + row.skipped;
    const bool is_inner = axis == form_.inner;
    if (codes_.bytes == 1) ReadCodes<uint8_t>(codes_.data, *slots_, row, is_inner, out, decode);
    if (codes_.bytes == 2) ReadCodes<uint16_t>(codes_.data, *slots_, row, is_inner, out, decode);
    if (codes_.bytes == 4) ReadCodes<uint32_t>(codes_.data, *slots_, row, is_inner, out, decode);
    if (codes_.bytes == 8) ReadCodes<uint64_t>(codes_.data, *slots_, row, is_inner, out, decode);
  };
  const uint64_t zero = CodeOfZero(measure_, codes_);
  if (measure_ != Measure::kDistance) {
    read([zero](uint64_t code) { return static_cast<int64_t>(code - zero); });
    return;
  }
  read([zero, most = codes_.most()](uint64_t code) {
    return code == zero ? -1 : most - std::abs(static_cast<int64_t>(code - zero));
  });
}

// See ArrayForm::ends_outside.
std::optional<Value> FilledValues::EndingOutside(PositionView position) {
  Point point{};
  if (form_.ends_outside == 0 || !coordinates_->Read(position, point)) return std::nullopt;
  bool is_outside = false;
  for (size_t i = kTurnAxis + 1; i < form_.box.count; ++i) {
    if (form_.box.axes[i].Contains(point[i])) continue;
    if (!coordinates_->ranges()[i].is_free()) return std::nullopt;
    is_outside = true;
  }
  if (!is_outside) return std::nullopt;
  const std::optional<Integer> outcome = referee().Result(position);
  return outcome ? std::optional(Value{*outcome}) : std::nullopt;
}

Referee& FilledValues::referee() {
  if (referee_ == nullptr) referee_ = rules_.NewReferee(budget_);
  return *referee_;
}

uint64_t FilledValues::IndexOf(PositionView position) {
  Point point;  // NOLINT(*-member-init): Read sets all that is used.
  if (!coordinates_->Read(position, point)) return Box::kOutside;
  const uint64_t index = form_.box.IndexOf(point);
  return index != Box::kOutside && form_.IsWithinLimits(point.data()) ? index : Box::kOutside;
}

// The index at which the position's value is worked out.
uint64_t FilledValues::RankOf(PositionView position) {
  if (form_.uses_canonical == 0) return IndexOf(position);
  Position canonical = CopyOf(position);
  referee().Canonicalize(canonical);
  return IndexOf(canonical);
}

void FilledValues::FillThrough(uint64_t index) {
  constexpr uint64_t kMergesPerReport = uint64_t{1} << 24;
  const absl::Cleanup note = [&] {
    budget_.progress().NoteEngine(has_sieved_ ? "array filled by a sieve"
                                              : "array filled in order");
  };
  budget_.progress().NoteNative();
  if (index < filler_->done()) return;
  const uint64_t ahead = fills_ahead_ ? filler_->done() / 4 * 5 + 1024 : 0;
  const uint64_t end = std::min(form_.box.size, std::max(index + 1, ahead));
  pages_.TouchBefore(slots_->CountBefore(end) * codes_.bytes, budget_.threads(), budget_);
  for (uint64_t done = filler_->done(); done < end; done = filler_->done()) {
    uint64_t stop = form_.uses_canonical != 0 ? std::min(end, done + kMergesPerReport) : end;
    if (sieve_) {
      filler_->SkipTo(sieve_->Fill(done, end));
      has_sieved_ = has_sieved_ || filler_->done() > done;
      stop = std::min(end, sieve_->next_try());
    }
    filler_->FillTo(stop);
    if (filler_->done() == done) return;
    if (form_.uses_canonical != 0) rules_.OnMerged(filler_->done() - done, start_);
  }
}

std::optional<Value> FilledValues::ValueAt(uint64_t index) const {
  const uint64_t code = codes_[slots_->Of(index)];
  if (code <= kNeverKnown) return std::nullopt;
  const auto value = static_cast<int64_t>(code - CodeOfZero(measure_, codes_));
  if (measure_ != Measure::kDistance || value == 0) return Value{value};
  return Value{value > 0 ? kWin : kLoss, codes_.most() - std::abs(value)};
}

}  // namespace zermelo
