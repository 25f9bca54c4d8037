#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>

#include "core/engines/layered/layer_state.h"

namespace zermelo {

// Keeps a LayerState in a directory, for another process to go on from. It does not wait for the
// disk: whatever a power cut loses fails a checksum.
class LayerCheckpoint {
 public:
  // A state is taken up only if it was saved with the same `identity`.
  LayerCheckpoint(const std::filesystem::path& directory, std::string identity, Budget& budget);

  // Whether one has been saved there, for whatever identity.
  static bool IsIn(const std::filesystem::path& directory);

  // Whether a whole state has been saved there, by this process or another.
  bool has_state() const { return saved_.layering.layout.most_words != 0; }
  const LayerState& state() const { return saved_; }

  // It does nothing if that would take over a fifth of the time.
  void Save(const LayerState& state);
  void Discard();

  // For the state's runs.
  const std::shared_ptr<BlockStore>& store() const { return store_; }

 private:
  using Clock = std::chrono::steady_clock;

  std::string Encode(const LayerState& state);
  LayerState Decode(std::string_view bytes);

  std::filesystem::path path_;
  std::string identity_;
  std::shared_ptr<BlockStore> store_;
  LayerState saved_;  // So that the room of its blocks is not used again.
  Clock::time_point next_save_;
};

}  // namespace zermelo
