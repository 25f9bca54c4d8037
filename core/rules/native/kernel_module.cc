// Writes what turns the rules' entries into a kernel's module.

#include <algorithm>
#include <array>
#include <span>

#include "core/rules/native/function_writer.h"
#include "core/rules/native/hot/compiled_rules.h"

namespace zermelo::rules {
namespace {

#define ZERMELO_ROW(name) #name "Job",
constexpr std::array kKernelExports = {ZERMELO_KERNELS(ZERMELO_ROW) ""};
constexpr std::array kArrayKernelExports = {ZERMELO_ARRAY_KERNELS(ZERMELO_ROW)};
#undef ZERMELO_ROW

std::string Giving(std::string_view signature, std::string_view value) {
  return fmt::format("define {} {{\n  ret {}\n}}\n", signature, value);
}

std::string WriteMissingEntries(const Program& program) {
  std::string text;
  if (!program.result) text += Giving("i64 @rules_result(ptr, ptr)", fmt::format("i64 {}", kNone));
  if (!program.canonical) text += Giving("i64 @rules_canonical(ptr, ptr, i64)", "i64 0");
  if (!program.stuck) {
    text += Giving("i64 @rules_stuck(ptr, ptr)",
                   fmt::format("i64 {}", Signed(Small(program.traits.scored ? 0 : kLoss))));
  }
  return text;
}

std::string WriteArrayParts(Translation& translation) {
  const ArraySpec& array = *translation.spec.array;
  const std::string form = translation.constants.CopyOf(std::as_bytes(std::span(&array.form, 1)));
  Writer numbers(translation.widths, translation.declarations);
  numbers.Do("ret ptr {}", array.is_shared ? numbers.Call(Primitive::kFormAddress, {}).text : form);
  Writer decode(translation.widths, translation.declarations);
  PointWriter(array, decode).Decode();
  const std::string no_moves =
      Giving("i64 @rules_moves_backwards(ptr, ptr, i64, ptr, ptr, ptr)", "i64 0");
  return (translation.has_backwards_moves ? "" : no_moves) +
         Giving("ptr @rules_form()", "ptr " + form) +
         fmt::format(
             "define ptr @rules_numbers(ptr %context) {{\n{}}}\n"
             "define void @rules_decode(ptr %context, i64 %index, ptr %position) {{\n{}}}\n",
             numbers.Finish(), decode.Finish());
}

}  // namespace

std::string WriteKernel(Translation& translation) {
  const ModuleSpec& spec = translation.spec;
  const Program& program = translation.rules.program;
  const RulesFacts facts = {.words = translation.rules.layout.position_words(),
                            .is_scored = program.traits.scored ? 1U : 0U,
                            .has_symmetry = program.canonical ? 1U : 0U,
                            .has_result = program.result ? 1U : 0U,
                            .splits = program.traits.splits ? 1U : 0U,
                            .has_backwards_moves = translation.has_backwards_moves ? 1U : 0U};
  const char* job = spec.kernel ? kKernelExports[static_cast<size_t>(*spec.kernel)]
                                : kArrayKernelExports[static_cast<size_t>(spec.array->kernel)];
  translation.declarations.insert(fmt::format("declare void @{}(ptr, ptr)\n", job));
  return Giving("ptr @rules_facts()",
                "ptr " + translation.constants.CopyOf(std::as_bytes(std::span(&facts, 1)))) +
         WriteMissingEntries(program) + (spec.kernel ? "" : WriteArrayParts(translation)) +
         fmt::format(
             "define void @{}(ptr %context, ptr %job) uwtable {{\n"
             "  call void @{}(ptr %context, ptr %job)\n  ret void\n}}\n",
             kKernelName, job);
}

}  // namespace zermelo::rules
