#pragma once

namespace zermelo::rules {

// When rules are compiled to native code.
enum class NativeMode {
  kAuto,  // In the background, once they have run for long enough to repay it.
  kNever,
  kAlways,  // Before they run.
};

// What ZERMELO_NATIVE said when this was first called. Throws Error if that names no mode.
NativeMode ChosenNativeMode();

}  // namespace zermelo::rules
