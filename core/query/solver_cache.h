#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "core/base/budget.h"
#include "core/query/game_instance.h"
#include "core/query/setup.h"

namespace zermelo {

// Keeps the instances used most recently, so that the next question about a game need not solve
// it again. They give way whenever running work needs their memory, and all but the latest keep to
// half of it. Thread-safe.
class SolverCache {
 public:
  struct Key {
    std::shared_ptr<const Definition> definition;
    NamedData parameters;
    // Kept apart so that giving up on a distance does not lose what is known of who wins.
    Goal goal = Goal::kValue;
    // An instance that has relied on a probable prime serves only the settings that led it to one.
    std::vector<Setting> settings;
    bool was_sent = false;  // The definition is of a caller's rules, and not the catalogue's.
  };

  class Handle;

  // Everything kept or in use is charged to `memory`, which must outlive the cache, as the cache
  // must its handles.
  explicit SolverCache(MemoryPool& memory, size_t most_kept = 256);
  ~SolverCache();

  void Clear();

  // As LoadDefinition, but rules that a kept instance has are not read again.
  std::shared_ptr<const Definition> Load(const GameSource& source, Budget& budget);

 private:
  struct Item;

  std::unique_ptr<Item> Take(const Key& key);
  void Keep(std::unique_ptr<Item> item);
  bool DropOldest();
  bool IsOverLimit();

  MemoryPool& memory_;
  size_t most_kept_;
  std::mutex mutex_;
  std::list<std::unique_ptr<Item>> items_;  // The latest first.
  size_t kept_bytes_ = 0;
};

// The sole use of an instance, under the budget of one question.
class SolverCache::Handle {
 public:
  // Makes a new instance if `cache` has none to suit, or is null. Throws as Definition::Bind does.
  Handle(SolverCache* cache, Key key, Budget& question);
  // Returns it to the cache, unless the question is failing: then its memory is freed.
  ~Handle();
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  GameInstance& instance() const;

  // It will not be returned.
  void Discard() { cache_ = nullptr; }

 private:
  SolverCache* cache_;
  int exceptions_;  // In flight when it was taken.
  std::unique_ptr<Item> item_;
};

}  // namespace zermelo
