// What Packer is to positions, for the points of an array kernel. It writes the code that reads the
// fields from the coordinates at %position, and that finds a target's index from %index.

#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/rules/native/packer.h"
#include "core/rules/native/point_coding.h"

namespace zermelo::rules {

// What an array kernel's module is made for.
struct ArraySpec {
  // Whether this entry is only ever given points of the box.
  bool IsInBox(const Function& entry) const {
    return form.ends_outside == 0 || entry.index != entry.program->result;
  }

  ArrayKernel kernel;
  const PointCoding& coding;
  const ArrayForm& form;
  bool is_shared;  // For these two, see CodeOptions.
  bool unrolls = false;
};

class PointWriter {
 public:
  struct Target {
    std::string address;  // Of its coordinates.
    std::string index;
    uint64_t changed;  // See ArrayMove.
    std::string is_outside = "false";
  };

  PointWriter(const ArraySpec& spec, Writer& out, bool is_in_box = true);

  // Gives each field that is wanted, and then the turn.
  std::vector<Value> Unpack(const std::vector<bool>& wanted);
  // Fails outside the box, but see ArrayForm::ends_outside. Only if it `is_move` must it keep to
  // ArrayForm::is_monotone.
  Target Locate(std::span<const NextField> fields, const Value& turn, bool is_move = true);
  // A coordinate that is too large has been cut down, which only matters outside the box.
  void RequireExact(const Target& target);
  // Sets the coordinates at %position to those of %index.
  void Decode();

  // A list need not be unpacked. An index must be in range.
  bool IsList(size_t field) const;
  Value Length(size_t field) const { return Value::Number(spec_.coding.fields[field].length); }
  Value Item(size_t field, const Value& index);
  Value Items(size_t field, size_t first, size_t count);  // Of a mask, as Op::kPackedItems.

 private:
  uint64_t SetTarget(std::span<const NextField> fields, const Value& turn);
  Value AddressOf(const std::string& point, size_t axis);
  std::string Load(const std::string& point, size_t axis);
  std::string NumberOf(size_t axis, size_t offset, uint64_t constant);
  std::string Digit(const std::string& point, size_t axis);
  std::string Derive(const std::string& point);
  void Store(const FieldCoordinates& field, const NextField& next);

  const ArraySpec& spec_;
  const Box& box_;
  Writer& out_;
  bool is_in_box_;      // The point at %position.
  std::string target_;  // Of the last Locate.
};

}  // namespace zermelo::rules
