#pragma once

#include <memory>

#include "core/engines/fill/row_reader.h"
#include "core/engines/heaps/heap_values.h"
#include "core/game/game.h"

namespace zermelo {

// Finds who wins a sum of heaps, and a best move, in a time that is bounded once the period is
// proved. All must outlive it.
std::unique_ptr<Solver> NewHeapSolver(const Game& game, HeapValues& values, Budget& budget);

// Reads the Grundy values of rows of heaps. `values` must outlive it.
std::unique_ptr<RowReader> NewHeapRows(HeapValues& values);

}  // namespace zermelo
