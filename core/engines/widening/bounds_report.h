#pragma once

#include <span>
#include <vector>

#include "core/engines/widening/bounds_graph.h"

namespace zermelo {

// Tells a listener what a BoundsGraph has proved of one position and of its moves.
class BoundsReport {
 public:
  using Id = BoundsGraph::Id;

  // Both must outlive it.
  BoundsReport(BoundsGraph& graph, PositionView position, ProofListener& listener);

  // Where its moves lead.
  std::span<const Id> targets() const { return targets_; }
  void Send();

 private:
  void SendOutcomes();

  BoundsGraph& graph_;
  ProofListener& listener_;
  int turn_;
  Id id_;
  ChargedVector<BoundsGraph::Option> options_;
  Array<Id> targets_;
  std::vector<bool> is_sent_;
};

}  // namespace zermelo
