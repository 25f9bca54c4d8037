#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "core/base/known.h"

namespace zermelo {

// A notice board that a search writes and any thread reads when it likes. Only the latest state is
// kept, so a slow reader can neither hold the search up nor make anything grow.
class Progress {
 public:
  struct Snapshot {
    std::string phase;
    uint64_t positions = 0;
    size_t memory_bytes = 0;
    size_t disk_bytes = 0;
    // Of work that goes a layer at a time: the one at hand, from 1, and how many there are. Each is
    // 0 where it is not known.
    uint64_t layer = 0;
    uint64_t layers = 0;
    std::optional<double> fraction;  // Of this phase, where known.
    std::optional<double> seconds_left;
    Known known;
  };

  // Positions and memory are also counted in `whole`, if this is about one piece of a larger
  // question.
  explicit Progress(Progress* whole = nullptr) : whole_(whole) {}

  // Starts a phase, whose fraction is unknown until it is set.
  void SetPhase(std::string phase);
  void SetFraction(double fraction) { fraction_.store(fraction, std::memory_order_relaxed); }
  void AddPositions(uint64_t count);
  void AddMemory(int64_t bytes);
  void AddDisk(int64_t bytes);
  void SetLayer(uint64_t layer, uint64_t layers);
  // Something that the answer must mention, such as a damaged table. A repeat is dropped.
  void AddWarning(const std::string& warning);
  // Adds to what is known. Its `turn` must be set, and a move that has been given before is
  // dropped.
  void AddKnown(const Known& more);
  // The method that is giving the answer, in a few words. `name` must be a literal.
  void NoteEngine(const char* name);
  // The same, for work done by another process. An empty name is ignored.
  void CopyEngine(const std::string& name);
  // The rules have run as native code.
  void NoteNative();
  // Takes back what is known.
  void Retract();

  uint64_t positions() const { return positions_.load(std::memory_order_relaxed); }
  // Empty until one is noted.
  const char* engine() const { return engine_.load(std::memory_order_acquire); }
  // What an answer says of it.
  const char* engine_or_none() const { return *engine() != '\0' ? engine() : "rules alone"; }
  bool native() const { return native_.load(std::memory_order_relaxed); }
  std::set<std::string> warnings() const;
  Snapshot Read() const;

 private:
  Progress* whole_;
  std::atomic<uint64_t> positions_ = 0;
  std::atomic<size_t> memory_bytes_ = 0;
  std::atomic<size_t> disk_bytes_ = 0;
  std::atomic<double> fraction_ = 0;
  std::atomic<const char*> engine_ = "";
  std::atomic<bool> native_ = false;

  mutable std::mutex mutex_;
  Snapshot guarded_{.phase = "starting"};  // The fields that have no atomic above.
  std::set<std::string> copied_engines_;
  std::set<std::string> warnings_;
  std::set<std::string> known_moves_;
  std::chrono::steady_clock::time_point phase_start_ = std::chrono::steady_clock::now();
};

}  // namespace zermelo
