#pragma once

#include <cstdint>
#include <optional>

#include "core/values/form_store.h"

namespace zermelo {

// Compares forms, and remembers the answers. Not thread-safe.
class FormOrder {
 public:
  // `store` must outlive it.
  explicit FormOrder(FormStore& store)
      : store_(store), known_(store.budget()), frames_(store.budget()) {}

  // Whether g <= h: Left, moving second, wins h - g.
  bool IsAtMost(Form g, Form h);
  // Whether that side likes `a` at least as much as `b`.
  bool IsAsGood(Form a, Form b, int side) {
    return side == kLeft ? IsAtMost(b, a) : IsAtMost(a, b);
  }

 private:
  struct Frame {
    Form g;
    Form h;
    uint32_t next;  // Among Left's options of g, and then Right's of h.
  };

  std::optional<bool> LookUp(Form g, Form h);
  std::optional<Frame> NextQuestion(Frame& frame);

  FormStore& store_;
  FormMap<uint8_t> known_;
  Array<Frame> frames_;
};

}  // namespace zermelo
