#pragma once

#include "core/base/budget.h"
#include "core/query/sweep.h"
#include "server/answers/execute.h"

namespace zermelo::server {

// Its checkpoints say nothing of cost.
using CheckpointSink = absl::FunctionRef<void(v1::SweepCheckpoint)>;

// The answer and the subject of a query whose verb is `sweep`, going on from where `checkpointing`
// says. Throws Error.
v1::Result AnswerSweep(const v1::Query& query, Budget& budget, RowSink emit,
                       const SweepCheckpointing& checkpointing, CheckpointSink on_checkpoint,
                       PieceExecutor* executor);

SweepOptions OptionsOf(const v1::SweepQuery& query);

// Throws Error if the ranges or the expressions are bad.
void CheckSweep(const v1::Query& query, Budget& budget);

}  // namespace zermelo::server
