#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>

#include "core/rules/native/writer.h"

namespace zermelo::rules {

// Turns the constants, top-level values and layouts of the rules into constants of LLVM. What it
// copies into the module, where the optimiser can read it, it copies byte for byte.
class Constants {
 public:
  static constexpr size_t kLargestCopied = 256;  // In items. A larger object stays where it is.

  explicit Constants(Widths widths) : widths_(widths) {}

  // In the form that is wanted, if it fits that.
  Value Of(Word word, Form wanted);
  // The address of a field's layout.
  Value Of(const Layout& layout, size_t field);

  // The address of a copy of plain data.
  std::string CopyOf(std::span<const std::byte> bytes);

  const std::string& definitions() const { return definitions_; }

 private:
  std::string AddressOf(const Object& object);

  Widths widths_;
  std::map<const void*, std::string> copies_;
  size_t words_copied_ = 0;
  std::string definitions_;
};

}  // namespace zermelo::rules
