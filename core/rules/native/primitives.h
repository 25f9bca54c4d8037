// The functions that native code inlines for anything but a Routine: the IR's other instructions,
// changes of form, packing and moves. The rows are as in ir/routine.h, with two more letters:
//
//     p  a pointer          v  no result

#pragma once

#include <cstdint>

// clang-format off
#define ZERMELO_PRIMITIVES(INLINE, INT, SET)                                                    \
  /* In the order of Op. */                                                                     \
  INT(Add, "ii:i") INT(Subtract, "ii:i") INT(Multiply, "ii:i") INT(Divide, "ii:i")              \
  INT(Modulo, "ii:i") INT(BitAnd, "ii:i") INT(BitOr, "ii:i") INT(BitXor, "ii:i")                \
  INT(ShiftLeft, "ii:i") INT(ShiftRight, "ii:i")                                                \
                                                                                                \
  INT(IntEqual, "ii:b") INT(IntLess, "ii:b") SET(SetEqual, "ss:b")                              \
  INLINE(Equal, "ww:b") INLINE(Less, "ww:b") INLINE(IsTrue, "w:b") INLINE(TextsEqual, "oo:b")   \
                                                                                                \
  INT(BoxInt, "i:w") INT(UnboxInt, "w:i") INT(FromNumber, "n:i") INT(ToNumber, "i:n")           \
  SET(BoxSet, "s:w") SET(UnboxSet, "w:s")                                                       \
                                                                                                \
  INLINE(NewSequence, "nn:o") INLINE(Length, "o:n") INT(ResolveIndex, "in:n")                   \
  INLINE(ItemsAddress, "o:p") INLINE(MembersAddress, "o:p") INLINE(CopyItems, "on:o")           \
  SET(HasNextMember, "sn:b") SET(NextMember, "sn:w") SET(MembersAfter, "s:s")                   \
  SET(CopyMembers, "sn:o")                                                                      \
                                                                                                \
  INT(CoerceToFieldInt, "pi:i") SET(CoerceToFieldSet, "ps:s") INLINE(CoerceToFieldList, "po:o") \
  INLINE(CoerceToFieldValue, "pw:w") INLINE(ReadValue, "pp:w") INLINE(WriteValue, "ppw:v")      \
  INLINE(PrepareNativeCall, "pn:n") INLINE(CallArguments, ":p") INLINE(FunctionToResume, "w:n") \
  INLINE(StartReading, "pppn:v")                                                                \
  INT(ReadInt, "pp:i") SET(ReadSet, "pp:s") INLINE(ReadList, "pp:o")                            \
  INLINE(StartFixed, "pppnn:v") INLINE(StartVarying, "ppnn:v") INLINE(FinishPosition, "p:n")    \
  INT(WriteInt, "ppi:v") SET(WriteSet, "pps:v") INLINE(WriteList, "ppo:v")                      \
  INLINE(BitsAt, "pnn:n") INLINE(ReadShort, "ppp:v") INLINE(WriteShort, "ppp:v")                \
  INLINE(ShortLength, "p:n") INLINE(ShortItem, "ppn:w") INLINE(SetShortItem, "ppnw:v")          \
  INLINE(AppendShort, "ppw:v") INLINE(SliceShort, "ppww:v")                                     \
  INLINE(ExtendShort, "ppp:v") INLINE(ExtendShortByObject, "ppo:v")                             \
  INLINE(SpliceShort, "ppwow:v") INLINE(RankOfCharacter, "pw:n")                                \
  INLINE(PackedLength, "pp:n") INLINE(PackedItem, "ppn:w") INLINE(ReplacePackedItem, "ppnw:v")  \
                                                                                                \
  INLINE(CountAndPoll, "p:v") INLINE(Require, "b:v") INLINE(CallRoutine, "nwwww:w")                     \
  INLINE(TargetBuffer, ":p") INLINE(TargetWords, ":p") INLINE(SetTargetWord, "nn:v")            \
  INLINE(HashAtom, "nn:n") INLINE(HashPiece, "nw:n")                                            \
  INLINE(AddLabel, "nn:v") INLINE(AddIntLabel, "pwn:v")                                         \
  INLINE(OfferMove, "pnbnwpnn:b")                                                               \
                                                                                                \
  INLINE(ItemOfCoordinates, "pnbb:w") INLINE(SetCoordinateOfItem, "pnwbb:v")                    \
  INLINE(ListOfCoordinates, "pnbbb:o") INLINE(SetCoordinatesOfList, "pnobb:v")                  \
  INLINE(IsSequenceOfKind, "ob:b") INLINE(OutcomeAt, "pw:n") INLINE(HasUsualHeader, "pp:b")     \
  INLINE(StartCountdown, "p:v") INLINE(CountDown, "p:v") INLINE(CountDownTerms, "pn:v")         \
  INLINE(SetTerm, "pnnpnw:v")                                                                   \
  INLINE(GlobalsAddress, ":p") INLINE(FormAddress, ":p")
// clang-format on

namespace zermelo::rules {

#define ZERMELO_ROW(name, signature) k##name,
enum class Primitive : uint8_t { ZERMELO_PRIMITIVES(ZERMELO_ROW, ZERMELO_ROW, ZERMELO_ROW) };
#undef ZERMELO_ROW

}  // namespace zermelo::rules
