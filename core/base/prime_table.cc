#include "core/base/prime_table.h"

#include <gmp.h>

#include <iterator>

#include "core/base/baillie_psw.h"

namespace zermelo {

std::shared_ptr<PrimeTable> PrimeTable::For(Budget& budget) {
  static std::mutex mutex;  // For the prime_table_ of every budget.
  std::unique_lock lock(mutex);
  for (const Budget* owner = &budget; owner != nullptr; owner = owner->parent_) {
    if (std::shared_ptr<PrimeTable> table = owner->prime_table_.lock()) return table;
  }
  lock.unlock();  // A charge may have to wait for a cache to give way.
  auto table = std::make_shared<PrimeTable>(budget);
  lock.lock();
  budget.prime_table_ = table;
  return table;
}

PrimeTable::PrimeTable(Budget& budget) : numbers_(0, budget), states_(budget) {}

PrimeTable::Entry PrimeTable::Test(Words limbs) {
  std::unique_lock lock(mutex_);
  states_.MakeRoom(1);
  const auto [id, is_new] = numbers_.Add(limbs);
  if (!is_new) return {id, states_[id]};
  states_.push_back(State::kBeingTested);

  lock.unlock();
  mpz_t view;
  const bool passed = PassesBailliePsw(mpz_roinit_n(view, limbs.data(), std::ssize(limbs)));
  lock.lock();
  states_[id] = passed ? State::kProbablePrime : State::kComposite;
  tested_.notify_all();
  return {id, states_[id]};
}

PrimeTable::State PrimeTable::StateOf(WordIndex::Id id) {
  const std::scoped_lock lock(mutex_);
  return states_[id];
}

PrimeTable::State PrimeTable::Await(WordIndex::Id id) {
  std::unique_lock lock(mutex_);
  tested_.wait(lock, [&] { return states_[id] != State::kBeingTested; });
  return states_[id];
}

}  // namespace zermelo
