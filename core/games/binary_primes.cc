// Binary primes (Sunday Times Teaser 3167). A 1 lies on the table, and each player has some zero
// cards and any number of ones. A move puts a card on the left, so that the row's value in binary
// is prime. The last player able to move scores that value.

#include <algorithm>
#include <string>

#include "core/base/primes.h"
#include "core/games/builtin.h"

namespace zermelo {
namespace {

constexpr int64_t kMostCards = 1'000'000'000;

struct State {
  int turn = 0;
  int64_t cards = 0;
  int64_t mine = 0;  // Zero cards of the player to move.
  int64_t theirs = 0;
  Integer value;

  // | cards, turn | theirs, mine | value ... |
  static State From(PositionView words) {
    Words rest = words.subspan(2);
    return {TurnOf(words), static_cast<int64_t>(words[0] >> 1), static_cast<uint32_t>(words[1]),
            static_cast<int64_t>(words[1] >> 32), TakeInteger(rest)};
  }
  void PackInto(Position& words) const {
    words.resize(2);
    words[0] = cards << 1 | turn;
    words[1] = theirs << 32 | mine;
    AppendInteger(value, words);
  }
};

class BinaryPrimesReferee final : public Referee {
 public:
  explicit BinaryPrimesReferee(Budget& budget) : primes_(budget) {}

  void Moves(PositionView position, MoveVisitor visit) override { MovesFrom(position, 0, visit); }

  void MovesFrom(PositionView position, size_t first, MoveVisitor visit) override {
    const State now = State::From(position);
    const auto offer = [&](const char* label, const Integer& value, int64_t zeros_left) {
      State{1 - now.turn, now.cards + 1, now.theirs, zeros_left, value}.PackInto(target_);
      return visit({target_, kNoPoints, [&] { return std::string(label); }});
    };
    const size_t zero_moves = now.mine > 0 ? 1 : 0;
    if (first < zero_moves && !offer("0", now.value, now.mine - 1)) return;
    if (first > zero_moves) return;
    PrimeTester::CheckSize(now.cards);
    const mpz_class longer = now.value.ToMpz() + (mpz_class(1) << now.cards);
    if (primes_.IsPrime(longer)) offer("1", Integer(longer), now.mine);
  }

  Integer Stuck(PositionView position) override { return -State::From(position).value; }

  std::string Show(PositionView position) override {
    const State state = State::From(position);
    std::string digits = state.value.ToMpz().get_str(2);
    const size_t width = std::max<size_t>(state.cards, digits.size());
    return digits.insert(state.value < 0 ? 1 : 0, width - digits.size(), '0');
  }

 private:
  PrimeTester primes_;
  Position target_;
};

class BinaryPrimes final : public Game {
 public:
  explicit BinaryPrimes(const NamedData& parameters)
      : zeros_(BoundedOr(parameters, "zeros", 2, 0, kMostCards)) {}

  Traits traits() const override {
    return {.scored = true, .turn_matters = false, .always_ends = true};
  }

  Position Start(const NamedData& fields, int turn, Budget& /*budget*/) const override {
    Position start;
    State{turn, BoundedOr(fields, "cards", 1, 0, PrimeTester::kMostBits),
          BoundedOr(fields, "mine", zeros_, 0, zeros_),
          BoundedOr(fields, "theirs", zeros_, 0, zeros_), IntegerOr(fields, "value", 1)}
        .PackInto(start);
    return start;
  }

  std::vector<Datum> Parameters() const override { return {Datum::Int(zeros_)}; }

  std::vector<Datum> Fields(PositionView position) const override {
    const State state = State::From(position);
    return {Datum::Int(state.value), Datum::Int(state.cards), Datum::Int(state.mine),
            Datum::Int(state.theirs)};
  }

  std::unique_ptr<Referee> NewReferee(Budget& budget) const override {
    return std::make_unique<BinaryPrimesReferee>(budget);
  }

  // Nobody is stuck while holding a zero.
  LeastSize LeastSizeFrom(PositionView position) const override {
    const State state = State::From(position);
    const auto plies = static_cast<double>(2 * std::min(state.mine, state.theirs));
    return {.positions = plies, .plies = plies};
  }

 private:
  int64_t zeros_;
};

}  // namespace

std::shared_ptr<const Definition> DefineBinaryPrimes() {
  return DefineGame(
      {.name = "binary-primes",
       .title = "Binary primes",
       .description = "Put a 0 or a 1 to the left of the cards so that their value stays prime.\n"
                      "The last player able to move scores that value.",
       .parameters = {{.name = "zeros", .help = "zero cards per player"}},
       .fields = {{.name = "value", .help = "the value of the cards on the table"},
                  {.name = "cards", .help = "how many there are"},
                  {.name = "mine", .help = "zero cards of the player to move"},
                  {.name = "theirs", .help = "zero cards of the other player"}},
       .int_labels = true,
       .scored = true},
      [](const NamedData& parameters) { return std::make_unique<BinaryPrimes>(parameters); });
}

}  // namespace zermelo
