// Writes LLVM IR as text.

#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "core/rules/native/widths.h"

namespace zermelo::rules {

// How native code holds a value.
enum class Form {
  kInt,     // An %int.
  kSet,     // A %set.
  kObject,  // The Word of an Object, as a pointer.
  kWord,
};

std::string_view TypeOf(Form form);

// The first four bytes of an Object.
uint32_t TagOf(const Object& object);

struct Value {
  Form form = Form::kWord;
  std::string text;
};

// Turns the constants and top-level values of the rules into those of LLVM.
class Constants {
 public:
  explicit Constants(Widths widths) : widths_(widths) {}

  // In the form that is wanted, if it fits that.
  Value Of(Word word, Form wanted);

  const std::string& definitions() const { return definitions_; }

 private:
  std::string Pointer(Word word);

  Widths widths_;
  std::map<Word, std::string> copies_;
  size_t words_copied_ = 0;
  std::string definitions_;
};

// The body of one function, in which %context is defined.
class Writer {
 public:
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

  // Of a value or a label.
  std::string NewName();
  // Starts a block.
  void Put(std::string_view label);
  // Goes on in a new block unless `condition` holds.
  void JumpIf(std::string_view condition, std::string_view label);
  void Need(std::string_view condition);
  // A pointer to stack space that lasts as long as the call.
  std::string Reserve(std::string_view type);

  std::string As(Form form, const Value& value);
  std::string Truth(const Value& value);
  // Truncates, or fills with zeros.
  std::string Resize(const std::string& value, size_t from_bits, size_t to_bits);

  // An item of an object, at this address.
  Value LoadItem(std::string_view address, Form form);
  void StoreItem(std::string_view address, const Value& value);

  // Makes what is written from now on come before all that has been written.
  void StartPrologue();
  std::string Finish() const;

 private:
  void Line(std::string_view name, fmt::string_view format, fmt::format_args arguments);

  std::string reserved_, text_, after_prologue_;
  size_t names_ = 0;
};

}  // namespace zermelo::rules
