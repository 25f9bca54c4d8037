#include "core/engines/layered/layer_checkpoint.h"

#include <fcntl.h>

#include <utility>

namespace zermelo {
namespace {

constexpr const char* kCheckpointFile = "checkpoint";
// It must change with anything that a saved state holds, blocks included.
constexpr std::string_view kStateVersion = "layers 1 ";

void PutRun(const SortedRun& run, BlockStore& store, std::string& bytes) {
  PutNumber(run.blocks.size(), bytes);
  for (const std::shared_ptr<Block>& block : run.blocks) store.Save(*block, bytes);
}

SortedRun TakeRun(ByteReader& in, BlockStore& store) {
  SortedRun run;
  for (uint64_t count = in.Number(); count > 0; --count) run.blocks.push_back(store.Load(in));
  return run;
}

template <typename Map, typename Put>
void PutByLayer(const Map& map, std::string& bytes, Put put) {
  PutNumber(map.size(), bytes);
  for (const auto& [layer, value] : map) {
    PutNumber(ZigZag(layer), bytes);
    put(value);
  }
}

template <typename Map, typename Take>
void TakeByLayer(ByteReader& in, Map& map, Take take) {
  for (uint64_t count = in.Number(); count > 0; --count) {
    const LayerId layer = UnZigZag(in.Number());
    map[layer] = take();
  }
}

}  // namespace

LayerCheckpoint::LayerCheckpoint(const std::filesystem::path& directory, std::string identity,
                                 Budget& budget)
    : path_(directory / kCheckpointFile),
      identity_(std::move(identity.insert(0, kStateVersion))),
      store_(std::make_shared<BlockStore>(budget, directory / "layers")) {
  try {
    const File file(path_, O_RDONLY);
    saved_ = Decode(file.Read(0, file.size()));
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): there is none.
  } catch (const Damage&) {
    Discard();
  }
  store_->FinishLoading();
}

bool LayerCheckpoint::IsIn(const std::filesystem::path& directory) {
  std::error_code unknown;
  return std::filesystem::exists(directory / kCheckpointFile, unknown);
}

void LayerCheckpoint::Save(const LayerState& state) {
  const Clock::time_point start = Clock::now();
  if (start < next_save_) return;
  const std::string bytes = Encode(state);
  OnDisk(path_.parent_path(), [&] {
    const std::filesystem::path draft = path_.string() + ".new";
    File(draft, O_WRONLY | O_CREAT | O_TRUNC).Write(0, bytes);
    std::filesystem::rename(draft, path_);
  });
  saved_ = state;
  next_save_ = start + 5 * (Clock::now() - start);
}

void LayerCheckpoint::Discard() {
  OnDisk(path_.parent_path(), [&] { std::filesystem::remove(path_); });
  saved_ = {};
}

std::string LayerCheckpoint::Encode(const LayerState& state) {
  std::string bytes;
  PutText(identity_, bytes);
  PutNumber(store_->budget().probable_primes() ? 1 : 0, bytes);
  PutNumber(state.layering.layout.most_words, bytes);
  PutNumber(state.layering.layout.varies ? 1 : 0, bytes);
  PutNumber(state.layering.ranking.terms.size(), bytes);
  for (const Ranking::Term& term : state.layering.ranking.terms) {
    PutNumber(term.field << 2 | (term.is_count ? 2 : 0) | (term.falls ? 1 : 0), bytes);
  }
  const auto put_run = [&](const SortedRun& run) { PutRun(run, *store_, bytes); };
  PutByLayer(state.pending, bytes, [&](const std::vector<SortedRun>& runs) {
    PutNumber(runs.size(), bytes);
    std::ranges::for_each(runs, put_run);
  });
  PutByLayer(state.listed, bytes, put_run);
  PutByLayer(state.solved, bytes, put_run);
  PutByLayer(state.repeats, bytes, [&](LayerId earlier) { PutNumber(ZigZag(earlier), bytes); });
  std::string checked;
  PutWord(Checksum(bytes), checked);
  return checked + bytes;
}

LayerState LayerCheckpoint::Decode(std::string_view bytes) {
  ByteReader in(bytes);
  if (const uint64_t checksum = in.Word();
      checksum != Checksum(in.rest()) || in.Text() != identity_) {
    throw Damage();
  }
  if (in.Number() != 0) store_->budget().NoteProbablePrime();
  LayerState state;
  state.layering.layout = {in.Number(), in.Number() != 0};
  for (uint64_t count = in.Number(); count > 0; --count) {
    const uint64_t term = in.Number();
    state.layering.ranking.terms.push_back({term >> 2, (term & 2) != 0, (term & 1) != 0});
  }
  const auto take_run = [&] { return TakeRun(in, *store_); };
  TakeByLayer(in, state.pending, [&] {
    std::vector<SortedRun> runs(in.Number());
    std::ranges::generate(runs, take_run);
    return runs;
  });
  TakeByLayer(in, state.listed, take_run);
  TakeByLayer(in, state.solved, take_run);
  TakeByLayer(in, state.repeats, [&] { return UnZigZag(in.Number()); });
  return state;
}

}  // namespace zermelo
