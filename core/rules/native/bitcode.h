// The runtime's bitcode, which the build makes from hot/exports.cc.

#pragma once

#include <span>
#include <string_view>

namespace zermelo::rules {

std::string_view RuntimeBitcode();

// A function of this program that the bitcode calls.
struct HostSymbol {
  const char* name;
  void (*address)();
};
std::span<const HostSymbol> HostSymbols();

}  // namespace zermelo::rules
