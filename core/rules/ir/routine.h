// The operations that are calls into the runtime. This is their only list: the enum, the
// interpreter's table and native code's bitcode are all made from it.
//
// A row names a function of the runtime and gives its signature: a letter for each argument, a
// colon, and a letter for the result. The function may also take a Runtime& first.
//
//     i  an int: Int       o  an object: Object&     n  a count or a constant: int64_t
//     s  a set: Set        w  any value: Word        b  a truth: bool
//
// The kind of row says how native code runs it.
//
//     CALL    It calls the function. Every argument is a Word.
//     INLINE  The function is in runtime/hot, and is inlined.
//     INT     Likewise, but it is a template on Int, which is how ints are held.
//     SET     Likewise on Set.

#pragma once

#include <array>
#include <cstdint>

// A "sequence" is a list, a tuple or a string.
// clang-format off
#define ZERMELO_ROUTINES(CALL, INLINE, INT, SET)                                              \
  INT(Power, "ii:i")            /* base, exponent */                                          \
  CALL(PowerMod, "www:w")       /* base, exponent, modulus */                                 \
  CALL(Gcd, "ww:w")                                                                           \
  CALL(Lcm, "ww:w")                                                                           \
  INT(Isqrt, "i:i")                                                                           \
  CALL(Comb, "ww:w")                                                                          \
  CALL(Factorial, "w:w")                                                                      \
  INT(BitLength, "i:n")                                                                       \
  INT(BitCount, "i:n")                                                                        \
  CALL(IsPrime, "w:w")                                                                        \
                                                                                              \
  INLINE(Append, "ow:w")        /* list, item */                                              \
  CALL(Extend, "ww:w")          /* list, sequence: the list itself, or a new tuple */         \
  CALL(Refill, "ww:w")          /* list, sequence: the same, with the items replaced */       \
  CALL(Pop, "ww:w")             /* list, index */                                             \
  INT(SetItem, "oiw:w")         /* list, index, item */                                       \
  INT(Put, "oiw:o")             /* sequence, index, item: a new list */                       \
  CALL(Copy, "ww:w")            /* sequence or set, Object::Kind: a new list or tuple */      \
  INLINE(Concat, "oo:o")                                                                      \
  CALL(Repeat, "ww:w")          /* sequence, count */                                         \
  INLINE(Slice, "owww:o")       /* sequence, start, stop, step, any of which may be None */   \
  INLINE(Splice, "owow:o")      /* whole, stop, piece, start */                               \
  INLINE(Sort, "ow:o")          /* list, reverse: in place */                                 \
  INLINE(Find, "ow:n")          /* list or tuple of ints, int: the first index, or -1 */      \
  INLINE(Count, "ow:n")                                                                       \
  INLINE(Has, "ow:b")           /* whether Find would find it */                              \
  INLINE(FindAnything, "ow:n")  /* Find and Count, for any items */                           \
  INLINE(CountAnything, "ow:n")                                                               \
  CALL(SortBy, "www:w")         /* list, keys, reverse: in place */                           \
  INLINE(Unpack, "onw:w")       /* sequence, least, most or None: fails at another length */  \
                                                                                              \
  INT(RangeLength, "iii:i")     /* start, stop, step */                                       \
  INT(RangeContains, "iiii:b")  /* start, stop, step, n */                                    \
  CALL(RangeToList, "www:w")    /* start, stop, step */                                       \
  INT(RangeItem, "iiii:i")      /* start, stop, step, index */                                \
                                                                                              \
  SET(SetOf, "w:s")                                                                           \
  SET(ToSet, "o:s")             /* list or tuple */                                           \
  SET(SetSize, "s:n")                                                                         \
  SET(SetSum, "s:w")                                                                          \
  SET(SetContains, "sw:b")                                                                    \
  SET(Union, "ss:s")                                                                          \
  SET(Intersection, "ss:s")                                                                   \
  SET(Difference, "ss:s")                                                                     \
  SET(SymmetricDifference, "ss:s")                                                            \
                                                                                              \
  INLINE(Character, "w:o")      /* the code of an item of a string */                         \
  INLINE(OnlyCode, "o:n")                                                                     \
  CALL(Chr, "w:w")                                                                            \
  CALL(Ord, "w:w")                                                                            \
  CALL(ParseInt, "ww:w")        /* string, base */                                            \
  CALL(FindText, "ww:w")        /* string, string: the first index, or -1 */                  \
  CALL(CountText, "ww:w")                                                                     \
  CALL(Join, "ww:w")            /* string, list or tuple of strings */                        \
  CALL(Str, "ww:w")             /* value, whether as repr */                                  \
  CALL(Format, "ww:w")          /* value, format */                                           \
                                                                                              \
  /* For values whose types are not known. The runtime's headers describe them. */            \
  INT(BoolToInt, "b:i") INLINE(AsInt, "ww:w") CALL(AsText, "ww:w") CALL(AsState, "ww:w")      \
  INLINE(Listed, "w:o") CALL(ToIntSet, "ww:w") CALL(NewSet, "ww:w") CALL(DictOf, "w:w")       \
  INLINE(Operate, "nww:w") CALL(Update, "wwww:w") CALL(OperateOnOne, "ww:w")                  \
  INLINE(Relate, "nww:b") INLINE(Same, "ww:b") CALL(Contains, "ww:w") CALL(LengthOf, "w:w")   \
  INLINE(Subscript, "ww:w") CALL(SetSubscript, "www:w") CALL(DeleteSubscript, "ww:w")         \
  CALL(SliceOf, "ww:w") CALL(SetSlice, "www:w") CALL(Iterate, "w:w") INLINE(Step, "wn:w")     \
  CALL(GetAttribute, "www:w") CALL(SetAttribute, "www:w") INLINE(SetCell, "ow:w")             \
  CALL(CallMethod, "wwww:w") CALL(DictFrom, "w:w") INLINE(DictGet, "www:w")                   \
  INLINE(Recall, "www:w") CALL(Remember, "wwww:w") INLINE(CombineWithInts, "www:w")           \
  CALL(MakeClass, "www:w") CALL(DefaultOfField, "w:w")                                        \
  CALL(EqualityOperator, "www:w") INLINE(EqualAsItems, "ww:b") CALL(SpendWork, "www:w")       \
                                                                                              \
  CALL(AsMove, "w:w") CALL(AsLabel, "w:w") CALL(AsEnding, "w:w") INLINE(GoesAgain, "ww:b")    \
  CALL(NamedChanges, "w:w") INLINE(Opposite, "w:w")                                           \
  CALL(Store, "ww:w")           /* value, index of a field: the value as the field holds it */

// clang-format on

namespace zermelo::rules {

#define ZERMELO_ROW(name, signature) k##name,
enum class Routine : uint8_t {
  ZERMELO_ROUTINES(ZERMELO_ROW, ZERMELO_ROW, ZERMELO_ROW, ZERMELO_ROW)
};
#undef ZERMELO_ROW

#define ZERMELO_ROW(name, signature) #name,
inline constexpr std::array kRoutineNames = {
    ZERMELO_ROUTINES(ZERMELO_ROW, ZERMELO_ROW, ZERMELO_ROW, ZERMELO_ROW)};
#undef ZERMELO_ROW

#define ZERMELO_ROW(name, signature) sizeof(signature) - 3,
inline constexpr std::array kRoutineArities = {
    ZERMELO_ROUTINES(ZERMELO_ROW, ZERMELO_ROW, ZERMELO_ROW, ZERMELO_ROW)};
#undef ZERMELO_ROW

}  // namespace zermelo::rules
