#pragma once

#include <gmpxx.h>

#include <array>
#include <vector>

#include "core/values/form_store.h"

namespace zermelo {

// How a game's stops draw together as each move is taxed more.
struct Thermograph {
  struct Point {
    mpq_class temperature;
    mpq_class value;
  };
  // Its corners, from temperature 0 up. Above the last it is upright.
  using Wall = std::vector<Point>;

  const mpq_class& mean() const { return walls[kLeft].back().value; }

  std::array<Wall, 2> walls;
  // Where the walls meet. For a number it is -1 over the denominator.
  mpq_class temperature;
};

// Finds the thermographs of canonical forms, and remembers them. Not thread-safe.
class Thermographs {
 public:
  // `store` must outlive it.
  explicit Thermographs(FormStore& store)
      : store_(store), known_(store.budget()), charge_(store.budget()) {}

  // It is valid until the next call.
  const Thermograph& Of(Form form);

 private:
  Thermograph FromOptions(Form form);

  FormStore& store_;
  FormMap<Thermograph> known_;
  MemoryCharge charge_;
};

}  // namespace zermelo
