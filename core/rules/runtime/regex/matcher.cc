// A backtracking matcher. One stack holds both the choices that are still open and the old values
// of registers, so going back to a choice undoes all that came after it. Only a lookaround
// recurses, and no deeper than the pattern's brackets.

#include "core/rules/runtime/regex/matcher.h"

#include <algorithm>

#include "core/rules/runtime/hot/ints.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/regex/matches.h"
#include "core/rules/runtime/text/characters.h"

namespace zermelo::rules {
namespace {

using enum RegexStep::Kind;

bool IsWordCode(Word code) { return IsLetterCode(code) || IsDigitCode(code) || code == Small('_'); }

bool MemberHas(RegexStep member, Word code, bool is_any_case) {
  if (member.kind == kRange) {
    const auto has = [&](Word form) { return form >= Small(member.a) && form <= Small(member.b); };
    return has(code) || (is_any_case && (has(LowerCode(code)) || has(UpperCode(code))));
  }
  const bool is_wanted = member.a >= 'a';
  switch (member.a | ' ') {
    case 'd':
      return IsDigitCode(code) == is_wanted;
    case 's':
      return IsSpaceCode(code) == is_wanted;
    default:
      return IsWordCode(code) == is_wanted;
  }
}

int PlaceInText(const Runtime& runtime, Word place, int64_t size, int64_t otherwise) {
  if (place != kUnset) otherwise = Saturate(ExpectInt(runtime, place, "a place in the string"));
  return static_cast<int>(std::clamp<int64_t>(otherwise, 0, size));
}

}  // namespace

Matcher::Matcher(Runtime& runtime, Word pattern, Word text, Word start, Word end)
    : runtime_(runtime),
      steps_(ObjectOf(PatternOf(pattern).steps).items),
      marks_(2 * static_cast<int>(SmallValue(PatternOf(pattern).groups) + 1)),
      large_stack_(runtime.budget) {
  text = ExpectText(runtime, text, "the text to search");
  const int64_t size = ObjectOf(text).size;
  text_ = ItemsOf(text).first(PlaceInText(runtime, end, size, size));
  start_ = PlaceInText(runtime, start, size, 0);

  const size_t words = kMarksOfMatch + marks_ + 2 * SmallValue(PatternOf(pattern).loops);
  const std::span<Word> room(runtime.heap.Allocate(words), words);
  room[kPatternOfMatch] = pattern;
  room[kTextOfMatch] = text;
  match_ = room.first(kMarksOfMatch + marks_);
  registers_ = room.subspan(kMarksOfMatch);
}

Word Matcher::Next(Reach reach) {
  reach_ = reach;
  depth_ = 0;
  std::ranges::fill(registers_, Small(-1));
  for (; start_ <= std::ssize(text_); ++start_) {
    if (const int end = Run(0, start_); end >= 0) {
      registers_[0] = Small(start_);
      registers_[1] = Small(end);
      barred_end_ = end == start_ ? end : -1;
      start_ = end;
      return NewObject(runtime_, Object::Kind::kRecord, match_, Class::kMatch);
    }
    if (reach != Reach::kAnywhere) break;
  }
  return kNone;
}

int Matcher::Run(int step, int at) {
  const size_t floor = depth_;
  while (true) {
    runtime_.budget.Poll();
    const bool is_last = RegexStep::In(steps_[step]).kind >= kEndLook;
    if (Advance(step, at)) {
      if (is_last) return at;
      continue;
    }
    for (; depth_ > floor && stack_[depth_ - 1].step < 0; --depth_) {
      registers_[~stack_[depth_ - 1].step] = Small(stack_[depth_ - 1].at);
    }
    if (depth_ == floor) return -1;
    Retreat& choice = stack_[depth_ - 1];
    step = choice.step;
    at = choice.at--;
    if (at == choice.least) --depth_;
  }
}

bool Matcher::Advance(int& step, int& at) {
  const int own = step++;
  const RegexStep now = RegexStep::In(steps_[own]);
  const auto [kind, a, b] = now;
  switch (kind) {
    case kCharacter:
    case kSet:
      step += a;
      return Takes(own, at++);
    case kAnchor:
      return IsAtAnchor(a, at);
    case kMark:
      Set(a, at);
      return true;
    case kReference:
      return TakeReference(now, at);
    case kEither:
      Push({own + b, at, at});
      return true;
    case kJump:
      step = own + b;
      return true;
    case kRun: {
      const int from = at;
      while (at - from < b && Takes(step, at)) ++at;
      step += 1 + RegexStep::In(steps_[step]).a;
      if (at > from + a) Push({step, at - 1, from + a});
      return at >= from + a;
    }
    case kEnterLoop:
      Set(marks_ + 2 * a, 0);
      Set(marks_ + 2 * a + 1, -1);
      return true;
    case kGreedyLoop:
    case kLazyLoop:
      step = ChooseRound(own, at);
      return true;
    case kLook:
    case kLookNot:
      step = own + b;
      return Look(own + 1, at - a) == (kind == kLook);
    case kEnd:
      return at != barred_end_ && (reach_ != Reach::kWhole || at == std::ssize(text_));
    default:
      return true;
  }
}

bool Matcher::Takes(int step, int at) const {
  if (at >= std::ssize(text_)) return false;
  const RegexStep test = RegexStep::In(steps_[step]);
  if (test.kind == kCharacter) return text_[at] == Small(test.b);
  runtime_.budget.Poll();
  const bool is_member = std::ranges::any_of(std::span(steps_ + step + 1, test.a), [&](Word word) {
    return MemberHas(RegexStep::In(word), text_[at], (test.b & RegexStep::kAnyCase) != 0);
  });
  return is_member != ((test.b & RegexStep::kNegated) != 0);
}

bool Matcher::IsAtAnchor(int anchor, int at) const {
  const int64_t left = std::ssize(text_) - at;
  switch (anchor) {
    case 'A':
    case '^':
      return at == 0;
    case '<':
      return at == 0 || text_[at - 1] == Small('\n');
    case 'Z':
      return left == 0;
    case '$':
      return left == 0 || (left == 1 && text_[at] == Small('\n'));
    case '>':
      return left == 0 || text_[at] == Small('\n');
    default: {
      const bool is_edge =
          (at > 0 && IsWordCode(text_[at - 1])) != (left > 0 && IsWordCode(text_[at]));
      return !text_.empty() && is_edge == (anchor == 'b');
    }
  }
}

bool Matcher::TakeReference(RegexStep reference, int& at) const {
  const int mark = 2 * reference.a;
  const int size = Get(mark + 1) - Get(mark);
  if (Get(mark + 1) < 0 || size < 0 || at + size > std::ssize(text_)) return false;
  const auto form = [&](Word code) { return reference.b != 0 ? LowerCode(code) : code; };
  at += size;
  return std::ranges::equal(text_.subspan(Get(mark), size), text_.subspan(at - size, size), {},
                            form, form);
}

// Gives the next step. A round that takes nothing is the last, unless more are required.
int Matcher::ChooseRound(int step, int at) {
  const RegexStep loop = RegexStep::In(steps_[step]);
  const RegexStep bounds = RegexStep::In(steps_[step + 1]);
  const int counter = marks_ + 2 * loop.a;
  const int rounds = Get(counter);
  const int body = step + 2;
  const int after = step + loop.b;
  if (rounds == bounds.b || Get(counter + 1) == at) return after;
  Set(counter, rounds + 1);
  if (rounds < bounds.a) return body;
  Set(counter + 1, at);
  Push({loop.kind == kLazyLoop ? body : after, at, at});
  return loop.kind == kLazyLoop ? after : body;
}

// The first way to match is final, so its choices are dropped, but its marks can still be undone.
bool Matcher::Look(int step, int at) {
  const size_t floor = depth_;
  if (at < 0 || Run(step, at) < 0) return false;
  depth_ -= std::ranges::remove_if(stack_.subspan(floor, depth_ - floor), [](Retreat retreat) {
              return retreat.step >= 0;
            }).size();
  return true;
}

void Matcher::Push(Retreat retreat) {
  if (depth_ == stack_.size()) {
    large_stack_.Resize(2 * depth_);
    if (depth_ == first_stack_.size()) std::ranges::copy(first_stack_, large_stack_.begin());
    stack_ = {large_stack_.begin(), large_stack_.size()};
  }
  stack_[depth_++] = retreat;
}

void Matcher::Set(int index, int number) {
  Push({~index, Get(index), 0});
  registers_[index] = Small(number);
}

}  // namespace zermelo::rules
