#include "core/rules/runtime/routines.h"

#include <utility>

#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/coding/layout.h"
#include "core/rules/runtime/coding/recent_calls.h"
#include "core/rules/runtime/containers/compare.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/containers/iteration.h"
#include "core/rules/runtime/containers/sequences.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/hot/dynamic.h"
#include "core/rules/runtime/hot/sets.h"
#include "core/rules/runtime/hot/signature.h"
#include "core/rules/runtime/hot/texts.h"
#include "core/rules/runtime/moves.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/operators.h"
#include "core/rules/runtime/text/format.h"
#include "core/rules/runtime/text/repr.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/runtime/work.h"

namespace zermelo::rules {
namespace {

template <char kLetter>
decltype(auto) FromWord(Word word) {
  if constexpr (kLetter == 'o') {
    return ObjectOf(word);
  } else if constexpr (kLetter == 'n') {
    return SmallValue(word);
  } else if constexpr (kLetter == 'b') {
    return word == kTrue;
  } else {
    return word;
  }
}

Word ToWord(Word word) { return word; }
Word ToWord(int64_t number) { return Small(number); }
Word ToWord(bool truth) { return Bool(truth); }
Word ToWord(const Object& object) { return WordOf(object); }

template <Signature kSignature, typename Caller>
Word CallWithWords(Runtime& runtime, Word a, Word b, Word c, Word d) {
  const std::array words = {a, b, c, d};
  return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    decltype(auto) result =
        Caller()(runtime, FromWord<kSignature.letters[kIndex]>(words[kIndex])...);
    static_assert(HasLetter<decltype(result)>(kSignature.result()));
    return ToWord(result);
  }(std::make_index_sequence<kSignature.kArity>());
}

}  // namespace

#define ZERMELO_PLAIN(name, signature) CallWithWords<signature, decltype(ZERMELO_CALLER(name))>,
// NOLINTNEXTLINE(bugprone-macro-parentheses): it names a template.
#define ZERMELO_ON_WORDS(name, signature) ZERMELO_PLAIN(name<Word>, signature)
constinit const decltype(kRoutines) kRoutines = {
    ZERMELO_ROUTINES(ZERMELO_PLAIN, ZERMELO_PLAIN, ZERMELO_ON_WORDS, ZERMELO_ON_WORDS)};

}  // namespace zermelo::rules
