// Neighbouring positions differ in their low bits, and the same differences come again and again,
// which zstd finds. Each column is a frame of its own, since their bytes have nothing in common.

#include "core/tables/files/block_coding.h"

#include <zstd.h>

#include <new>

#include <algorithm>
#include "core/base/bytes.h"

namespace zermelo {
namespace {

enum Column : uint8_t { kSizes, kKeys, kCodes, kDepths };

// The words of `position` less those of `before`, as one number. It is written from its highest
// word that is not 0, after the count of those below that.
void PutDifference(PositionView position, PositionView before, char*& bytes) {
  if (position.size() == 1) {
    PutNumber(position[0] - before[0], bytes);
    return;
  }
  Position difference(position.size());
  size_t top = 0;
  for (uint64_t i = 0, borrow = 0; i < position.size(); ++i) {
    difference[i] = position[i] - before[i] - borrow;
    borrow = position[i] < before[i] || (position[i] == before[i] && borrow != 0) ? 1 : 0;
    if (difference[i] != 0) top = i;
  }
  PutNumber(top, bytes);
  for (size_t i = top + 1; i-- > 0;) PutNumber(difference[i], bytes);
}

void AddDifference(ByteReader& in, Position& position) {
  const size_t top = position.size() == 1 ? 0 : in.Number();
  if (top >= position.size()) throw Damage();
  for (size_t i = top + 1; i-- > 0;) {
    bool carries = __builtin_add_overflow(position[i], in.Number(), &position[i]);
    for (size_t above = i + 1; carries && above < position.size(); ++above) {
      carries = ++position[above] == 0;
    }
  }
}

void PutCode(int64_t code, Words big_scores, char*& bytes) {
  PutNumber(ZigZag(std::min(code, kFirstBigScore)), bytes);
  if (code < kFirstBigScore) return;
  const std::string digits = ScoreOfCode(code, big_scores).ToString();
  PutNumber(digits.size(), bytes);
  bytes = std::ranges::copy(digits, bytes).out;
}

template <typename Context>
Context* OrBadAlloc(Context* context) {
  if (context == nullptr) throw std::bad_alloc();
  return context;
}

}  // namespace

BlockEncoder::BlockEncoder() : zstd_(OrBadAlloc(ZSTD_createCCtx()), ZSTD_freeCCtx) {}

std::string BlockEncoder::Encode(const PositionBatch& positions) {
  // A word of a big score has under 20 digits.
  const size_t most_bytes = 2 * kMostNumberBytes * (2 * positions.size() + positions.word_count());
  std::array<char*, 4> ends{};
  for (size_t i = 0; i < ends.size(); ++i) {
    columns_[i].resize(std::max(columns_[i].size(), most_bytes));
    ends[i] = columns_[i].data();
  }
  Position zeros;
  for (size_t first = 0, i = 0; i < positions.size(); first = i) {
    zeros.resize(positions.position(first).size());
    for (PositionView before = zeros;
         i < positions.size() && positions.position(i).size() == zeros.size(); ++i) {
      PutDifference(positions.position(i), before, ends[kKeys]);
      PutCode(positions.code(i), positions.big_scores(), ends[kCodes]);
      PutNumber(positions.depth(i), ends[kDepths]);
      before = positions.position(i);
    }
    PutNumber(zeros.size(), ends[kSizes]);
    PutNumber(i - first, ends[kSizes]);
  }
  std::string block;
  for (size_t i = 0; i < ends.size(); ++i) {
    const std::string_view column(columns_[i].data(), ends[i]);
    frame_.resize(ZSTD_compressBound(column.size()));
    const size_t size = ZSTD_compressCCtx(zstd_.get(), frame_.data(), frame_.size(), column.data(),
                                          column.size(), ZSTD_CLEVEL_DEFAULT);
    if (ZSTD_isError(size) != 0) throw std::bad_alloc();  // Nothing else can go wrong.
    PutText({frame_.data(), size}, block);
  }
  return block;
}

BlockDecoder::BlockDecoder() : zstd_(OrBadAlloc(ZSTD_createDCtx()), ZSTD_freeDCtx) {}

void BlockDecoder::Decode(std::string_view block, PositionBatch& positions) {
  constexpr uint64_t kMostBytes = uint64_t{1} << 28;
  ByteReader frames(block);
  for (std::string& column : columns_) {
    const std::string_view frame = frames.Text();
    const uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size > kMostBytes) throw Damage();
    column.resize(size);
    if (ZSTD_decompressDCtx(zstd_.get(), column.data(), size, frame.data(), frame.size()) != size) {
      throw Damage();
    }
  }
  positions.Clear();
  ByteReader keys(columns_[kKeys]);
  ByteReader codes(columns_[kCodes]);
  ByteReader depths(columns_[kDepths]);
  for (ByteReader sizes(columns_[kSizes]); !sizes.rest().empty();) {
    const uint64_t size = sizes.Number();
    if (size == 0 || size > kMostBytes / 8) throw Damage();
    Position position(size);
    for (uint64_t count = sizes.Number(); count > 0; --count) {
      AddDifference(keys, position);
      const int64_t code = UnZigZag(codes.Number());
      const auto depth = static_cast<uint32_t>(depths.Number());
      if (code < kFirstBigScore) {
        positions.Add(position, code, depth);
      } else if (const std::optional<Integer> score = Integer::Parse(codes.Text())) {
        positions.AddScored(position, *score, depth);
      } else {
        throw Damage();
      }
    }
  }
  if (positions.size() == 0) throw Damage();
}

}  // namespace zermelo
