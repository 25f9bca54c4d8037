#include "core/rules/native/packer.h"

#include <algorithm>
#include <bit>

#include "core/rules/limits.h"

namespace zermelo::rules {
namespace {

constexpr size_t kMostInlineWords = 16;
constexpr size_t kMostInlineItems = 256;

constexpr Object kFieldList = {.kind = Object::Kind::kList, .access = Object::Access::kReadOnly};

bool IsInline(const FieldLayout& field, Widths widths) {
  const bool is_small = field.small_count != 0;
  switch (field.kind) {
    case Kind::kInt:
      return is_small || !field.is_bounded ||
             (field.low + 1 < field.high && widths.HoldsInts(field));
    case Kind::kSet:
      return field.is_bounded ? is_small && widths.HoldsSets(field)
                              : widths.set_bits != Widths::kAny;
    default:
      if (!field.bits) return is_small || !field.is_bounded;
      return field.small_count > 1 && *field.most_items > 0 &&
             *field.most_items <= kMostInlineItems;
  }
}

mpz_class Mask(size_t bits) { return (mpz_class(1) << bits) - 1; }

size_t LengthBits(const FieldLayout& field) { return std::bit_width(*field.most_items); }

// The last three arguments of @take_items and @put_items.
std::string ItemArguments(const FieldLayout& field) {
  return fmt::format("i64 {}, i64 {}, i64 {}", field.low.small(), field.small_count,
                     field.item_bits.value_or(0));
}

// As many items of a list as fit one word, which are worked on as a vector.
struct Lanes {
  // The constant whose lane i is start + i * step.
  std::string Ramp(int64_t start, size_t step = 0) const {
    std::string text;
    for (size_t i = 0; i < count; ++i) {
      text += fmt::format("{}i64 {}", i == 0 ? "<" : ", ", start + static_cast<int64_t>(i * step));
    }
    return text + ">";
  }

  std::string Splat(Writer& out, const std::string& number) const {
    return out.Let("shufflevector {0} {1}, {0} poison, <{2} x i32> zeroinitializer", type,
                   out.Let("insertelement {} poison, i64 {}, i64 0", type, number), count);
  }

