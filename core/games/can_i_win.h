#pragma once

namespace zermelo {

// Whether the first player can force a win when the two take turns adding unused numbers from
// 1..max_choosable, and whoever reaches desired_total wins. False if nobody can reach it.
// Uses every core. Throws std::runtime_error unless max_choosable is in 1..10,000, or if memory is
// too short.
bool CanIWin(int max_choosable, int desired_total);

}  // namespace zermelo
