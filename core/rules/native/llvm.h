// LLVM's C API. The library is loaded when it is first needed, since that takes longer than most
// questions do.

#pragma once

#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/Error.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Orc.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>

// The function of the API with this name.
#define ZERMELO_LLVM(name)                                                   \
  [] {                                                                       \
    static void* const kSymbol = ::zermelo::rules::LlvmSymbol("LLVM" #name); \
    return reinterpret_cast<decltype(&LLVM##name)>(kSymbol);                 \
  }()

namespace zermelo::rules {

// Throws std::runtime_error if the library cannot be loaded.
void* LlvmSymbol(const char* name);

}  // namespace zermelo::rules
