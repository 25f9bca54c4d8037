// Writes LLVM IR as text.

#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/rules/ir/routine.h"
#include "core/rules/native/primitives.h"
#include "core/rules/native/widths.h"

namespace zermelo::rules {

// How native code holds a value. The letters are those of a signature.
enum class Form : char {
  kInt = 'i',
  kSet = 's',
  kObject = 'o',  // The address of an Object.
  kWord = 'w',
  kTruth = 'b',
  // No register of the rules has one of these.
  kNumber = 'n',
  kAddress = 'p',
  kNothing = 'v',
};

struct Value {
  static Value Number(auto number) {
    return {Form::kNumber, std::to_string(static_cast<int64_t>(number))};
  }

  Form form = Form::kWord;
  std::string text;
};

// A row of ir/routine.h or primitives.h.
struct Operation;

size_t ArityOf(Routine routine);

// The body of one function, in which %context is defined.
class Writer {
 public:
  // It adds to `declarations` a line for each function of the runtime that it calls.
  Writer(Widths widths, std::set<std::string>& declarations)
      : widths_(widths), declarations_(declarations) {}

  std::string TypeOf(Form form) const;

  // Each writes an instruction. Let gives the name of its value.
  template <typename... Arguments>
  void Do(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    Line("", format, fmt::make_format_args(arguments...));
  }
  template <typename... Arguments>
  std::string Let(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    std::string name = NewName();
    Line(name, format, fmt::make_format_args(arguments...));
    return name;
  }

  // The arguments are first given the forms that the signature asks for.
  Value Call(Primitive primitive, const std::vector<Value>& arguments);
  Value Call(Routine routine, std::vector<Value> arguments);

  // Of a value or a label.
  std::string NewName();
  // Starts a block.
  void Put(std::string_view label);
  // Goes on in a new block unless `condition` holds.
  void JumpIf(std::string_view condition, std::string_view label);
  // Bails out unless `condition` holds.
  void Require(const std::string& condition) {
    Call(Primitive::kRequire, {{Form::kTruth, condition}});
  }
  // A pointer to stack space that lasts as long as the call.
  std::string Reserve(std::string_view type);

  // A bool and an int may be had as one another, but a Word must be of the type that is wanted.
  std::string As(Form form, const Value& value);
  // As `if` sees it.
  std::string Truth(const Value& value);

  // The item with this index among the Words at `items`.
  Value LoadItem(const Value& items, const Value& index, Form form);
  void StoreItem(const Value& items, const Value& index, const Value& value);

  // Makes what is written from now on come before all that has been written.
  void StartPrologue();
  std::string Finish() const;

 private:
  Value Call(const Operation& operation, std::span<const Value> arguments);
  size_t BitsOf(Form form) const;
  std::string Boxed(const Value& value);

  void Line(std::string_view name, fmt::string_view format, fmt::format_args arguments);

  Widths widths_;
  std::set<std::string>& declarations_;
  std::string reserved_, text_, after_prologue_;
  size_t names_ = 0;
};

}  // namespace zermelo::rules
