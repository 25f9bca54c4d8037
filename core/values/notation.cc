// The text can be exponentially longer than the form, so its length is found first. Options are
// written in an order that does not depend on when they were made: short forms by value, and then
// the rest by length, and by a hash of their structure.

#include "core/values/notation.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <variant>
#include <vector>

namespace zermelo {
namespace {

class FormWriter {
 public:
  explicit FormWriter(Forms& forms)
      : forms_(forms), store_(forms.store()), measures_(store_.budget()) {}

  std::optional<std::string> Write(Form root) {
    const auto is_done = [&](Form form) { return measures_.Find(form) != nullptr; };
    store_.ForEachFollower(root, is_done, [&](Form form) { Measure(form); });
    const size_t length = measures_.at(root).length;
    if (length > kMostValueCharacters) return std::nullopt;
    MemoryCharge charge(store_.budget());
    charge.Add(length);
    std::string text;
    for (std::vector<Piece> rest = {root}; !rest.empty();) {
      store_.budget().Poll();
      const Piece piece = std::move(rest.back());
      rest.pop_back();
      if (const auto* literal = std::get_if<std::string>(&piece)) {
        text += *literal;
      } else {
        const std::vector<Piece> pieces = PiecesOf(std::get<Form>(piece));
        rest.insert(rest.end(), pieces.rbegin(), pieces.rend());
      }
    }
    return text;
  }

 private:
  using Piece = std::variant<std::string, Form>;

  struct Measures {
    size_t length = 0;  // Or a little over the limit.
    uint64_t hash = 0;
  };

  void Measure(Form form) {
    Measures measures;
    const auto mix = [&](uint64_t word) {
      measures.hash = WordIndex::Hash(std::array{measures.hash, word});
    };
    for (const Piece& piece : PiecesOf(form)) {
      if (const auto* literal = std::get_if<std::string>(&piece)) {
        measures.length += literal->size();
        for (const char letter : *literal) mix(letter);
      } else {
        measures.length += measures_.at(std::get<Form>(piece)).length;
        mix(measures_.at(std::get<Form>(piece)).hash);
      }
    }
    measures.length = std::min(measures.length, kMostValueCharacters + 1);
    measures_.Add(form, measures);
  }

  std::string TextOf(const ShortForm& value) {
    std::string text;
    if (value.number != Number() || value.is_number())
      text = store_.numbers().ValueOf(value.number).get_str();
    const char arrow = value.ups > 0 ? '^' : 'v';
    const int64_t arrows = std::abs(value.ups);
    text += arrows <= 2 ? std::string(arrows, arrow) : arrow + std::to_string(arrows);
    if (value.star > 0) text += '*';
    if (value.star > 1) text += std::to_string(value.star);
    return text;
  }

  std::vector<Piece> PiecesOf(Form form) {
    if (const std::optional<ShortForm> value = store_.short_form(form)) return {TextOf(*value)};
    std::vector<Piece> pieces;
    if (forms_.Negative(form) != form) {
      AddOptions("{", form, kLeft, pieces);
      AddOptions("|", form, kRight, pieces);
      pieces.emplace_back("}");
      return pieces;
    }
    const auto lefts = store_.options(form, kLeft);
    const bool is_bare = lefts.size() == 1 &&
                         (store_.is_number(lefts[0]) ||
                          (!store_.is_short(lefts[0]) && forms_.Negative(lefts[0]) != lefts[0]));
    AddOptions(is_bare ? "+-" : "+-(", form, kLeft, pieces);
    if (!is_bare) pieces.emplace_back(")");
    return pieces;
  }

  void AddOptions(const char* before, Form form, int side, std::vector<Piece>& pieces) {
    const auto options = store_.options(form, side);
    FormList sorted(options.begin(), options.end());
    std::ranges::sort(sorted, [&](Form a, Form b) { return ComesBefore(a, b); });
    for (const Form option : sorted) {
      pieces.emplace_back(std::exchange(before, ","));
      pieces.emplace_back(option);
    }
  }

  bool ComesBefore(Form a, Form b) {
    const std::optional<ShortForm> x = store_.short_form(a);
    const std::optional<ShortForm> y = store_.short_form(b);
    if (x && y) {
      return std::tuple(store_.numbers().Compare(x->number, y->number), std::abs(x->ups), x->ups,
                        x->star) < std::tuple(0, std::abs(y->ups), y->ups, y->star);
    }
    const auto rank = [&](Form form) {
      return std::tuple(!store_.is_short(form), measures_.at(form).length, measures_.at(form).hash);
    };
    return rank(a) < rank(b);
  }

  Forms& forms_;
  FormStore& store_;
  FormMap<Measures> measures_;
};

}  // namespace

std::optional<std::string> WriteForm(Forms& forms, Form form) {
  return FormWriter(forms).Write(form);
}

}  // namespace zermelo
