#include "core/index/affine_sum.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace zermelo {
namespace {

constexpr double kTolerance = 1e-6;
constexpr int kWeightBits = 24;

using Row = std::vector<double>;

// Gauss-Jordan elimination, a row at a time. The last column is the right-hand side.
class LinearSystem {
 public:
  // Returns false if it contradicts the rows before it.
  bool Add(Row row) {
    for (const auto& [column, pivot] : pivots_) Eliminate(column, pivot, row);
    const auto lead = std::ranges::find_if(row, [](double x) { return std::abs(x) > kTolerance; });
    if (lead >= row.end() - 1) return lead == row.end();
    const auto column = static_cast<size_t>(lead - row.begin());
    const double scale = *lead;
    for (double& x : row) x /= scale;
    for (auto& [other, pivot] : pivots_) Eliminate(column, row, pivot);
    pivots_.emplace_back(column, std::move(row));
    return true;
  }

  // An unknown that is left free is 0.
  double Solution(size_t unknown) const {
    const auto found = std::ranges::find(pivots_, unknown, &std::pair<size_t, Row>::first);
    return found == pivots_.end() ? 0 : found->second.back();
  }

 private:
  static void Eliminate(size_t column, const Row& pivot, Row& row) {
    const double factor = row[column];
    for (size_t i = 0; factor != 0 && i < row.size(); ++i) row[i] -= factor * pivot[i];
  }

  std::vector<std::pair<size_t, Row>> pivots_;
};

int64_t FactorOf(const AffineSum::Term& term, const Point& point) {
  return term.bits == 0 ? point[term.axis] : std::popcount(point[term.axis] & term.bits);
}

// The bits of a mask are counted together wherever their weights share a binary digit.
void AddTerm(const AffineSum::Term& term, std::vector<AffineSum::Term>& terms) {
  if (term.bits == 0 && term.weight != 0) terms.push_back(term);
  for (int digit = 0; term.bits != 0 && digit < kWeightBits; ++digit) {
    if ((std::abs(term.weight) >> digit & 1) == 0) continue;
    const int64_t weight = (term.weight < 0 ? -1 : 1) * (int64_t{1} << digit);
    const auto same = std::ranges::find_if(terms, [&](const AffineSum::Term& other) {
      return other.axis == term.axis && other.weight == weight;
    });
    (same == terms.end() ? terms.emplace_back(AffineSum::Term{term.axis, 0, weight}) : *same)
        .bits |= term.bits;
  }
}

}  // namespace

std::optional<AffineSum> AffineSum::Fit(std::span<const Point> points, size_t wanted,
                                        std::span<const size_t> mask_bits) {
  std::vector<Term> unknowns;
  for (size_t axis = kTurnAxis + 1; axis < mask_bits.size(); ++axis) {
    if (axis != wanted && mask_bits[axis] == 0) unknowns.push_back({axis, 0, 0});
    for (size_t bit = 0; bit < mask_bits[axis]; ++bit)
      unknowns.push_back({axis, uint64_t{1} << bit, 0});
  }
  // Any few points can be fitted.
  if (points.size() < 4 * unknowns.size()) return std::nullopt;
  LinearSystem system;
  for (const Point& point : points) {
    Row row;
    for (const Term& term : unknowns)
      row.push_back(static_cast<double>(FactorOf(term, point) - FactorOf(term, points[0])));
    row.push_back(static_cast<double>(point[wanted] - points[0][wanted]));
    if (!system.Add(std::move(row))) return std::nullopt;
  }
  AffineSum sum;
  for (size_t i = 0; i < unknowns.size(); ++i) {
    if (!(std::abs(system.Solution(i)) < (1 << kWeightBits) - 1)) return std::nullopt;
    AddTerm({unknowns[i].axis, unknowns[i].bits, std::lround(system.Solution(i))}, sum.terms);
  }
  sum.constant = static_cast<int64_t>(static_cast<uint64_t>(points[0][wanted]) - sum.At(points[0]));
  const auto fits = [&](const Point& point) { return sum.At(point) == point[wanted]; };
  if (sum.terms.empty() || !std::ranges::all_of(points, fits)) return std::nullopt;
  return sum;
}

int64_t AffineSum::At(const Point& point) const {
  uint64_t total = constant;
  for (const Term& term : terms)
    total += static_cast<uint64_t>(term.weight) * FactorOf(term, point);
  return static_cast<int64_t>(total);
}

}  // namespace zermelo
