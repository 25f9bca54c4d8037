#include "core/engines/census/ply.h"

#include "core/base/error.h"
#include "core/game/position.h"

namespace zermelo {

void IntegerArray::Clear() {
  words_.Truncate(0);
  big_.clear();
  digits_.Clear();
}

void IntegerArray::AddBig(size_t i, const Integer& more) {
  if ((words_[i] & 1) == 0) {
    big_.emplace_back(words_[i] >> 1);
    words_[i] = (std::ssize(big_) - 1) * 2 + 1;
  }
  Integer& total = big_[words_[i] >> 1];
  digits_.Remove(total.heap_bytes());
  total += more;
  digits_.Add(total.heap_bytes());
}

Ply::Ply(bool scored, Budget& budget)
    : scored_(scored),
      budget_(budget),
      ids_(budget),
      margins_(budget),
      ways_(budget),
      is_run_(!scored),
      first_of_(budget),
      others_(0, budget),
      place_of_other_(budget) {}

void Ply::Reset(Id likely_first) {
  if (keeps_base_) {
    for (const Id id : ids_) first_of_[id] = 0;
  } else {
    first_of_.Truncate(0);
    base_ = likely_first;
  }
  ids_.Truncate(0);
  margins_.Clear();
  ways_.Clear();
  positions_ = 0;
  is_run_ = !scored_ && !keeps_base_;
  if (others_.size() > 0) others_ = WordIndex(0, budget_);
  place_of_other_.Truncate(0);
}

uint32_t Ply::Append(Id id, const Integer& margin) {
  if (size() == UINT32_MAX)
    throw Error(Reason::kLimitPassed, "a ply has too many different scores");
  ids_.push_back(id);
  ways_.PushZero();
  if (scored_) {
    margins_.PushZero();
    margins_.Add(size() - 1, margin);
  }
  return static_cast<uint32_t>(size());
}

uint32_t Ply::ArrivalIndexOf(Id id, const Integer& margin) {
  const uint32_t first = first_of_[id - base_];
  if (margins_[first - 1] == margin) return first;
  Position key = {id};
  AppendInteger(margin, key);
  const auto [other, is_new] = others_.Add(key);
  if (is_new) place_of_other_.push_back(Append(id, margin));
  return place_of_other_[other];
}

void Ply::ExpandRun() {
  for (uint32_t arrival = 0; arrival < size(); ++arrival) {
    ids_.push_back(base_ + arrival);
    first_of_.push_back(arrival + 1);
  }
  positions_ = size();
  is_run_ = false;
}

void Ply::Rebase() {
  const size_t end = base_ + first_of_.size();
  first_of_.Truncate(0);
  first_of_.Extend(end, 0);
  for (auto place = static_cast<uint32_t>(size()); place > 0; --place)
    first_of_[ids_[place - 1]] = place;
  base_ = 0;
  keeps_base_ = true;
}

}  // namespace zermelo
