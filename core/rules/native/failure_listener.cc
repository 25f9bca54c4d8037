#include "core/rules/native/failure_listener.h"

#include <atomic>

namespace zermelo::rules {
namespace {

std::atomic<void (*)(std::string_view)> compile_failure_listener = nullptr;

}  // namespace

void OnFirstCompileFailure(void (*listener)(std::string_view why)) {
  compile_failure_listener = listener;
}

void ReportCompileFailure(std::string_view why) {
  if (const auto listener = compile_failure_listener.exchange(nullptr)) listener(why);
}

}  // namespace zermelo::rules
