#include "core/rules/native/llvm.h"

#include <dlfcn.h>
#include <llvm/Config/llvm-config.h>

#include <array>
#include <stdexcept>
#include <string>

#define ZERMELO_QUOTED(name) #name
#define ZERMELO_EXPANDED(macro) ZERMELO_QUOTED(macro)

namespace zermelo::rules {
namespace {

constexpr const char* kLibrary =
    "libLLVM.so." ZERMELO_EXPANDED(LLVM_VERSION_MAJOR) "." ZERMELO_EXPANDED(LLVM_VERSION_MINOR);

// The checks in compiled rules make them look larger than they are. Their loops have many exits,
// for which strength reduction only adds instructions.
constexpr std::array kOptions = {"zermelo", "-inline-threshold=800", "-unroll-threshold=800",
                                 "-disable-lsr"};

void* Found(void* address) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps a message for each thread.
  if (address == nullptr) throw std::runtime_error(dlerror());
  return address;
}

void* Load() {
  void* library = Found(dlopen(kLibrary, RTLD_LAZY | RTLD_LOCAL));
  for (const char* name :
       {ZERMELO_EXPANDED(LLVM_NATIVE_TARGETINFO), ZERMELO_EXPANDED(LLVM_NATIVE_TARGET),
        ZERMELO_EXPANDED(LLVM_NATIVE_TARGETMC), ZERMELO_EXPANDED(LLVM_NATIVE_ASMPRINTER)}) {
    reinterpret_cast<void (*)()>(Found(dlsym(library, name)))();
  }
  reinterpret_cast<decltype(&LLVMParseCommandLineOptions)>(
      Found(dlsym(library, "LLVMParseCommandLineOptions")))(kOptions.size(), kOptions.data(), "");
  return library;
}

}  // namespace

void* LlvmSymbol(const char* name) {
  static void* const kLoaded = Load();
  return Found(dlsym(kLoaded, name));
}

}  // namespace zermelo::rules
