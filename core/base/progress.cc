#include "core/base/progress.h"

#include <algorithm>
#include <utility>

namespace zermelo {

void Progress::SetPhase(std::string phase) {
  const std::scoped_lock lock(mutex_);
  guarded_.phase = std::move(phase);
  guarded_.layer = guarded_.layers = 0;
  phase_start_ = std::chrono::steady_clock::now();
  SetFraction(0);
}

void Progress::AddPositions(uint64_t count) {
  positions_.fetch_add(count, std::memory_order_relaxed);
  if (whole_ != nullptr) whole_->AddPositions(count);
}

void Progress::NoteEngine(const char* name) {
  if (engine() != name) engine_.store(name, std::memory_order_relaxed);
  if (whole_ != nullptr) whole_->NoteEngine(name);
}

void Progress::CopyEngine(const std::string& name) {
  if (name.empty()) return;
  if (whole_ != nullptr) whole_->CopyEngine(name);
  const std::scoped_lock lock(mutex_);
  engine_.store(copied_engines_.insert(name).first->c_str(), std::memory_order_release);
}

void Progress::NoteNative() {
  if (native()) return;
  native_.store(true, std::memory_order_relaxed);
  if (whole_ != nullptr) whole_->NoteNative();
}

void Progress::AddMemory(int64_t bytes) {
  memory_bytes_.fetch_add(bytes, std::memory_order_relaxed);
  if (whole_ != nullptr) whole_->AddMemory(bytes);
}

void Progress::AddDisk(int64_t bytes) {
  disk_bytes_.fetch_add(bytes, std::memory_order_relaxed);
  if (whole_ != nullptr) whole_->AddDisk(bytes);
}

void Progress::SetLayer(uint64_t layer, uint64_t layers) {
  const std::scoped_lock lock(mutex_);
  guarded_.layer = layer;
  guarded_.layers = layers;
}

void Progress::AddWarning(const std::string& warning) {
  if (whole_ != nullptr) whole_->AddWarning(warning);
  const std::scoped_lock lock(mutex_);
  warnings_.insert(warning);
}

std::set<std::string> Progress::warnings() const {
  const std::scoped_lock lock(mutex_);
  return warnings_;
}

void Progress::AddKnown(const Known& more) {
  const std::scoped_lock lock(mutex_);
  Known& known = guarded_.known;
  known.turn = more.turn;
  if (more.sign) known.sign = more.sign;
  known.score_at_least = std::max(known.score_at_least, more.score_at_least);
  if (more.score_at_most && (!known.score_at_most || more.score_at_most < known.score_at_most)) {
    known.score_at_most = more.score_at_most;
  }
  for (size_t player = 0; player < 2; ++player) {
    uint64_t& plies = known.no_win_within.at(player);
    plies = std::max(plies, more.no_win_within.at(player));
  }
  for (const Known::Move& move : more.moves) {
    if (!known_moves_.insert(move.label).second) continue;
    if (known.moves.size() == Known::kMostMoves) known.moves.erase(known.moves.begin());
    known.moves.push_back(move);
    ++known.move_count;
    if (known.OutcomeOf(move) > 0) known.sign = move.sign;
  }
  if (known.score_at_least && *known.score_at_least > 0) known.sign = 1;
  if (known.score_at_most && *known.score_at_most < 0) known.sign = -1;
}

void Progress::Retract() {
  const std::scoped_lock lock(mutex_);
  guarded_ = {.phase = guarded_.phase};
  known_moves_.clear();
}

Progress::Snapshot Progress::Read() const {
  const std::scoped_lock lock(mutex_);
  Snapshot snapshot = guarded_;
  snapshot.positions = positions();
  snapshot.memory_bytes = memory_bytes_.load(std::memory_order_relaxed);
  snapshot.disk_bytes = disk_bytes_.load(std::memory_order_relaxed);
  if (const double fraction = fraction_.load(std::memory_order_relaxed); fraction > 0) {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - phase_start_;
    snapshot.fraction = fraction;
    snapshot.seconds_left = spent.count() * (1 - fraction) / fraction;
  }
  return snapshot;
}

}  // namespace zermelo
