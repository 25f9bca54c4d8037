#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/rules/native/packer.h"
#include "core/rules/native/registers.h"
#include "core/rules/native/translate.h"

namespace zermelo::rules {

// What the functions of one module share.
struct Translation {
  struct Callee {
    std::vector<Form> takes;
    Form gives;
    bool is_coroutine;
  };

  // Has the function written, if it has not been yet. The first to ask settles the form of the
  // result.
  const Callee& Want(uint32_t function, Form gives = Form::kWord);

  // These make %ticks, and count a turn of a loop or a call in it.
  void StartTicks(Writer& out) const;
  void Tick(Writer& out) const;

  const BoundRules& rules;
  const ModuleSpec& spec;
  Widths widths;
  Constants constants;
  std::set<std::string> declarations;
  std::map<uint32_t, Callee> callees;
  std::vector<uint32_t> unwritten;
  bool has_backwards_moves = false;
};

// Writes @dispatch, which runs a function value or a coroutine by its index, and a
// DispatchFunction.
std::string WriteDispatch(Translation& translation);

// Writes the KernelFunction, and all that hot/compiled_rules.h asks for but the rules' own entries.
std::string WriteKernel(Translation& translation);

// Writes one Function in LLVM IR. Each register is a stack slot, which LLVM will do away with, or
// in a coroutine, a part of its object.
class FunctionWriter {
 public:
  FunctionWriter(Translation& translation, const Function& function, bool is_entry = false);

  // `variant` goes on the end of a kernel's name for it.
  std::string WriteEntry(Entry entry, std::string_view variant = "");
  std::string WriteCallee();

 private:
  // function_writer.cc
  void Body();
  void Step(const Instruction& in);
  void StartRegisters();
  bool IsConstant(Register reg) const;
  bool IsUnset(Register reg) const { return IsConstant(reg) && function_.frame[reg] == kUnset; }
  Value Read(Register reg);
  std::string Read(Register reg, Form form) { return out_.As(form, Read(reg)); }
  void Write(Register reg, const Value& value);
  void WriteItem(const Instruction& in, const Value& item);
  void Leave(std::string_view instruction);
  void BailOut();
  Value Arithmetic(const Instruction& in);
  std::string Truth(Register reg);
  std::string Compare(Register a, Register b, bool for_equality);
  const Object* TableIn(Register reg) const;
  Value Length(Register sequence);
  Value Item(Register sequence, const Value& index, Form form);
  Value Index(Register sequence, Register index);
  void Next(const Instruction& in);
  bool IsReturnedPosition(const Instruction& in) const;
  void NewObject(const Instruction& in);
  void Global(const Instruction& in);
  void Store(const Instruction& in, const Value& value);
  void RunRoutine(const Instruction& in);

  // calls.cc

  void Call(const Instruction& in);
  void CallValue(const Instruction& in);
  void Dispatch(Register result, const Value& function, const Value& data, const Value& otherwise);
  void Closure(const Instruction& in);
  void Start(const Instruction& in);
  void Resume(const Instruction& in);
  void Yield(const Instruction& in);
  void Return(const Instruction& in);

  // short_lists.cc
  void ChooseShortLists();
  void LoadShortList(const Value& address, Register source);
  bool StepOnShortList(const Instruction& in);
  bool EndsBriefLoop(const Instruction& end) const;

  // entries.cc
  struct PackedMove {
    Value target;  // The address of its words.
    Value size;
    Value points;
    bool is_fixed;
  };

  std::string SignatureOfEntry(std::string_view variant) const;
  bool IsPackedList(Register field) const;
  void FindPackedPuts();
  void FindListedItems();
  std::vector<NextField> NextFields(std::span<const Register> fields);
  void Part(const Instruction& in);
  void AddLabel(std::span<const Register> label, const Value& pieces, const Value& count);
  void Move(const Instruction& in);
  PackedMove PackMove(std::span<const Register> operands);
  Value TurnAfter(Register again);
  void ReturnPosition(const Value& state);
  void ReturnFields(std::span<const NextField> fields);

  // sinks.cc
  void MoveToSink(const Instruction& in);
  Value ReadPoints(Register points);
  void OfferTarget(const PointWriter::Target& target, const Value& points);
  void StartProgression(const Instruction& in);
  void EndTerm();
  void ReturnUnless(const std::string& wants_more);
  void CallSink(const std::string& target, const std::string& size, const std::string& index,
                const Value& points);

  Translation& translation_;
  const Layout& layout_;
  const uint32_t index_;
  const Function function_;  // Specialised.
  const std::vector<RegisterUse> uses_;
  Writer out_;

  size_t arguments_ = 0;
  Form gives_ = Form::kWord;
  bool is_coroutine_ = false;
  std::vector<std::string> slots_;
  std::vector<bool> is_read_;
  std::vector<std::string> resumptions_;  // The label after each yield.

  // Of an entry.
  std::optional<Entry> entry_;

  // One of these two.
  std::optional<Packer> packer_;
  std::optional<PointWriter> points_;
  // The ArrayProgression whose three moves are being written.
  struct OpenProgression {
    Value address, count;
    size_t term = 0, line = 0;
  };
  std::optional<OpenProgression> progression_;
  // put(s.field, ...) that only goes back into that field is done on its bits. Until then, its
  // index and its item wait here.
  struct PackedPut {
    std::string index;
    std::string item;
  };
  std::map<Register, PackedPut> packed_puts_;
  // Likewise for the items of a new list or tuple that only becomes coordinates.
  std::map<Register, Value> listed_items_;
  struct ShortListSlot {
    Register field;
    Value layout, address;
  };
  std::map<Register, ShortListSlot> short_lists_;
};

}  // namespace zermelo::rules
