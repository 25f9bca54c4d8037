// Left-truncatable binary primes. From 1, a move puts some zeros and then a 1 on the left so that
// the value stays prime, within a shared budget of zeros. The last player able to move scores the
// value.

#include <string>

#include "core/base/primes.h"
#include "core/games/builtin.h"

namespace zermelo {
namespace {

class TruncatablePrimesReferee final : public Referee {
 public:
  TruncatablePrimesReferee(int64_t zeros, Budget& budget)
      : zeros_(zeros), budget_(budget), primes_(budget) {}

  void Moves(PositionView position, MoveVisitor visit) override {
    const mpz_class value = UnpackInteger(position).ToMpz();
    const mpz_class size = abs(value);
    const size_t length = size == 0 ? 0 : mpz_sizeinbase(size.get_mpz_t(), 2);
    const auto zeros_used = static_cast<int64_t>(length - mpz_popcount(size.get_mpz_t()));
    for (int64_t gap = 0; gap <= zeros_ - zeros_used; ++gap) {
      budget_.Poll();
      const mpz_class longer = value + (mpz_class(1) << (length + gap));
      if (!primes_.IsPrime(longer)) continue;
      const Position target = PackInteger(1 - TurnOf(position), Integer(longer));
      if (!visit({target, kNoPoints, [&] { return longer.get_str(); }})) return;
    }
  }

  Integer Stuck(PositionView position) override { return -UnpackInteger(position); }

  std::string Show(PositionView position) override {
    return "value=" + UnpackInteger(position).ToString();
  }

 private:
  int64_t zeros_;
  Budget& budget_;
  PrimeTester primes_;
};

class TruncatablePrimes final : public Game {
 public:
  explicit TruncatablePrimes(const NamedData& parameters)
      : zeros_(BoundedOr(parameters, "zeros", 4, 0, PrimeTester::kMostBits)) {}

  Traits traits() const override {
    return {.scored = true, .turn_matters = false, .always_ends = true};
  }

  Position Start(const NamedData& fields, int turn, Budget& /*budget*/) const override {
    return PackInteger(turn, IntegerOr(fields, "value", 1));
  }

  std::vector<Datum> Parameters() const override { return {Datum::Int(zeros_)}; }

  std::vector<Datum> Fields(PositionView position) const override {
    return {Datum::Int(UnpackInteger(position))};
  }

  std::unique_ptr<Referee> NewReferee(Budget& budget) const override {
    return std::make_unique<TruncatablePrimesReferee>(zeros_, budget);
  }

 private:
  int64_t zeros_;
};

}  // namespace

std::shared_ptr<const Definition> DefineTruncatablePrimes() {
  return DefineGame(
      {.name = "truncatable-primes",
       .title = "Left-truncatable binary primes",
       .description =
           "From 1, put some zeros and then a 1 on the left so that the value stays prime, with a "
           "shared\nbudget of zeros. A census counts these primes and finds the largest.",
       .parameters = {{.name = "zeros", .help = "zeros that a value may contain"}},
       .fields = {{.name = "value", .help = "the number so far"}},
       .int_labels = true,
       .scored = true},
      [](const NamedData& parameters) { return std::make_unique<TruncatablePrimes>(parameters); });
}

}  // namespace zermelo
