// `text % values`, where each field is %[(key)][flags][width][.precision]type

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string_view>

#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/hot/dynamic.h"
#include "core/rules/runtime/numbers/number_conversion.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/format.h"
#include "core/rules/runtime/text/format_style.h"
#include "core/rules/runtime/text/repr.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

class PercentFormatter {
 public:
  PercentFormatter(Runtime& runtime, Word text, Word values)
      : runtime_(runtime), text_(text), values_(values), scanner_(ItemsOf(text)) {
    unused_ = Is(values, Object::Kind::kTuple) ? ItemsOf(values) : std::span(&values_, 1);
  }

  Word Run() {
    TextBuilder result(runtime_.heap);
    result.Add(scanner_.TakeUntil("%"));
    while (scanner_.TakeOneOf("%") != 0) {
      if (scanner_.TakeOneOf("%") != 0) {
        result.AddAscii("%");
      } else {
        result.Add(ItemsOf(TakeField()));
      }
      result.Add(scanner_.TakeUntil("%"));
    }
    if (!unused_.empty() && !HasKeys()) Fail("is given more values than it has fields");
    return result.Finish();
  }

 private:
  [[noreturn]] void Fail(std::string_view cause) const {
    throw Fault(fmt::format("the format {} {}", QuoteForMessage(ItemsOf(text_)), cause));
  }

  // As in Python, whatever takes a subscript counts, except a tuple and a string.
  bool HasKeys() const {
    return Is(values_, Object::Kind::kDict) || Is(values_, Object::Kind::kList) ||
           FindSpecial(runtime_, values_, "__getitem__") != kUnset;
  }

  Word NextValue() {
    if (unused_.empty()) Fail("has more fields than it is given values");
    const Word value = unused_[0];
    unused_ = unused_.subspan(1);
    return value;
  }

  Word TakeField() {
    if (scanner_.TakeOneOf("(") != 0) TakeKey();
    FormatStyle style;
    bool pads_with_zeros = false;
    while (const char flag = scanner_.TakeOneOf("-+ #0")) {
      if (flag == '-') style.align = '<';
      if (flag == '+' || (flag == ' ' && style.sign == 0)) style.sign = flag;
      if (flag == '#') style.is_alternate = true;
      if (flag == '0') pads_with_zeros = true;
    }
    const int64_t width = TakeSize();
    if (width < 0) style.align = '<';
    style.width = std::abs(width);
    if (scanner_.TakeOneOf(".") != 0) style.precision = std::max<int64_t>(TakeSize(), 0);
    scanner_.TakeOneOf("hlL");
    style.type = scanner_.TakeOneOf("srcdiuoxXeEfFgG");
    if (style.type == 0) Fail("has a % that begins no field; write one such as %s or %d, or %%");
    if (style.type == 'c') return StyleCharacter(NextValue(), style);
    if (style.type == 's' || style.type == 'r') {
      return StyleText(runtime_, ItemsOf(Str(runtime_, NextValue(), Bool(style.type == 'r'))),
                       style);
    }
    if (pads_with_zeros && style.align != '<') {
      style.fill = Small('0');
      style.align = '=';
    }
    return StyleNumber(NextValue(), style);
  }

  // Its value becomes the only one that is left. Brackets within it must pair off.
  void TakeKey() {
    if (!HasKeys()) Fail("has a field with a key, so it needs a dict");
    const TextSpan start = scanner_.rest();
    for (int open = 1; open > 0;) {
      scanner_.TakeUntil("()");
      if (scanner_.at_end()) Fail("has a ( that is not closed");
      open += scanner_.TakeOneOf("()") == '(' ? 1 : -1;
    }
    const TextSpan key = start.first(start.size() - scanner_.rest().size() - 1);
    keyed_value_ = SubscriptAnything(runtime_, values_, NewText(runtime_.heap, key));
    unused_ = {&keyed_value_, 1};
  }

  // A width or a precision. Only one that "*" stands for can be negative.
  int64_t TakeSize() {
    if (scanner_.TakeOneOf("*") == 0) return std::max<int64_t>(scanner_.TakeCount(), 0);
    const int64_t size = Saturate(ExpectInt(runtime_, NextValue(), "the value for * in a format"));
    CheckItemCount(std::abs(size));
    return size;
  }

  Word StyleCharacter(Word value, const FormatStyle& style) {
    const Word plain = Plain(runtime_, value);
    if (IsText(plain) && ObjectOf(plain).size != 1) Fail("needs one character for %c");
    const Word code =
        IsText(plain) ? ItemsOf(plain)[0] : ExpectIndex(runtime_, value, "the value for %c");
    return StyleInt(runtime_, code, style);
  }

  Word StyleNumber(Word value, const FormatStyle& style) {
    if (style.type == 'd' || style.type == 'i' || style.type == 'u') {
      return StyleInt(runtime_, NumberAsInt(runtime_, value, "the value for %d"), style);
    }
    if (style.type == 'o' || style.type == 'x' || style.type == 'X') {
      return StyleInt(runtime_, ExpectIndex(runtime_, value, "the value for %x or %o"), style);
    }
    const Word number = ExpectNumber(runtime_, value, "the value for %e, %f or %g");
    return StyleFloat(runtime_, ToDouble(number), style);
  }

  Runtime& runtime_;
  Word text_;
  Word values_;
  Word keyed_value_ = kNone;
  std::span<const Word> unused_;
  TextScanner scanner_;
};

}  // namespace

Word FormatWithPercent(Runtime& runtime, Word text, Word values) {
  return PercentFormatter(runtime, text, values).Run();
}

}  // namespace zermelo::rules
