#include "core/query/solver_cache.h"

#include <algorithm>
#include <exception>
#include <optional>
#include <utility>

#include "core/query/settings.h"

namespace zermelo {

struct SolverCache::Item {
  Item(Key wanted, MemoryPool& memory, Budget& question)
      : key(std::move(wanted)), budget({.shared_memory = &memory}) {
    budget.AttachTo(&question);
    // The checked rules live as long as this does, and are some dozens of times their source.
    rules.Add(64 * key.definition->outline().source.size());
    for (const auto& [name, value] : key.parameters) rules.Add(sizeof(Datum) * CountItems(value));
    instance.emplace(key.definition, key.parameters, budget);
  }

  // Rules are read anew while all their instances are in use.
  bool HasRules(const Outline& sent) const {
    const Outline& own = key.definition->outline();
    return key.was_sent && own.is_misere == sent.is_misere && own.name == sent.name &&
           own.source == sent.source;
  }

  bool Suits(const Key& wanted) const {
    return (key.definition == wanted.definition ||
            (wanted.was_sent && HasRules(wanted.definition->outline()))) &&
           key.parameters == wanted.parameters &&
           (key.goal == wanted.goal || instance->traits().scored) &&
           (!budget.probable_primes() || key.settings == wanted.settings);
  }

  Key key;
  Budget budget;
  MemoryCharge rules{budget};
  std::optional<GameInstance> instance;
};

SolverCache::SolverCache(MemoryPool& memory, size_t most_kept)
    : memory_(memory), most_kept_(most_kept) {
  memory_.SetReclaimer([this] { return DropOldest(); });
}

SolverCache::~SolverCache() { memory_.SetReclaimer(nullptr); }

void SolverCache::Clear() {
  while (DropOldest()) {
  }
}

std::shared_ptr<const Definition> SolverCache::Load(const GameSource& source, Budget& budget) {
  if (source.rules) {
    const Outline sent = {
        .name = source.name, .source = *source.rules, .is_misere = source.is_misere};
    const std::scoped_lock lock(mutex_);
    for (const std::unique_ptr<Item>& item : items_) {
      if (item->HasRules(sent)) return item->key.definition;
    }
  }
  return LoadDefinition(source, budget);
}

std::unique_ptr<SolverCache::Item> SolverCache::Take(const Key& key) {
  const std::scoped_lock lock(mutex_);
  // Questions that overlap leave several, of which the largest has learnt the most.
  const auto found = std::ranges::max_element(items_, {}, [&](const auto& item) {
    return item->Suits(key) ? 1 + item->budget.memory_used() : 0;
  });
  if (found == items_.end() || !(*found)->Suits(key)) return nullptr;
  std::unique_ptr<Item> item = std::move(*found);
  items_.erase(found);
  kept_bytes_ -= item->budget.memory_used();
  return item;
}

void SolverCache::Keep(std::unique_ptr<Item> item) {
  item->budget.AttachTo(nullptr);
  {
    const std::scoped_lock lock(mutex_);
    kept_bytes_ += item->budget.memory_used();
    items_.push_front(std::move(item));
  }
  while (IsOverLimit()) DropOldest();
}

bool SolverCache::IsOverLimit() {
  const std::scoped_lock lock(mutex_);
  return items_.size() > most_kept_ || (items_.size() > 1 && kept_bytes_ > memory_.limit() / 2);
}

bool SolverCache::DropOldest() {
  std::unique_ptr<Item> oldest;  // Freed after the lock is.
  const std::scoped_lock lock(mutex_);
  if (items_.empty()) return false;
  oldest = std::move(items_.back());
  items_.pop_back();
  kept_bytes_ -= oldest->budget.memory_used();
  return true;
}

SolverCache::Handle::Handle(SolverCache* cache, Key key, Budget& question)
    : cache_(cache), exceptions_(std::uncaught_exceptions()) {
  if (cache_ != nullptr) item_ = cache_->Take(key);
  // What earlier questions left must not crowd out this one.
  if (item_ != nullptr && item_->budget.memory_used() > question.memory().limit() / 4 * 3) {
    item_.reset();
  }
  if (item_ != nullptr) {
    item_->key = std::move(key);
    item_->budget.AttachTo(&question);
    item_->instance->RefreshTables();
  } else {
    MemoryPool& memory = cache_ != nullptr ? cache_->memory_ : question.memory();
    item_ = std::make_unique<Item>(std::move(key), memory, question);
  }
}

SolverCache::Handle::~Handle() {
  if (cache_ != nullptr && std::uncaught_exceptions() == exceptions_)
    cache_->Keep(std::move(item_));
}

GameInstance& SolverCache::Handle::instance() const { return *item_->instance; }

}  // namespace zermelo
