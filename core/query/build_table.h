#pragma once

#include "core/query/query_context.h"
#include "core/tables/files/table_store.h"

namespace zermelo {

struct BuiltTable {
  TableInfo table;
  bool was_there = false;    // So nothing was done.
  bool was_resumed = false;  // It went on from the layers of a build that was stopped.
};

// The budget's store. Throws Error if it has none.
TableStore& RequireTableStore(const Budget& budget);

// Solves every position that the setup's leads to, and keeps them in that store. A build that is
// cancelled or out of time leaves its layers for the next. One that fails otherwise removes its
// own.
BuiltTable BuildTable(const Setup& setup, QueryContext& context);

}  // namespace zermelo
