// Writes the functions that a referee or a kernel calls, and the moves that they make.

#include "core/rules/ir/operands.h"
#include "core/rules/native/function_writer.h"
#include "core/rules/native/hot/labels.h"
#include "core/rules/runtime/labels.h"

namespace zermelo::rules {
namespace {

constexpr size_t kStackBytes = size_t{1} << 20;

// What a short, lawful string with no colon adds to a label's hash.
std::optional<int64_t> AtomOf(Word piece) {
  if (!IsText(piece) || !IsUsualSize(ObjectOf(piece).size)) return std::nullopt;
  std::vector<uint64_t> atoms;
  try {
    ForEachAtom(piece, [&](uint64_t atom) { atoms.push_back(atom); });
  } catch (const Fault&) {
    return std::nullopt;
  }
  return atoms.size() == 1 ? std::optional(static_cast<int64_t>(atoms[0])) : std::nullopt;
}

}  // namespace

// %made counts the moves, %seen marks small labels, and %end is where the next part goes in the
// target.
std::string FunctionWriter::WriteEntry(Entry entry, std::string_view variant) {
  entry_ = entry;
  arguments_ = layout_.field_count() + 1;
  if (const ArraySpec* array = translation_.spec.array) {
    points_.emplace(*array, out_, array->IsInBox(translation_.rules.program.functions[index_]));
  } else {
    packer_.emplace(layout_, translation_.constants, out_);
  }
  FindPackedPuts();
  if (points_) FindListedItems();
  ChooseShortLists();
  Body();

  out_.StartPrologue();
  translation_.StartTicks(out_);
  out_.Do("%made = alloca i64");
  out_.Do("%end = alloca i64");
  out_.Do("%seen = alloca i64");
  out_.Do("store i64 0, ptr %seen");

  out_.Do("store i64 0, ptr %made");
  out_.Do("store i64 1, ptr %end");
  out_.Do("%stack = add i64 0, {}", kStackBytes);
  out_.Do("%turn = and i64 {}, 1", out_.Let("load i64, ptr %position"));
  if (entry == Entry::kMoves && translation_.rules.program.traits.splits && packer_) {
    out_.Call(Primitive::kSetTargetWord, {Value::Number(0), Value::Number(0)});  // The sum's turn.
  }
  const std::vector<Value> state = points_ ? points_->Unpack(is_read_) : packer_->Unpack(is_read_);
  for (Register i = 0; i < arguments_; ++i) {
    if (is_read_[i]) Write(i, state[i]);
  }
  StartRegisters();
  return fmt::format("define i64 {} uwtable {{\n{}}}\n", SignatureOfEntry(variant), out_.Finish());
}

// An EntryFunction, or as in hot/compiled_rules.h.
std::string FunctionWriter::SignatureOfEntry(std::string_view variant) const {
  const char* name = kEntryNames[static_cast<size_t>(*entry_)];
  if (!translation_.spec.has_kernel()) {
    return fmt::format("@{}(ptr %context, ptr %position, i64 %first)", name);
  }
  constexpr std::array<std::string_view, kEntryNames.size()> kOthers = {
      ", i64 %index, ptr %state, ptr %sink, ptr %progression_sink", "", ", i64 %index", ""};
  return fmt::format("@{}{}{}(ptr %context, ptr %position{})", kForKernels, name, variant,
                     kOthers[static_cast<size_t>(*entry_)]);
}

bool FunctionWriter::IsPackedList(Register field) const {
  if (points_)
    return points_->IsList(field) && !translation_.spec.array->coding.fields[field].is_tuple;
  return packer_->IsPackedList(field) && !layout_.field(field).is_tuple;
}

void FunctionWriter::FindPackedPuts() {
  if (translation_.rules.program.traits.splits) return;
  for (const Instruction& in : function_.code) {
    for (Register i = 0; in.op == Op::kMove && i < layout_.field_count(); ++i) {
      const Register list = ListOf(function_, in)[kFirstFieldInMove + i];
      const Instruction* put = uses_[list].writer;
      if (put != nullptr && put->op == Op::kRoutine && put->routine == Routine::kPut &&
          put->b == i && uses_[list].reads == 1 && IsPackedList(i)) {
        packed_puts_.emplace(list, PackedPut{out_.Reserve("i64"), out_.Reserve("i64")});
      }
    }
  }
}

void FunctionWriter::FindListedItems() {
  const std::vector<FieldCoordinates>& fields = translation_.spec.array->coding.fields;
  const bool splits = translation_.rules.program.traits.splits;
  for (const Instruction& in : function_.code) {
    const bool is_state = in.op == Op::kPart || (in.op == Op::kNewObject && IsReturnedPosition(in));
    if (!is_state && (in.op != Op::kMove || splits)) continue;
    for (size_t i = 0; i < fields.size(); ++i) {
      const Register list = ListOf(function_, in)[is_state ? i : kFirstFieldInMove + i];
      const Instruction* made = uses_[list].writer;
      const auto sets = [&](const Instruction& any) { return HasResult(any.op) && any.a == list; };
      const auto kind = fields[i].is_tuple ? Object::Kind::kTuple : Object::Kind::kList;
      if (points_->IsList(i) && made != nullptr && made->op == Op::kNewObject &&
          made->b == ObjectForm(kind) && made->d == fields[i].length && uses_[list].reads == 1 &&
          uses_[list].form == Form::kObject && std::ranges::count_if(function_.code, sets) == 1) {
        listed_items_[list] = {Form::kAddress, out_.Reserve(fmt::format("[{} x i64]", made->d))};
      }
    }
  }
}

std::vector<NextField> FunctionWriter::NextFields(std::span<const Register> fields) {
  std::vector<NextField> next(layout_.field_count());
  for (Register i = 0; i < next.size(); ++i) {
    const Register given = fields[i];
    if (const auto put = packed_puts_.find(given); put != packed_puts_.end()) {
      next[i].index = {Form::kNumber, out_.Let("load i64, ptr {}", put->second.index)};
      next[i].value = {Form::kWord, out_.Let("load i64, ptr {}", put->second.item)};
    } else if (const auto list = short_lists_.find(given); list != short_lists_.end()) {
      next[i].value = list->second.address;
    } else if (const auto items = listed_items_.find(given); items != listed_items_.end()) {
      next[i].value = items->second;
    } else if (IsUnset(given) || given == i) {
      if (packer_ && !layout_.field(i).is_fixed()) next[i].value = Read(i);
    } else if (uses_[given].form == Form::kWord) {
      const std::string word = Read(given, Form::kWord);
      next[i].value = {Form::kWord, out_.Let("select i1 {}, i64 {}, i64 {}",
                                             out_.Let("icmp eq i64 {}, {}", word, kUnset),
                                             Read(i, Form::kWord), word)};
    } else {
      next[i].value = Read(given);
    }
  }
  return next;
}

void FunctionWriter::Part(const Instruction& in) {
  if (points_) {
    OfferTarget(points_->Locate(NextFields(ListOf(function_, in)), Value::Number(0)),
                {Form::kWord, "0"});
    return;
  }
  const std::string done = out_.NewName();
  if (!translation_.spec.has_kernel()) {
    out_.JumpIf(out_.Let("icmp ult i64 {}, %first", out_.Let("load i64, ptr %made")), done);
  }
  const Value header = {Form::kNumber, out_.Let("load i64, ptr %end")};
  const Value start = {Form::kNumber, out_.Let("add i64 {}, 1", header.text)};
  const std::vector<NextField> fields = NextFields(ListOf(function_, in));
  packer_->PackFixed(fields, Value::Number(0));
  const Value end = packer_->PackRest(fields, start);
  out_.Call(Primitive::kSetTargetWord,
            {header, {Form::kNumber, out_.Let("sub i64 {}, {}", end.text, start.text)}});
  out_.Do("store i64 {}, ptr %end", end.text);
  out_.Do("br label {}", done);
  out_.Put(done);
}

// Checks that the label is new, and leaves its pieces in the array `pieces`.
void FunctionWriter::AddLabel(std::span<const Register> label, const Value& pieces,
                              const Value& count) {
  Value hash = Value::Number(kLabelSeed);
  for (size_t i = 0; i < label.size(); ++i) {
    const Value piece = {Form::kWord, Read(label[i], Form::kWord)};
    out_.StoreItem(pieces, Value::Number(i), piece);
    if (translation_.rules.program.labels_are_ints) {
      out_.Call(Primitive::kAddIntLabel, {{Form::kAddress, "%seen"}, piece, count});
      return;
    }
    const auto atom = IsConstant(label[i]) ? AtomOf(function_.frame[label[i]]) : std::nullopt;
    hash = atom ? out_.Call(Primitive::kHashAtom, {hash, Value::Number(*atom)})
                : out_.Call(Primitive::kHashPiece, {hash, piece});
  }
  out_.Call(Primitive::kAddLabel, {hash, count});
}

void FunctionWriter::Move(const Instruction& in) {
  const bool splits = translation_.rules.program.traits.splits;
  const std::span<const Register> operands = ListOf(function_, in);
  const std::span<const Register> label =
      operands.subspan(splits ? 0 : kFirstFieldInMove + layout_.field_count());

  if (!IsUsualSize(label.size())) BailOut();
  const Value pieces = {Form::kAddress, out_.Reserve(fmt::format("[{} x i64]", label.size()))};
  const Value made = {Form::kNumber, out_.Let("add i64 {}, 1", out_.Let("load i64, ptr %made"))};
  out_.Do("store i64 {}, ptr %made", made.text);
  AddLabel(label, pieces, made);
  const std::string done = out_.NewName();
  out_.JumpIf(out_.Let("icmp ule i64 {}, %first", made.text), done);

  const PackedMove move = PackMove(operands);
  const Value wants_more =
      out_.Call(Primitive::kOfferMove, {move.target,
                                        move.size,
                                        {Form::kTruth, move.is_fixed ? "true" : "false"},
                                        {Form::kNumber, "%turn"},
                                        move.points,
                                        pieces,
                                        Value::Number(label.size()),
                                        made});
  out_.JumpIf(wants_more.text, done);
  out_.Do("ret i64 0");
  out_.Put(done);
}

FunctionWriter::PackedMove FunctionWriter::PackMove(std::span<const Register> operands) {
  const bool splits = translation_.rules.program.traits.splits;
  PackedMove move = {.size = Value::Number(layout_.position_words()),
                     .points = {Form::kWord, "0"},
                     .is_fixed = !splits && layout_.position_words() > 0};
  if (splits) {
    move.size.text = out_.Let("load i64, ptr %end");
    out_.Do("store i64 1, ptr %end");
  } else {
    const Value turn = TurnAfter(operands[1]);
    const std::vector<NextField> fields = NextFields(operands.subspan(kFirstFieldInMove));
    move.target = packer_->PackFixed(fields, turn);
    if (!move.is_fixed) move.size = packer_->PackRest(fields, Value::Number(0));
    move.points = Read(operands[0]);
  }
  if (!move.is_fixed) move.target = out_.Call(Primitive::kTargetWords, {});
  return move;
}

Value FunctionWriter::TurnAfter(Register again) {
  const std::string stays = Truth(again);
  return {Form::kNumber,
          out_.Let("select i1 {}, i64 %turn, i64 {}", stays, out_.Let("xor i64 %turn, 1"))};
}

void FunctionWriter::ReturnPosition(const Value& state) {
  const Value members = out_.Call(Primitive::kMembersAddress, {state});
  std::vector<NextField> fields(layout_.field_count());
  for (size_t i = 0; i < fields.size(); ++i)
    fields[i].value = out_.LoadItem(members, Value::Number(i), uses_[i].form);
  ReturnFields(fields);
}

void FunctionWriter::ReturnFields(std::span<const NextField> fields) {
  const Value turn = {Form::kNumber, "%turn"};
  Value found;
  if (points_) {
    found = {Form::kNumber, points_->Locate(fields, turn, /*is_move=*/false).index};
  } else {
    packer_->PackFixed(fields, turn);
    found = packer_->PackRest(fields, Value::Number(0));
  }
  Leave("ret i64 " + out_.As(Form::kWord, found));
}

}  // namespace zermelo::rules
