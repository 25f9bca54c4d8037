#include "core/rules/runtime/classes/attribute_names.h"

#include <algorithm>

#include "core/base/budget.h"
#include "core/rules/ir/program.h"
#include "core/rules/runtime/hot/dynamic.h"
#include "core/rules/runtime/hot/sequences.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/strings.h"

namespace zermelo::rules {

bool NameIs(Word name, std::string_view spelling) {
  const std::span<const Word> codes = ItemsOf(name);
  for (size_t i = 0; i < spelling.size(); ++i) {
    const auto byte = static_cast<unsigned char>(spelling[i]);
    if (byte >= 0x80) return ToUtf8(name) == spelling;
    if (i == codes.size() || codes[i] != Small(byte)) return false;
  }
  return codes.size() == spelling.size();
}

Word InternName(Runtime& runtime, std::string_view spelling) {
  runtime.budget.Poll();
  for (const Program::Constant& constant : runtime.program.constants) {
    const Word word = WordOf(constant.object);
    if (IsText(word) && NameIs(word, spelling)) return word;
  }
  return FromUtf8(runtime.heap, spelling);
}

size_t IndexOfName(std::span<const Word> words, Word name, size_t stride) {
  for (size_t i = 0; i < words.size(); i += stride) {
    if (words[i] == name) return i;
  }
  for (size_t i = 0; i < words.size(); i += stride) {
    if (std::ranges::equal(ItemsOf(words[i]), ItemsOf(name))) return i;
  }
  return words.size();
}

const Word* FindNamed(std::span<const Word> pairs, std::string_view name) {
  for (size_t i = 0; i < pairs.size(); i += 2) {
    if (NameIs(pairs[i], name)) return &pairs[i + 1];
  }
  return nullptr;
}

void PutNamed(Runtime& runtime, Word holder, Word name, Word held) {
  RequireChangeable(holder);
  Object& object = ObjectOf(holder);
  const size_t first = object.kind == Object::Kind::kInstance ? 1 : 0;
  const size_t at = first + IndexOfName(object.span().subspan(first), name, 2);
  if (at == object.size) {
    runtime.heap.Reserve(object, at + 2);
    object.size += 2;
    object.items[at] = name;
  }
  object.items[at + 1] = held;
}

Word ListOfNames(Runtime& runtime, Word names) {
  if (!IsText(names)) return WordOf(ListOfItems(runtime, names));
  const auto separates = [](Word code) { return code == Small(',') || code <= Small(' '); };
  Object& list = runtime.heap.New(Object::Kind::kList, 0);
  const std::span<const Word> codes = ItemsOf(names);
  for (auto at = codes.begin(); at != codes.end();) {
    const auto end = std::find_if(at, codes.end(), separates);
    if (end != at) Append(runtime, list, NewObject(runtime, Object::Kind::kText, {at, end}));
    at = std::find_if_not(end, codes.end(), separates);
  }
  return WordOf(list);
}

void AppendSpellings(std::span<const Word> words, size_t stride, std::vector<std::string>& out) {
  for (size_t i = 0; i < words.size(); i += stride) out.push_back(ToUtf8(words[i]));
}

}  // namespace zermelo::rules
