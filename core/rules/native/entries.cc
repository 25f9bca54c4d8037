// Writes the functions that a referee calls, and the moves that they make.

#include "core/rules/native/function_writer.h"
#include "core/rules/native/hot/labels.h"
#include "core/rules/runtime/labels.h"

namespace zermelo::rules {
namespace {

constexpr size_t kStackBytes = size_t{1} << 20;
constexpr size_t kOperandsBeforeFields = 2;  // Of a move: the points, and whether to go again.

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
std::string FunctionWriter::WriteEntry(Entry entry) {
  entry_ = entry;
  arguments_ = layout_.field_count() + 1;
  packer_.emplace(layout_, translation_.constants, out_);
  FindPackedPuts();
  Body();

  out_.StartPrologue();
  out_.Do("%ticks = alloca i32");
  out_.Do("%made = alloca i64");
  out_.Do("%end = alloca i64");
  out_.Do("%seen = alloca i64");
  out_.Do("store i64 0, ptr %seen");
  out_.Do("store i32 0, ptr %ticks");
  out_.Do("store i64 0, ptr %made");
  out_.Do("store i64 1, ptr %end");
  out_.Do("%stack = add i64 0, {}", kStackBytes);
  out_.Do("%turn = and i64 {}, 1", out_.Let("load i64, ptr %position"));
  if (entry == Entry::kMoves && translation_.rules.program.traits.splits) {
    out_.Call(Primitive::kSetTargetWord, {Value::Number(0), Value::Number(0)});  // The sum's turn.
  }
  const std::vector<Value> state = packer_->Unpack(is_read_);
  for (Register i = 0; i < arguments_; ++i) {
    if (is_read_[i]) Write(i, state[i]);
  }
  StartRegisters();
  return fmt::format("define i64 @{}(ptr %context, ptr %position, i64 %first) uwtable {{\n{}}}\n",
                     kEntryNames[static_cast<size_t>(entry)], out_.Finish());
}

void FunctionWriter::FindPackedPuts() {
  if (translation_.rules.program.traits.splits) return;
  for (const Instruction& in : function_.code) {
    for (size_t i = 0; in.op == Op::kMove && i < layout_.field_count(); ++i) {
      const Register list = ListOf(function_, in)[kOperandsBeforeFields + i];
      const Instruction* put = uses_[list].writer;
      if (put != nullptr && put->op == Op::kRoutine && put->routine == Routine::kPut &&
          put->b == i && uses_[list].reads == 1 && packer_->IsPackedList(i)) {
        packed_puts_.emplace(list, PackedPut{out_.Reserve("i64"), out_.Reserve("i64")});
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
    } else if (IsUnset(given) || given == i) {
      if (!layout_.field(i).is_fixed()) next[i].value = Read(i);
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
  const std::string done = out_.NewName();
  out_.JumpIf(out_.Let("icmp ult i64 {}, %first", out_.Let("load i64, ptr %made")), done);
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
      operands.subspan(splits ? 0 : kOperandsBeforeFields + layout_.field_count());

  if (!IsUsualSize(label.size())) BailOut();
  const Value pieces = {Form::kAddress, out_.Reserve(fmt::format("[{} x i64]", label.size()))};
  const Value made = {Form::kNumber, out_.Let("add i64 {}, 1", out_.Let("load i64, ptr %made"))};
  out_.Do("store i64 {}, ptr %made", made.text);
  AddLabel(label, pieces, made);
  const std::string done = out_.NewName();
  out_.JumpIf(out_.Let("icmp ule i64 {}, %first", made.text), done);

  const bool is_fixed = !splits && layout_.position_words() > 0;
  Value target;
  Value size = Value::Number(layout_.position_words());
  Value points = {Form::kWord, "0"};
  if (splits) {
    size.text = out_.Let("load i64, ptr %end");
    out_.Do("store i64 1, ptr %end");
  } else {
    const std::string turn = out_.Let("select i1 {}, i64 %turn, i64 {}", Truth(operands[1]),
                                      out_.Let("xor i64 %turn, 1"));
    const std::vector<NextField> fields = NextFields(operands.subspan(kOperandsBeforeFields));
    target = packer_->PackFixed(fields, {Form::kNumber, turn});
    if (!is_fixed) size = packer_->PackRest(fields, Value::Number(0));
    points = Read(operands[0]);
  }
  if (!is_fixed) target = out_.Call(Primitive::kTargetWords, {});

  const Value turn = {Form::kNumber, "%turn"};
  const auto go_on_if = [&](const Value& wants_more) {
    out_.JumpIf(wants_more.text, done);
    out_.Do("ret i64 0");
  };
  if (RanksMoves(translation_.rules)) {
    const std::string offer = out_.NewName();
    out_.JumpIf(out_.Let("xor i1 {}, true", out_.Call(Primitive::kWantsRanks, {}).text), offer);
    go_on_if(out_.Call(Primitive::kRankMove, {target, turn}));
    out_.Put(offer);
  }
  go_on_if(out_.Call(Primitive::kOfferMove, {target,
                                             size,
                                             {Form::kTruth, is_fixed ? "true" : "false"},
                                             turn,
                                             points,
                                             pieces,
                                             Value::Number(label.size()),
                                             made}));
  out_.Put(done);
}

void FunctionWriter::ReturnPosition(const Value& state) {
  const Value members = out_.Call(Primitive::kMembersAddress, {state});
  std::vector<NextField> fields(layout_.field_count());
  for (size_t i = 0; i < fields.size(); ++i)
    fields[i].value = out_.LoadItem(members, Value::Number(i), uses_[i].form);
  packer_->PackFixed(fields, {Form::kNumber, "%turn"});
  Leave("ret i64 " + out_.As(Form::kWord, packer_->PackRest(fields, Value::Number(0))));
}

}  // namespace zermelo::rules
