#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "core/base/budget.h"
#include "core/query/setup.h"
#include "core/query/workbench.h"

namespace zermelo {

// Keeps the workbenches used most recently, so that the next question about a game need not solve
// it again. They give way whenever running work needs their memory, and all but the latest keep to
// half of it. Thread-safe.
class Shelf {
 public:
  struct Key {
    std::shared_ptr<const Definition> definition;
    NamedData parameters;
    // Kept apart so that giving up on a distance does not lose what is known of who wins.
    Goal goal = Goal::kValue;
    // A workbench that has relied on a probable prime serves only the settings that led it to one.
    std::vector<Setting> settings;
    bool was_sent = false;  // The definition is of a caller's rules, and not the catalogue's.
  };

  class Loan;

  // Everything kept or lent is charged to `memory`, which must outlive the shelf, as the shelf must
  // its loans.
  explicit Shelf(MemoryPool& memory, size_t most_kept = 256);
  ~Shelf();

  void Clear();

  // As LoadDefinition, but rules that a kept workbench has are not read again.
  std::shared_ptr<const Definition> Load(const GameSource& source, Budget& budget);

 private:
  struct Item;

  std::unique_ptr<Item> Take(const Key& key);
  void Keep(std::unique_ptr<Item> item);
  bool DropOldest();
  bool IsCrowded();

  MemoryPool& memory_;
  size_t most_kept_;
  std::mutex mutex_;
  std::list<std::unique_ptr<Item>> items_;  // The latest first.
  size_t kept_bytes_ = 0;
};

// The sole use of a workbench, under the budget of one question.
class Shelf::Loan {
 public:
  // Makes a new workbench if `shelf` has none to suit, or is null. Throws as Definition::Bind does.
  Loan(Shelf* shelf, Key key, Budget& question);
  // Returns it to the shelf, unless the question is failing: then its memory is freed.
  ~Loan();
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

  Workbench& bench() const;

  // It will not be returned.
  void Discard() { shelf_ = nullptr; }

 private:
  Shelf* shelf_;
  int exceptions_;  // In flight when the loan began.
  std::unique_ptr<Item> item_;
};

}  // namespace zermelo
