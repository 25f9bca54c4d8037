#include "core/engines/retrograde/predecessors.h"

#include <algorithm>

namespace zermelo {
namespace {

constexpr size_t kTablesPerAxis = 2 * ChangeNotes::kKinds;

size_t GroupBytes(const Box& box) { return ChangeNotes::kKinds << (box.count - 1); }

}  // namespace

Predecessors::Predecessors(const Box& box, Budget& budget)
    : box_(box), groups_(budget, GroupBytes(box)), charge_(budget) {
  for (size_t i = 0; i < box.count; ++i) {
    pairs_.emplace_back(budget, kTablesPerAxis * ChangeNotes::KeysOf(box.axes[i]));
  }
}

double Predecessors::BytesFor(const Box& box) {
  size_t bytes = GroupBytes(box);
  for (size_t i = 0; i < box.count; ++i) bytes += kTablesPerAxis * ChangeNotes::KeysOf(box.axes[i]);
  return static_cast<double>(bytes);
}

ChangeNotes Predecessors::notes() {
  ChangeNotes notes = {.groups = groups_.begin()};
  for (size_t i = 0; i < box_.count; ++i) notes.pairs.at(i) = pairs_[i].begin();
  return notes;
}

double Predecessors::Read() {
  const auto fan_in = [](const Undoing& undoing) {
    const Steps& table = *undoing.table;
    return static_cast<double>(table.steps.size()) / static_cast<double>(table.starts.size() - 1);
  };
  charge_.Clear();
  tables_.assign(kTablesPerAxis * box_.count, {});
  double all = 0;
  for (size_t number = 0; number < kinds_.size(); ++number) {
    Kind& kind = kinds_.at(number) = {};
    std::vector<Undoing> joint(box_.count);
    for (size_t axis = kTurnAxis + 1; axis < box_.count; ++axis) {
      joint[axis] = ReadTable(axis, number, /*is_joint=*/true);
      const Undoing alone = ReadTable(axis, number, /*is_joint=*/false);
      if (!alone.table->steps.empty()) kind.alone.push_back(alone);
      all += fan_in(alone);
    }
    for (size_t axes = 0; axes < groups_.size() / kinds_.size(); ++axes) {
      if (groups_[axes * kinds_.size() + number] == 0) continue;
      std::vector<Undoing>& group = kind.groups.emplace_back();
      double product = 1;
      for (size_t axis = kTurnAxis + 1; axis < box_.count; ++axis) {
        if ((2 * axes >> axis & 1) != 0) product *= fan_in(group.emplace_back(joint[axis]));
      }
      charge_.Add(sizeof(std::vector<Undoing>) + group.capacity() * sizeof(Undoing));
      all += std::max(product, 1.0);
    }
  }
  return box_.has_turn() ? all / 2 : all;
}

Predecessors::Undoing Predecessors::ReadTable(size_t axis, size_t kind, bool is_joint) {
  const Axis& along = box_.axes[axis];
  const uint8_t* notes = &pairs_[axis][ChangeNotes::StartOf(along, kind, is_joint)];
  Steps& table = tables_[axis * kTablesPerAxis + 2 * kind + (is_joint ? 1 : 0)];
  const bool is_paired = along.size <= ChangeNotes::kLongestPairedAxis;
  const uint64_t width = is_paired ? along.size : 2 * along.size;
  table.starts = {0};
  for (uint64_t row = 0; row < (is_paired ? along.size : 1); ++row) {
    for (uint64_t column = 0; column < width; ++column) {
      if (notes[is_paired ? column * width + row : column] == 0) continue;
      charge_.Add(2 * sizeof(uint32_t));
      table.steps.push_back(static_cast<uint32_t>(column - (is_paired ? row : along.size)));
    }
    table.starts.push_back(static_cast<uint32_t>(table.steps.size()));
  }
  return {&along, &table};
}

}  // namespace zermelo
