// Goes forward with a list, for each position, of the margins with which it is reached and the ways
// to reach it with each. A list is only appended to, and is sorted and merged whenever it doubles.

#include <algorithm>
#include <array>
#include <utility>

#include "core/engines/census/margins.h"

namespace zermelo {
namespace {

struct Arrival {
  size_t heap_bytes() const { return margin.heap_bytes() + ways.heap_bytes(); }

  Integer margin;
  Integer ways;
};

class ArrivalLists {
 public:
  ArrivalLists(size_t positions, Budget& budget)
      : list_of_(budget, positions), lists_(budget), digits_(budget) {}

  // Adds `arrivals`, with `lead` more in each margin.
  void Add(Edges::Id id, std::span<const Arrival> arrivals, const Integer& lead) {
    if (list_of_[id] == 0) {
      const size_t number =
          lists_.Add({ChargedVector<Arrival>(list_of_.budget()), arrivals.size()});
      list_of_[id] = static_cast<uint32_t>(number + 1);
    }
    List& list = lists_[list_of_[id] - 1];
    for (const Arrival& arrival : arrivals) {
      list.arrivals.push_back({arrival.margin + lead, arrival.ways});
      digits_.Add(list.arrivals.back().heap_bytes());
    }
    if (list.arrivals.size() >= 2 * list.merged) Merge(list);
  }

  // In order of margin, with each once.
  ChargedVector<Arrival> Take(Edges::Id id) {
    List list = lists_.Take(list_of_[id] - 1);
    Merge(list);
    for (const Arrival& arrival : list.arrivals) digits_.Remove(arrival.heap_bytes());
    return std::move(list.arrivals);
  }

 private:
  struct List {
    ChargedVector<Arrival> arrivals;
    size_t merged;  // How many at the front are in order.
  };

  void Merge(List& list) {
    ChargedVector<Arrival>& all = list.arrivals;
    if (list.merged == all.size()) return;
    const auto middle = all.begin() + static_cast<ptrdiff_t>(list.merged);
    if (!std::ranges::is_sorted(middle, all.end(), {}, &Arrival::margin)) {
      std::ranges::sort(middle, all.end(), {}, &Arrival::margin);
    }
    ChargedVector<Arrival> both(list_of_.budget());
    both.reserve(all.size());
    for (auto left = all.begin(), right = middle; left != middle || right != all.end();) {
      const bool takes_left =
          right == all.end() || (left != middle && left->margin < right->margin);
      Arrival& arrival = takes_left ? *left++ : *right++;
      digits_.Remove(arrival.heap_bytes());
      if (!both.empty() && both.back().margin == arrival.margin) {
        both.back().ways += arrival.ways;
      } else {
        both.push_back(std::move(arrival));
      }
    }
    all.swap(both);
    list.merged = all.size();
    for (const Arrival& arrival : all) digits_.Add(arrival.heap_bytes());
  }

  Array<uint32_t> list_of_;  // Counted from 1.
  Pool<List> lists_;
  MemoryCharge digits_;
};

}  // namespace

void CountWinnersSparsely(StateSpace& space, const TopologicalOrder& order, const Integer& margin,
                          TreeCounts& tree) {
  Budget& budget = space.budget();
  ArrivalLists lists(space.size(), budget);
  lists.Add(StateSpace::kRoot, std::array{Arrival{0, 1}}, margin);
  std::array<Total, 3> by_sign;
  size_t done = 0;
  space.InOrder(order.Slice(0, space.size()), [&](const Edges& edges) {
    for (size_t i = 0; i < edges.size(); ++i) {
      const ChargedVector<Arrival> arrivals = lists.Take(edges.ids[i]);
      for (const size_t move : edges.moves(i)) {
        budget.Poll();
        lists.Add(edges.targets[move], arrivals, edges.Lead(i, edges.points[move]));
      }
      if (!edges.is_ending(i)) continue;
      const Integer lead = edges.Lead(i, edges.outcomes[i]);
      for (const Arrival& arrival : arrivals) {
        by_sign.at((arrival.margin + lead).sign() + 1).Add(arrival.ways);
      }
    }
    done += edges.size();
    budget.progress().SetFraction(static_cast<double>(done) / space.size());
  });
  tree.second_wins = by_sign[0].value();
  tree.draws = by_sign[1].value();
  tree.first_wins = by_sign[2].value();
}

}  // namespace zermelo
