#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>

namespace zermelo {

// Chooses from which end a thread takes the moves, by timing a job the other way now and then. The
// clock may be used, since the order changes no value.
class DirectionRace {
 public:
  using Duration = std::chrono::duration<double>;

  // Whether the next job is a trial, which goes the other way.
  bool is_trial() const { return last_pace_ > 0 && since_trial_ > kTimePerTrial * last_trial_; }
  bool goes_backwards() const { return is_backwards_ != is_trial(); }

  // `count` is how many points the job did, or 0 if its time tells nothing. Evidence for a change
  // is added up, less an allowance for noise, as in a CUSUM test.
  void AddJob(uint64_t count, Duration took) {
    const double pace = count == 0 ? 0 : took.count() / static_cast<double>(count);
    if (!is_trial()) {
      since_trial_ += took;
      last_pace_ = pace;
      return;
    }
    const double gain = pace > 0 ? std::clamp(std::log2(last_pace_ / pace), -2.0, 2.0) : 0;
    evidence_ = std::max(0.0, evidence_ + gain - kNoise);
    if (evidence_ > kEnough) {
      is_backwards_ = !is_backwards_;
      evidence_ = 0;
    }
    last_trial_ = took;
    since_trial_ = {};
  }

 private:
  static constexpr double kTimePerTrial = 40;
  static constexpr double kNoise = 0.3;
  static constexpr double kEnough = 4;

  bool is_backwards_ = false;
  double last_pace_ = 0;
  double evidence_ = 0;
  Duration last_trial_{};
  Duration since_trial_{};
};

}  // namespace zermelo
