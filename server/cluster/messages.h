// Between the library's pieces and the messages that carry them.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/query/piece_execution.h"
#include "proto/wire/failure.h"
#include "zermelo/cluster/v1/cluster.pb.h"

namespace zermelo::server {

namespace pb = cluster::v1;

// How the subject of every server begins.
inline constexpr std::string_view kServerSubjects = "zermelo.server.";

pb::Span ToSpan(const Piece& piece);
Piece FromSpan(const pb::Span& span);
pb::Cost ToCost(const PieceCost& cost);
PieceCost FromCost(const pb::Cost& cost);

pb::Part ToPart(const PieceResult& result);
// It stands for everything past `after`.
pb::Part FailedPart(const Mark& after, const wire::Failure& failure);
// Throws Refusal for a failed part.
PieceResult FromPart(const pb::Part& part);

pb::Slice SliceOf(std::string_view whole, size_t offset, size_t most_bytes);
// Slices must come in order, but may come again. Says whether `whole` is now complete.
bool AddSlice(const pb::Slice& slice, std::string& whole);

bool Parse(std::string_view data, google::protobuf::MessageLite& message);

uint64_t RandomId();

}  // namespace zermelo::server
