// str.format, where each field is {[name or number][.attribute or [key]]...[!conversion][:format]}

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/hot/dynamic.h"
#include "core/rules/runtime/library/library.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/characters.h"
#include "core/rules/runtime/text/format.h"
#include "core/rules/runtime/text/repr.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

class BraceFormatter {
 public:
  BraceFormatter(Runtime& runtime, Word text, std::span<const Word> positional, Word named)
      : runtime_(runtime), text_(text), positional_(positional), named_(named) {}

  // `depth` counts the fields in whose formats this text lies.
  Word Expand(TextSpan text, int depth) {
    TextScanner scanner(text);
    TextBuilder result(runtime_.heap);
    result.Add(scanner.TakeUntil("{}"));
    while (const char brace = scanner.TakeOneOf("{}")) {
      if (scanner.TakeOneOf({&brace, 1}) != 0) {
        result.AddCode(Small(brace));
      } else if (brace == '{') {
        result.Add(ItemsOf(TakeField(scanner, depth)));
      } else {
        Fail("has a } that closes no field; write }} for the character");
      }
      result.Add(scanner.TakeUntil("{}"));
    }
    return result.Finish();
  }

 private:
  [[noreturn]] void Fail(std::string_view cause) const {
    throw Fault(fmt::format("the format {} {}", QuoteForMessage(ItemsOf(text_)), cause));
  }

  [[noreturn]] void FailMalformed() const {
    Fail("has a malformed field; write one such as {}, {0} or {name:>3}, or {{ for the character");
  }

  Word TakeField(TextScanner& scanner, int depth) {
    if (depth > 1) Fail("has fields nested more than two deep");
    if (scanner.at_end()) FailMalformed();
    runtime_.budget.Poll();
    Word value = TakeValue(scanner);
    if (scanner.TakeOneOf("!") != 0) {
      const char conversion = scanner.TakeOneOf("rs");
      if (conversion == 0) Fail("has an unknown conversion; write !r or !s");
      value = Str(runtime_, value, Bool(conversion == 'r'));
    }
    const char next = scanner.TakeOneOf(":}");
    if (next == 0) FailMalformed();
    return Format(
        runtime_, value,
        next == ':' ? Expand(TakeFormat(scanner), depth + 1) : NewText(runtime_.heap, {}));
  }

  // Also takes the brace that ends the field.
  TextSpan TakeFormat(TextScanner& scanner) const {
    const TextSpan start = scanner.rest();
    for (int open = 1; open > 0;) {
      scanner.TakeUntil("{}");
      if (scanner.at_end()) FailMalformed();
      open += scanner.TakeOneOf("{}") == '{' ? 1 : -1;
    }
    return start.first(start.size() - scanner.rest().size() - 1);
  }

  Word TakeValue(TextScanner& scanner) {
    constexpr std::string_view kEndsOfName = ".[!:{}";
    Word value = Argument(scanner.TakeUntil(kEndsOfName));
    while (const char opener = scanner.TakeOneOf(".[")) {
      const TextSpan name = scanner.TakeUntil(opener == '.' ? kEndsOfName : "]");
      if (name.empty() || (opener == '[' && scanner.TakeOneOf("]") == 0)) FailMalformed();
      value = opener == '[' ? Subscript(runtime_, value, KeyOf(name))
                            : GetAttribute(runtime_, value, NewText(runtime_.heap, name),
                                           Small(MethodsNamed(ToUtf8(name))));
    }
    return value;
  }

  // An int if it is all digits, and otherwise a string.
  Word KeyOf(TextSpan name) {
    const Word text = NewText(runtime_.heap, name);
    return std::ranges::all_of(name, IsDigitCode) ? ParseInt(runtime_, text, Small(10)) : text;
  }

  Word Argument(TextSpan name) {
    const Word key = name.empty() ? Small(unnumbered_++) : KeyOf(name);
    if (IsText(key)) {
      if (ClassOf(runtime_, named_) != Class::kDict) return Subscript(runtime_, named_, key);
      const Word value = DictFind(runtime_, named_, key);
      if (value == kUnset) Fail(fmt::format("is given no value for {}", QuoteForMessage(name)));
      return value;
    }
    has_numbered_ = has_numbered_ || !name.empty();
    if (has_numbered_ && unnumbered_ > 0) Fail("numbers only some fields; number all or none");
    if (Saturate(key) >= std::ssize(positional_)) Fail("is given too few values");
    return positional_[SmallValue(key)];
  }

  Runtime& runtime_;
  Word text_;
  std::span<const Word> positional_;
  Word named_;
  int64_t unnumbered_ = 0;  // How many fields so far have had no name or number.
  bool has_numbered_ = false;
};

}  // namespace

Word FormatWithBraces(Runtime& runtime, Word text, std::span<const Word> positional, Word named) {
  return BraceFormatter(runtime, text, positional, named).Expand(ItemsOf(text), 0);
}

}  // namespace zermelo::rules
