#include "core/rules/native/jit.h"

#include <fmt/core.h>

#include <stdexcept>
#include <string_view>
#include <vector>

#include "core/rules/ir/dump.h"
#include "core/rules/native/bitcode.h"
#include "core/rules/native/link.h"

namespace zermelo::rules {
namespace {

template <typename T, typename Dispose>
std::unique_ptr<T, Dispose> Own(T* pointer, Dispose dispose) {
  return {pointer, dispose};
}

auto OwnText(char* text) { return Own(text, ZERMELO_LLVM(DisposeMessage)); }

void Check(LLVMErrorRef error) {
  if (error == nullptr) return;
  throw std::runtime_error(
      Own(ZERMELO_LLVM(GetErrorMessage)(error), ZERMELO_LLVM(DisposeErrorMessage)).get());
}

LLVMTargetMachineRef NewTargetMachine() {
  const auto triple = OwnText(ZERMELO_LLVM(GetDefaultTargetTriple)());
  return ZERMELO_LLVM(CreateTargetMachine)(
      ZERMELO_LLVM(GetFirstTarget)(), triple.get(), OwnText(ZERMELO_LLVM(GetHostCPUName)()).get(),
      OwnText(ZERMELO_LLVM(GetHostCPUFeatures)()).get(), LLVMCodeGenLevelDefault, LLVMRelocDefault,
      LLVMCodeModelJITDefault);
}

// It belongs to `context`.
LLVMModuleRef Parse(const std::string& text, LLVMContextRef context) {
  LLVMMemoryBufferRef buffer = ZERMELO_LLVM(CreateMemoryBufferWithMemoryRange)(
      text.c_str(), text.size(), "rules", /*RequiresNullTerminator=*/1);
  LLVMModuleRef module = nullptr;
  char* message = nullptr;
  if (ZERMELO_LLVM(ParseIRInContext)(context, buffer, &module, &message) != 0) {
    throw std::runtime_error(OwnText(message).get());
  }
  return module;
}

// Unrolling multiplies the code that each loop, or each call that holds one, stands for.
bool HasFewLoops(std::string_view module) {
  constexpr size_t kMostUnrolledLoops = 36;
  size_t loops = 0;
  for (const char* sign :
       {"@CountAndPoll(", "@CountDown(", "@Sort(", "@Find(", "@Count(", "@Power_", "@ToSet_"}) {
    for (size_t at = 0; (at = module.find(sign, at)) != std::string_view::npos; ++at) ++loops;
  }
  return loops <= kMostUnrolledLoops;
}

// What counts of `default<O2>`, in half its time. The runtime has been through all of that already.
constexpr std::string_view kOptimisingPasses =
    "verify,function(sroa,lower-expect,simplifycfg,early-cse<memssa>),ipsccp,globalopt,"
    "function(instcombine<no-verify-fixpoint>,simplifycfg),"
    "cgscc(inline,function-attrs,function("
    "sroa,early-cse<memssa>,jump-threading,correlated-propagation,simplifycfg,"
    "instcombine<no-verify-fixpoint>,reassociate,constraint-elimination,"
    "loop-mssa(loop-rotate,licm),loop({}),sroa,gvn,sccp,instcombine<no-verify-fixpoint>,adce,dse,"
    "simplifycfg)),deadargelim,globaldce,function(div-rem-pairs)";

void Optimise(LLVMModuleRef module, ModuleText::Kind kind, bool unrolls) {
  const auto machine = Own(NewTargetMachine(), ZERMELO_LLVM(DisposeTargetMachine));
  const auto options =
      Own(ZERMELO_LLVM(CreatePassBuilderOptions)(), ZERMELO_LLVM(DisposePassBuilderOptions));
  const auto run = [&](const char* passes) {
    Check(ZERMELO_LLVM(RunPasses)(module, passes, machine.get(), options.get()));
  };
  run("always-inline,globaldce,function(sroa,early-cse,simplifycfg)");
  if (kind != ModuleText::Kind::kEntries) {
    LinkRulesToKernel(module, kind == ModuleText::Kind::kArrayKernel);
    run("always-inline,always-inline,globaldce");  // The rules, and then their sink.
  }
  run(fmt::format(kOptimisingPasses,
                  unrolls ? "indvars,loop-deletion,loop-unroll-full" : "indvars,loop-deletion")
          .c_str());
  RevealAllocation(module);
  run("always-inline,globaldce");
}

void DefineRuntimeSymbols(LLVMOrcLLJITRef jit) {
  std::vector<LLVMOrcCSymbolMapPair> symbols;
  for (const RuntimeSymbol& symbol : RuntimeSymbols()) {
    symbols.push_back(
        {ZERMELO_LLVM(OrcLLJITMangleAndIntern)(jit, symbol.name),
         {reinterpret_cast<uintptr_t>(symbol.address), {LLVMJITSymbolGenericFlagsExported, 0}}});
  }
  Check(ZERMELO_LLVM(OrcJITDylibDefine)(
      ZERMELO_LLVM(OrcLLJITGetMainJITDylib)(jit),
      ZERMELO_LLVM(OrcAbsoluteSymbols)(symbols.data(), symbols.size())));
}

}  // namespace

MachineCode::MachineCode(const ModuleText& module) {
  LLVMOrcLLJITRef jit = nullptr;
  Check(ZERMELO_LLVM(OrcCreateLLJIT)(&jit, nullptr));
  jit_.reset(jit, [](LLVMOrcLLJITRef done) {
    ZERMELO_LLVM(ConsumeError)(ZERMELO_LLVM(OrcDisposeLLJIT)(done));
  });
  DefineRuntimeSymbols(jit);

  const auto context =
      Own(ZERMELO_LLVM(OrcCreateNewThreadSafeContext)(), ZERMELO_LLVM(OrcDisposeThreadSafeContext));
  const std::string target =
      std::string("target datalayout = \"") + ZERMELO_LLVM(OrcLLJITGetDataLayoutStr)(jit) +
      "\"\ntarget triple = \"" + ZERMELO_LLVM(OrcLLJITGetTripleString)(jit) + "\"\n";
  LLVMModuleRef parsed =
      Parse(target + module.text, ZERMELO_LLVM(OrcThreadSafeContextGetContext)(context.get()));
  DumpIr("written.ll", [&] { return module.text; });
  LinkRuntime(parsed);
  Optimise(parsed, module.kind, HasFewLoops(module.text));
  DumpIr("optimised.ll",
         [&] { return std::string(OwnText(ZERMELO_LLVM(PrintModuleToString)(parsed)).get()); });
  Check(ZERMELO_LLVM(OrcLLJITAddLLVMIRModule)(
      jit, ZERMELO_LLVM(OrcLLJITGetMainJITDylib)(jit),
      ZERMELO_LLVM(OrcCreateNewThreadSafeModule)(parsed, context.get())));
  const auto find = [&](const char* name) {
    LLVMOrcExecutorAddress address = 0;
    Check(ZERMELO_LLVM(OrcLLJITLookup)(jit, &address, name));
    return address;
  };
  // NOLINTBEGIN(performance-no-int-to-ptr): that is how ORC gives an address.
  for (const Entry entry : module.entries) {
    const auto index = static_cast<size_t>(entry);
    functions_[index] = reinterpret_cast<EntryFunction>(find(kEntryNames[index]));
  }
  if (module.kind != ModuleText::Kind::kEntries) {
    kernel_ = reinterpret_cast<KernelFunction>(find(kKernelName));
  }
  dispatch_ = reinterpret_cast<DispatchFunction>(find(kDispatchName));
  // NOLINTEND(performance-no-int-to-ptr)
}

}  // namespace zermelo::rules