  size_t first;
  size_t count;
  std::string type;
};

std::vector<Lanes> LanesOf(const FieldLayout& field) {
  const size_t per_word = std::bit_floor(64 / *field.item_bits);
  std::vector<Lanes> all;
  for (size_t first = 0; first < *field.most_items; first += per_word) {
    const size_t count = std::min(per_word, *field.most_items - first);
    all.push_back({first, count, fmt::format("<{} x i64>", count)});
  }
  return all;
}

}  // namespace

Packer::Packer(const Layout& layout, Widths widths, Writer& out)
    : layout_(layout),
      widths_(widths),
      out_(out),
      width_(64 * layout.fixed_words()),
      is_inline_(layout.fixed_words() <= kMostInlineWords &&
                 std::ranges::all_of(layout.fields(), [&](const FieldLayout& field) {
                   return IsInline(field, widths);
                 })) {}

size_t Packer::Weight(const Layout& layout) {
  size_t weight = 4;
  for (const FieldLayout& field : layout.fields()) {
    weight += field.bits ? 1 : 6;
    if (field.kind == Kind::kList)
      weight += 4 + std::min(field.most_items.value_or(0), kMostInlineItems) / 4;
  }
  return weight;
}

// The given bits of %from, as an integer of `width` bits.
std::string Packer::Extract(size_t offset, size_t bits, size_t width) {
  if (bits == 0) return "0";
  const std::string lowered = out_.Let("lshr i{} %from, {}", width_, offset);
  return out_.Resize(out_.Resize(lowered, width_, bits), bits, width);
}

// `into` has only zeros there.
std::string Packer::Insert(const std::string& into, size_t into_bits, const std::string& value,
                           size_t width, size_t offset) {
  const std::string raised =
      out_.Let("shl i{} {}, {}", into_bits, out_.Resize(value, width, into_bits), offset);
  return out_.Let("or i{} {}, {}", into_bits, into, raised);
}

// The distance from the lower bound, as an i64, where the bounds are small.
std::string Packer::Offset(const FieldLayout& field, const Value& number) {
  if (field.is_bool && number.form == Form::kInt) return out_.Resize(out_.Truth(number), 1, 64);
  if (number.form != Form::kInt) {
    return out_.Let("call i64 @item_offset(i64 {}, i64 {}, i64 {})", out_.As(Form::kWord, number),
                    field.low.small(), field.small_count);
  }
  std::string offset = out_.Let(
      "sub i64 {}, {}", out_.Let("call i64 @to_i64(%int {})", number.text), field.low.small());
  out_.Need(out_.Let("icmp ult i64 {}, {}", offset, field.small_count));
  return offset;
}

std::vector<Value> Packer::Unpack(const std::vector<bool>& wanted) {
  if (!is_inline_) return UnpackInRuntime();
  out_.Do("%from = load i{}, ptr %position, align 8, !tbaa !14", width_);
  const std::string reader = out_.Reserve("%Reader");
  out_.Do("store %Reader {}, ptr {}",
          out_.Let("insertvalue %Reader {}, i64 {}, 1",
                   out_.Let("insertvalue %Reader {{ptr null, i64 0, i64 {}}}, ptr %position, 0",
                            layout_.fixed_bits()),
                   out_.Let("sub i64 %size, 1")),
          reader);
  std::vector<Value> values;
  for (const FieldLayout& field : layout_.fields()) {
    const size_t index = values.size();
    if (!field.bits) {
      values.push_back(TakeVarying(field, reader));
    } else {
      values.push_back(wanted[index] ? TakeFixed(index) : Value());
    }
  }
  values.push_back({Form::kInt, out_.Let("call %int @from_i64(i64 {})", Extract(0, 1, 64))});
  return values;
}

Value Packer::TakeFixed(size_t index) {
  const FieldLayout& field = layout_.fields()[index];
  if (field.kind == Kind::kList) return TakeList(index);
  const auto bits = [&](size_t width) { return Extract(field.offset, *field.bits, width); };
  const std::string low = field.low.ToString();
  if (field.kind == Kind::kSet) {
    return {Form::kSet, out_.Let("shl %set {}, {}", bits(widths_.set_bits), low)};
  }
  if (field.small_count == 0) {
    return {Form::kInt, out_.Let("add %int {}, {}", bits(widths_.int_bits), low)};
  }
  return {Form::kInt,
          out_.Let("call %int @from_i64(i64 {})", out_.Let("add i64 {}, {}", bits(64), low))};
}

Value Packer::TakeList(size_t index) {
  const FieldLayout& field = layout_.fields()[index];
  const size_t bits = *field.item_bits;
  const std::string list = out_.Let("call ptr @new(ptr %context, i32 {}, i64 {}, i64 {})",
                                    TagOf(kFieldList), Length(index), *field.most_items);
  for (const Lanes& lanes : LanesOf(field)) {
    const size_t offset = field.offset + LengthBits(field) + lanes.first * bits;
    std::string items = lanes.Splat(out_, Extract(offset, lanes.count * bits, 64));
    items = out_.Let("lshr {} {}, {}", lanes.type, items, lanes.Ramp(0, bits));
    items = out_.Let("and {} {}, {}", lanes.type, items, lanes.Ramp(Mask(bits).get_si()));
    items = out_.Let("add {} {}, {}", lanes.type, items, lanes.Ramp(field.low.small()));
    items = out_.Let("shl {} {}, {}", lanes.type, items, lanes.Ramp(1));
    out_.Do("store {} {}, ptr {}, align 8, !tbaa !12", lanes.type, items,
            out_.Let("call ptr @member(ptr {}, i64 {})", list, lanes.first));
  }
  return {Form::kObject, list};
}

Value Packer::TakeVarying(const FieldLayout& field, const std::string& reader) {
  if (field.kind == Kind::kInt) {
    return {Form::kWord, out_.Let("call i64 @take_unbounded(ptr %context, ptr {})", reader)};
  }
  std::string list = out_.Let("call ptr @take_items(ptr %context, ptr {}, i32 {}, {})", reader,
                              TagOf(kFieldList), ItemArguments(field));
  if (field.kind == Kind::kList) return {Form::kObject, std::move(list)};
  return {Form::kSet, out_.Let("call %set @to_set(ptr %context, i32 0, ptr {})", list)};
}

std::vector<Value> Packer::UnpackInRuntime() {
  const size_t count = layout_.fields().size() + 1;
  const std::string state = out_.Reserve(fmt::format("[{} x i64]", count));
  out_.Do("call void @unpack(ptr %context, ptr %position, i64 %size, ptr {})", state);
  std::vector<Value> values;
  while (values.size() < count) {
    values.push_back(out_.LoadItem(
        out_.Let("getelementptr i64, ptr {}, i64 {}", state, values.size()), Form::kWord));
  }
  return values;
}

std::string Packer::Pack(std::span<const NextField> fields, const std::string& turn,
                         const std::string& start, bool keeps_any) {
  if (!is_inline_) return PackInRuntime(fields, turn, start, keeps_any);
  std::string fixed = out_.Resize(turn, 64, width_);
  mpz_class kept;
  for (size_t i = 0; i < fields.size(); ++i) {
    const FieldLayout& field = layout_.fields()[i];
    if (!field.bits) continue;
    const std::string bits = fields[i].value ? FixedBits(field, *fields[i].value) : fields[i].bits;
    if (bits.empty()) {
      kept |= Mask(*field.bits) << field.offset;
    } else if (*field.bits > 0) {
      fixed = Insert(fixed, width_, bits, *field.bits, field.offset);
    }
  }
  fixed = Insert(fixed, width_, out_.Let("and i{} %from, {}", width_, kept.get_str()), width_, 0);

  const bool varies = layout_.position_words() == 0;
  const size_t whole_words = varies ? layout_.fixed_bits() / 64 : layout_.fixed_words();
  std::string end = out_.Let("add i64 {}, {}", start, whole_words);
  if (whole_words > 0) {
    const std::string target = out_.Let("call ptr @target(ptr %context, i64 {})", end);
    out_.Do("store i{} {}, ptr {}, align 8, !tbaa !14", 64 * whole_words,
            out_.Resize(fixed, width_, 64 * whole_words),
            out_.Let("getelementptr i64, ptr {}, i64 {}", target, start));
  }
  if (!varies) return end;

  const size_t bits_left = layout_.fixed_bits() % 64;
  const std::string rest =
      bits_left == 0
          ? "0"
          : out_.Resize(out_.Let("lshr i{} {}, {}", width_, fixed, 64 * whole_words), width_, 64);
  const std::string writer = out_.Reserve("%Writer");
  out_.Do(
      "store %Writer {}, ptr {}",
      out_.Let("insertvalue %Writer {}, i64 {}, 2",
               out_.Let("insertvalue %Writer {{i64 0, i64 {}, i64 0}}, i64 {}, 0", bits_left, rest),
               end),
      writer);
  for (size_t i = 0; i < fields.size(); ++i) {
    if (!layout_.fields()[i].bits) PutVarying(layout_.fields()[i], *fields[i].value, writer);
  }
  return out_.Let("call i64 @finish_writing(ptr %context, ptr {})", writer);
}

// As an integer of just the field's size, unless that is 0.
std::string Packer::FixedBits(const FieldLayout& field, const Value& value) {
  const size_t size = std::max<size_t>(*field.bits, 1);
  if (field.kind == Kind::kList) return ListBits(field, out_.As(Form::kObject, value));
  if (field.kind == Kind::kSet) {
    const std::string set = out_.As(Form::kSet, value);
    const mpz_class outside = Mask(widths_.set_bits) ^ (Mask(size) << field.low.small());
    out_.Need(out_.Let("icmp eq %set {}, 0", out_.Let("and %set {}, {}", set, outside.get_str())));
    return out_.Resize(out_.Let("lshr %set {}, {}", set, field.low.small()), widths_.set_bits,
                       size);
  }
  if (field.small_count != 0) return out_.Resize(Offset(field, value), 64, size);
  const std::string offset =
      out_.Let("sub %int {}, {}", out_.As(Form::kInt, value), field.low.ToString());
  out_.Need(out_.Let("icmp ule %int {}, {}", offset, (field.high - field.low - 1).ToString()));
  return out_.Resize(offset, widths_.int_bits, size);
}

std::string Packer::ListBits(const FieldLayout& field, const std::string& list) {
  const size_t bits = *field.item_bits;
  const std::string length = out_.Let("call i64 @length(ptr {})", list);
  out_.Need(out_.Let("icmp ule i64 {}, {}", length, *field.most_items));
  std::string packed = out_.Resize(length, 64, *field.bits);
  for (const Lanes& lanes : LanesOf(field)) {
    const std::string& type = lanes.type;
    const std::string least = lanes.Ramp(2 * field.low.small());
    const std::string present =
        out_.Let("icmp slt {} {}, {}", type, lanes.Ramp(static_cast<int64_t>(lanes.first), 1),
                 lanes.Splat(out_, length));
    std::string items = out_.Let(
        "call {0} @llvm.masked.load(ptr {1}, i32 8, <{2} x i1> {3}, {0} {4}), !tbaa !12", type,
        out_.Let("call ptr @item(ptr {}, i64 {})", list, lanes.first), lanes.count, present, least);
    // As @item_offset does.
    items = out_.Let("sub {} {}, {}", type, items, least);
    items = out_.Let("call {0} @llvm.fshr({0} {1}, {0} {1}, {0} {2})", type, items, lanes.Ramp(1));
    // The top bit is set in an offset, or in what it leaves to spare, just if it is out of range.
    const std::string spare = out_.Let(
        "sub {} {}, {}", type, lanes.Ramp(static_cast<int64_t>(field.small_count - 1)), items);
    const auto all_bits = [&](const std::string& vector) {
      return out_.Let("call i64 @llvm.vector.reduce.or({} {})", type, vector);
    };
    out_.Need(
        out_.Let("icmp sge i64 {}, 0", all_bits(out_.Let("or {} {}, {}", type, items, spare))));
    packed = Insert(packed, *field.bits,
                    all_bits(out_.Let("shl {} {}, {}", type, items, lanes.Ramp(0, bits))), 64,
                    LengthBits(field) + lanes.first * bits);
  }
  return packed;
}

void Packer::PutVarying(const FieldLayout& field, const Value& value, const std::string& writer) {
  if (field.kind == Kind::kInt) {
    out_.Do("call void @put_unbounded(ptr %context, ptr {}, i64 {})", writer,
            out_.As(Form::kWord, value));
    return;
  }
  const std::string items = field.kind == Kind::kList
                                ? out_.As(Form::kObject, value)
                                : out_.Let("call ptr @spell_out(ptr %context, i32 {}, %set {})",
                                           TagOf(kFieldList), out_.As(Form::kSet, value));
  out_.Do("call void @put_items(ptr %context, ptr {}, ptr {}, i64 {}, {})", writer, items,
          field.most_items.value_or(kMostItems), ItemArguments(field));
}

std::string Packer::PackInRuntime(std::span<const NextField> fields, const std::string& turn,
                                  const std::string& start, bool keeps_any) {
  const std::string values = out_.Reserve(fmt::format("[{} x i64]", fields.size()));
  for (size_t i = 0; i < fields.size(); ++i) {
    out_.StoreItem(out_.Let("getelementptr i64, ptr {}, i64 {}", values, i),
                   fields[i].value.value_or(Value{Form::kWord, std::to_string(kUnset)}));
  }
  return out_.Let("call i64 @pack(ptr %context, ptr {}, i64 {}, i64 {}, ptr {})", values, turn,
                  start, keeps_any ? "%position" : "null");
}

bool Packer::CanPut(size_t field) const {
  return is_inline_ && field < layout_.fields().size() &&
         layout_.fields()[field].kind == Kind::kList && layout_.fields()[field].bits;
}

bool Packer::CanRead(size_t field) const {
  constexpr size_t kMostShiftedBits = 128;
  return CanPut(field) && *layout_.fields()[field].bits <= kMostShiftedBits;
}

std::string Packer::Length(size_t field) {
  const FieldLayout& list = layout_.fields()[field];
  return Extract(list.offset, LengthBits(list), 64);
}

Value Packer::Item(size_t field, const std::string& index) {
  const FieldLayout& list = layout_.fields()[field];
  const size_t bits = *list.most_items * *list.item_bits;
  const size_t width = bits <= 64 ? 64 : 128;
  const std::string place = out_.Let("mul i64 {}, {}", index, *list.item_bits);
  std::string item =
      out_.Let("lshr i{} {}, {}", width, Extract(list.offset + LengthBits(list), bits, width),
               out_.Resize(place, 64, width));
  item = out_.Let("and i64 {}, {}", out_.Resize(item, width, 64), Mask(*list.item_bits).get_str());
  item = out_.Let("add i64 {}, {}", item, list.low.small());
  return {Form::kInt, out_.Let("call %int @from_i64(i64 {})", item)};
}

std::string Packer::Put(size_t field, const std::string& index, const Value& item) {
  const FieldLayout& list = layout_.fields()[field];
  const size_t width = (*list.bits + 63) / 64 * 64;
  const std::string place =
      out_.Resize(out_.Let("add i64 {}, {}", out_.Let("mul i64 {}, {}", index, *list.item_bits),
                           LengthBits(list)),
                  64, width);
  const std::string hole =
      out_.Let("shl i{} {}, {}", width, Mask(*list.item_bits).get_str(), place);
  const std::string others =
      out_.Let("and i{} {}, {}", width, Extract(list.offset, *list.bits, width),
               out_.Let("xor i{} {}, -1", width, hole));
  const std::string placed =
      out_.Let("shl i{} {}, {}", width, out_.Resize(Offset(list, item), 64, width), place);
  return out_.Resize(out_.Let("or i{} {}, {}", width, others, placed), width, *list.bits);
}

}  // namespace zermelo::rules
