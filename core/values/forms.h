#pragma once

#include <optional>
#include <span>

#include "core/values/form_order.h"
#include "core/values/form_store.h"

namespace zermelo {

// Who wins a game in which the last move wins.
enum class OutcomeClass { kLeft, kRight, kNext, kPrevious };

// The arithmetic of canonical forms. It remembers its results, and nothing in it recurses. All that
// it is given and gives is canonical. If a call throws, what was kept is still true. Not
// thread-safe.
class Forms {
 public:
  // `work` must outlive it.
  explicit Forms(WorkLimit& work);

  // The canonical form of the game that has these options.
  Form Make(FormOptions options);

  Form Sum(Form g, Form h);
  Form Sum(std::span<const Form> forms);
  Form Negative(Form form);

  OutcomeClass OutcomeOf(Form form);

  FormStore& store() { return store_; }
  FormOrder& order() { return order_; }

 private:
  std::optional<Form> AsNimber(const FormOptions& options);
  std::optional<Form> AsNumber(const FormOptions& options);
  void DropDominated(FormList& options, int side);
  void BypassReversible(Form game, FormList& options, int side);
  std::optional<Form> FindSum(Form g, Form h);
  bool TrySum(Form g, Form h);

  FormStore store_;
  FormOrder order_;
  FormMap<Form> canonical_;  // Of forms that have no dominated option.
  FormMap<Form> sums_;
  FormMap<Form> negatives_;
  Array<std::array<Form, 2>> agenda_;  // Sums to make, the last first.
};

}  // namespace zermelo
