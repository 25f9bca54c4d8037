// The bitcode is opened lazily, and everything in it is made private. For each function that the
// module declares, the matching export is renamed and made public, so LLVM's linker reads just
// those and what they call. Calls that leave the bitcode are given memory attributes from the tags
// in their names.
//
// Those attributes say that making an object touches nothing, which lets LLVM remove and reorder
// allocations. That holds only while allocation is an opaque call, so RevealAllocation drops them
// when it puts the bump allocator in that call's place.

#include "core/rules/native/link.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/rules/native/bitcode.h"
#include "core/rules/native/context.h"
#include "core/rules/runtime/hot/field_layout.h"

namespace zermelo::rules {
namespace {

// The opaque calls, each with the function that takes its place.
constexpr auto kRevealed = std::to_array<std::pair<std::string_view, const char*>>(
    {{"OpaqueAllocate", "zermelo_allocate"}, {"OpaqueClear", "zermelo_clear"}});

// The tags of runtime/hot/effects.h, with LLVM's `memory` attribute for each. That has two bits,
// for reading and writing, for each of: the arguments, memory that the module cannot reach, and the
// rest.
constexpr auto kEffects =
    std::to_array<std::pair<std::string_view, uint64_t>>({{"touches_nothing", 0b00'11'00},
                                                          {"only_reads", 0b01'11'01},
                                                          {"writes_arguments", 0b01'11'11}});

std::vector<LLVMValueRef> FunctionsOf(LLVMModuleRef module) {
  std::vector<LLVMValueRef> functions;
  for (LLVMValueRef function = ZERMELO_LLVM(GetFirstFunction)(module); function != nullptr;
       function = ZERMELO_LLVM(GetNextFunction)(function)) {
    functions.push_back(function);
  }
  return functions;
}

std::string SymbolOf(LLVMValueRef value) {
  size_t size = 0;
  const char* name = ZERMELO_LLVM(GetValueName2)(value, &size);
  return {name, size};
}

unsigned AttributeKind(std::string_view name) {
  return ZERMELO_LLVM(GetEnumAttributeKindForName)(name.data(), name.size());
}

void AddAttribute(LLVMValueRef function, std::string_view name, uint64_t value = 0) {
  const unsigned kind = AttributeKind(name);
  LLVMContextRef context = ZERMELO_LLVM(GetTypeContext)(ZERMELO_LLVM(TypeOf)(function));
  ZERMELO_LLVM(AddAttributeAtIndex)(function, LLVMAttributeFunctionIndex,
                                    ZERMELO_LLVM(CreateEnumAttribute)(context, kind, value));
}

// The bodies of its functions are read only when they are linked.
LLVMModuleRef OpenRuntime(LLVMModuleRef like) {
  const std::string_view bitcode = RuntimeBitcode();
  LLVMMemoryBufferRef buffer = ZERMELO_LLVM(CreateMemoryBufferWithMemoryRange)(
      bitcode.data(), bitcode.size(), "runtime", /*RequiresNullTerminator=*/0);
  LLVMModuleRef runtime = nullptr;
  if (ZERMELO_LLVM(GetBitcodeModuleInContext2)(ZERMELO_LLVM(GetModuleContext)(like), buffer,
                                               &runtime) != 0) {
    throw std::runtime_error("the runtime's bitcode cannot be read");
  }
  ZERMELO_LLVM(SetTarget)(runtime, ZERMELO_LLVM(GetTarget)(like));
  ZERMELO_LLVM(SetDataLayout)(runtime, ZERMELO_LLVM(GetDataLayoutStr)(like));
  return runtime;
}

// Clang made the bitcode, and it was not given the flags of the compiler that made this program.
void RequireSameLayout(LLVMModuleRef runtime, const char* name, size_t bytes) {
  LLVMValueRef size = ZERMELO_LLVM(GetInitializer)(ZERMELO_LLVM(GetNamedGlobal)(runtime, name));
  if (ZERMELO_LLVM(ConstIntGetZExtValue)(size) == bytes) return;
  throw std::runtime_error(std::string("the runtime's bitcode disagrees on ") + name);
}

// Gives the function that `declared` stands for its name, so that the linker takes it.
void ExposeExport(LLVMModuleRef runtime, LLVMValueRef declared) {
  const std::string name = SymbolOf(declared);
  LLVMValueRef pointer = ZERMELO_LLVM(GetNamedGlobal)(runtime, ("export_" + name).c_str());
  LLVMValueRef function = pointer == nullptr ? nullptr : ZERMELO_LLVM(GetInitializer)(pointer);
  if (function == nullptr ||
      ZERMELO_LLVM(GlobalGetValueType)(function) != ZERMELO_LLVM(GlobalGetValueType)(declared)) {
    throw std::runtime_error("the runtime's bitcode has no " + name +
                             " of the type that is wanted");
  }
  ZERMELO_LLVM(SetValueName2)(function, name.data(), name.size());
  ZERMELO_LLVM(SetLinkage)(function, LLVMExternalLinkage);
}

void PrepareLinked(LLVMValueRef function) {
  const std::string name = SymbolOf(function);
  if (ZERMELO_LLVM(IsDeclaration)(function) != 0) {
    for (const auto& [tag, memory] : kEffects) {
      if (name.find(tag) != std::string::npos) AddAttribute(function, "memory", memory);
    }
    return;
  }
  // A kernel that calls itself asks to stay a function.
  if (ZERMELO_LLVM(GetEnumAttributeAtIndex)(function, LLVMAttributeFunctionIndex,
                                            AttributeKind("noinline")) == nullptr) {
    AddAttribute(function, "alwaysinline");
  }
  if (std::ranges::none_of(kRevealed, [&](const auto& row) { return name == row.second; })) {
    ZERMELO_LLVM(SetLinkage)(function, LLVMInternalLinkage);
  }
}

// A block that ends in `unreachable` does so after a call that throws.
void ReturnInPlaceOfThrowing(LLVMValueRef function) {
  LLVMContextRef context = ZERMELO_LLVM(GetTypeContext)(ZERMELO_LLVM(TypeOf)(function));
  LLVMTypeRef word = ZERMELO_LLVM(Int64TypeInContext)(context);
  if (ZERMELO_LLVM(GetReturnType)(ZERMELO_LLVM(GlobalGetValueType)(function)) != word) return;
  LLVMBuilderRef builder = ZERMELO_LLVM(CreateBuilderInContext)(context);
  for (LLVMBasicBlockRef block = ZERMELO_LLVM(GetFirstBasicBlock)(function); block != nullptr;
       block = ZERMELO_LLVM(GetNextBasicBlock)(block)) {
    LLVMValueRef last = ZERMELO_LLVM(GetLastInstruction)(block);
    if (ZERMELO_LLVM(GetInstructionOpcode)(last) != LLVMUnreachable) continue;
    LLVMValueRef call = ZERMELO_LLVM(GetPreviousInstruction)(last);
    if (call != nullptr && ZERMELO_LLVM(GetInstructionOpcode)(call) == LLVMCall &&
        ZERMELO_LLVM(GetFirstUse)(call) == nullptr) {
      if (SymbolOf(ZERMELO_LLVM(GetCalledValue)(call)).find("RunOutOfTicks") != std::string::npos)
        continue;
      ZERMELO_LLVM(InstructionEraseFromParent)(call);
    }
    ZERMELO_LLVM(InstructionEraseFromParent)(last);
    ZERMELO_LLVM(PositionBuilderAtEnd)(builder, block);
    ZERMELO_LLVM(BuildRet)(builder, ZERMELO_LLVM(ConstInt)(word, kUnset, 0));
  }
  ZERMELO_LLVM(DisposeBuilder)(builder);
}

// Whether the module calls anything that returns and may make an object.
bool MayAllocate(LLVMModuleRef module) {
  return std::ranges::any_of(FunctionsOf(module), [](LLVMValueRef function) {
    const std::string name = SymbolOf(function);
    const auto is = [&](std::string_view part) { return name.find(part) != std::string::npos; };
    return ZERMELO_LLVM(IsDeclaration)(function) != 0 && name.starts_with("_Z") &&
           !is("OpaqueClear") && !is("Poll") && !name.starts_with("_ZN7zermelo5rules4Heap") &&
           ZERMELO_LLVM(GetEnumAttributeAtIndex)(function, LLVMAttributeFunctionIndex,
                                                 AttributeKind("noreturn")) == nullptr;
  });
}

void EraseCallsOf(LLVMValueRef function) {
  while (LLVMUseRef use = ZERMELO_LLVM(GetFirstUse)(function)) {
    ZERMELO_LLVM(InstructionEraseFromParent)(ZERMELO_LLVM(GetUser)(use));
  }
}

}  // namespace

void LinkRuntime(LLVMModuleRef module) {
  LLVMModuleRef runtime = OpenRuntime(module);
  RequireSameLayout(runtime, "size_of_context", sizeof(HotContext));
  RequireSameLayout(runtime, "size_of_field_layout", sizeof(FieldLayout));
  std::vector<LLVMValueRef> own;
  for (LLVMValueRef function : FunctionsOf(module)) {
    if (ZERMELO_LLVM(IsDeclaration)(function) == 0) {
      own.push_back(function);
    } else if (ZERMELO_LLVM(GetIntrinsicID)(function) == 0) {
      ExposeExport(runtime, function);
    }
  }
  // The linker takes what is private only if something else uses it.
  for (LLVMValueRef global = ZERMELO_LLVM(GetFirstGlobal)(runtime); global != nullptr;
       global = ZERMELO_LLVM(GetNextGlobal)(global)) {
    ZERMELO_LLVM(SetLinkage)(global, LLVMPrivateLinkage);
  }
  if (ZERMELO_LLVM(LinkModules2)(module, runtime) != 0) {
    throw std::runtime_error("the runtime's bitcode cannot be linked");
  }
  for (LLVMValueRef function : FunctionsOf(module)) {
    if (std::ranges::count(own, function) == 0) PrepareLinked(function);
  }
}

void LinkRulesToKernel(LLVMModuleRef module, bool fail_cheaply) {
  for (LLVMValueRef function : FunctionsOf(module)) {
    if (!SymbolOf(function).starts_with(kForKernels)) continue;
    if (fail_cheaply) ReturnInPlaceOfThrowing(function);
    AddAttribute(function, "alwaysinline");
    ZERMELO_LLVM(SetLinkage)(function, LLVMInternalLinkage);
  }
}

void RevealAllocation(LLVMModuleRef module) {
  const bool may_allocate = MayAllocate(module);
  for (LLVMValueRef function : FunctionsOf(module)) {
    if (ZERMELO_LLVM(GetIntrinsicID)(function) != 0) continue;
    // A function that makes objects now writes to memory that the module can see.
    ZERMELO_LLVM(RemoveEnumAttributeAtIndex)(function, LLVMAttributeFunctionIndex,
                                             AttributeKind("memory"));
    for (const auto& [opaque, revealed] : kRevealed) {
      if (SymbolOf(function).find(opaque) == std::string::npos) continue;
      if (!may_allocate) EraseCallsOf(function);
      ZERMELO_LLVM(ReplaceAllUsesWith)(function, ZERMELO_LLVM(GetNamedFunction)(module, revealed));
    }
  }
  for (const auto& [opaque, revealed] : kRevealed) {
    ZERMELO_LLVM(SetLinkage)(ZERMELO_LLVM(GetNamedFunction)(module, revealed), LLVMInternalLinkage);
  }
}

}  // namespace zermelo::rules
