// The runtime's bitcode, which the build makes from hot/exports.cc.

#pragma once

#include <span>
#include <string_view>

namespace zermelo::rules {

std::string_view RuntimeBitcode();

// A function of this program that the bitcode calls.
struct RuntimeSymbol {
  const char* name;
  void (*address)();
};
std::span<const RuntimeSymbol> RuntimeSymbols();

}  // namespace zermelo::rules
