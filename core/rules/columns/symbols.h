// What a register holds while a formula is turned into columns, and the operations on that.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/rules/columns/column_program.h"
#include "core/rules/ir/routine.h"
#include "core/rules/ir/word.h"

namespace zermelo::rules {

struct Symbol {
  enum class Form : uint8_t {
    kUnknown,
    kTerm,
    kWord,  // A constant that is no term.
    kTuple,
    kList,  // Nothing changes it, since any lane that would is refused.
    kSet,
  };

  static Symbol Of(Term::Type type, Column column) { return {Form::kTerm, {type, column}}; }

  bool is_known() const { return form != Form::kUnknown; }
  bool is_number() const { return form == Form::kTerm && term.type != Term::Type::kWinner; }
  bool operator==(const Symbol&) const = default;

  Form form = Form::kUnknown;
  Term term;
  Word word = 0;  // For a collection, the number that Symbols gave it.
};

// Each operation gives an unknown Symbol if columns cannot do it.
class Symbols {
 public:
  explicit Symbols(ColumnProgram& columns) : columns_(columns) {}

  Symbol Constant(Word word);
  Symbol Collection(Symbol::Form form, std::vector<Symbol> items);
  // Of a short list or tuple.
  std::optional<std::vector<Symbol>> Items(const Symbol& sequence);

  Symbol Select(Column condition, const Symbol& if_true, const Symbol& if_false);
  Symbol Equal(const Symbol& a, const Symbol& b);
  Symbol Apply(ColumnOp op, const Symbol& a, const Symbol& b, Column guard);
  Symbol Item(const Symbol& sequence, const Symbol& index, Column guard);
  Symbol Call(Routine routine, const std::vector<Symbol>& arguments, Column guard);

 private:
  std::optional<std::vector<Symbol>> Members(const Symbol& set);
  Symbol Find(const std::optional<std::vector<Symbol>>& items, const Symbol& wanted);
  Symbol Has(const std::optional<std::vector<Symbol>>& items, const Symbol& wanted);
  Symbol RangeContains(const std::vector<Symbol>& arguments, Column guard);

  ColumnProgram& columns_;
  std::vector<std::vector<Symbol>> collections_;
};

}  // namespace zermelo::rules
