#pragma once

#include "core/base/work_file.h"
#include "core/tables/files/description.h"
#include "core/tables/positions/position_set.h"

namespace zermelo {

// Writes a table into an empty file, and completes its `description`. The bytes depend on neither
// the threads, the memory nor the kind of set.
void WriteTable(PositionSet& positions, const GameDigest& digest, TableDescription& description,
                WorkFile& file, Budget& budget);

}  // namespace zermelo
