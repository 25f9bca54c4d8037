// Writes the code that unpacks a position, and packs others, at the offsets of one Layout. It reads
// %position and %size. A layout with a field that it cannot handle is left to the runtime.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/rules/native/writer.h"

namespace zermelo::rules {

// What a field of the next position holds. With neither member, a field of fixed size is kept.
struct NextField {
  std::optional<Value> value;
  std::string bits;  // From Packer::Put.
};

class Packer {
 public:
  Packer(const Layout& layout, Widths widths, Writer& out);

  // Roughly how many instructions of the rules are as dear to compile as one call of Pack.
  static size_t Weight(const Layout& layout);

  // Comes before all other code from here. Gives each field that is wanted, and then the turn.
  std::vector<Value> Unpack(const std::vector<bool>& wanted);

  // Writes from the target's word `start` on, and gives where it ends. The turn is an i64.
  std::string Pack(std::span<const NextField> fields, const std::string& turn,
                   const std::string& start, bool keeps_any);

  // A list of fixed size need not be unpacked. These take an i64 index that is in range.
  bool CanPut(size_t field) const;
  bool CanRead(size_t field) const;
  std::string Length(size_t field);
  Value Item(size_t field, const std::string& index);
  std::string Put(size_t field, const std::string& index, const Value& item);

 private:
  std::string Extract(size_t offset, size_t bits, size_t width);
  std::string Insert(const std::string& into, size_t into_bits, const std::string& value,
                     size_t width, size_t offset);
  std::string Offset(const FieldLayout& field, const Value& number);

  Value TakeFixed(size_t index);
  Value TakeList(size_t index);
  Value TakeVarying(const FieldLayout& field, const std::string& reader);
  std::vector<Value> UnpackInRuntime();

  std::string FixedBits(const FieldLayout& field, const Value& value);
  std::string ListBits(const FieldLayout& field, const std::string& list);
  void PutVarying(const FieldLayout& field, const Value& value, const std::string& writer);
  std::string PackInRuntime(std::span<const NextField> fields, const std::string& turn,
                            const std::string& start, bool keeps_any);

  const Layout& layout_;
  Widths widths_;
  Writer& out_;
  size_t width_;  // Of %from, which holds the words with the fields of fixed size.
  bool is_inline_;
};

}  // namespace zermelo::rules
