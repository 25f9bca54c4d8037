// Writes the functions that a referee calls, and the moves that they make.

#include "core/rules/native/function_writer.h"
#include "core/rules/runtime/labels.h"

namespace zermelo::rules {
namespace {

constexpr size_t kStackBytes = size_t{1} << 20;
constexpr size_t kOperandsBeforeFields = 2;  // Of a move: the points, and whether to go again.

// What a short, lawful string with no colon adds to a label's hash.
std::optional<int64_t> AtomOf(Word piece) {
  if (!IsObject(piece) || !IsUsualSize(ObjectOf(piece).size)) return std::nullopt;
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
  arguments_ = layout_.fields().size() + 1;
  packer_.emplace(layout_, translation_.widths, out_);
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
  out_.Do("%turn = and i64 {}, 1", out_.Let("load i64, ptr %position, !tbaa !14"));
  if (entry == Entry::kMoves && translation_.rules.program.traits.splits) {
    out_.Do("call void @store_word(ptr %context, i64 0, i64 0)");  // The turn of the sum.
  }
  const std::vector<Value> state = packer_->Unpack(is_read_);
  for (Register i = 0; i < arguments_; ++i) {
    if (is_read_[i]) Write(i, state[i]);
  }
  StartRegisters();
  return fmt::format(
      "define i64 @{}(ptr %context, ptr %position, i64 %size, i64 %first) uwtable {{\n{}}}\n",
      kEntryNames[static_cast<size_t>(entry)], out_.Finish());
}

void FunctionWriter::FindPackedPuts() {
  if (translation_.rules.program.traits.splits) return;
  for (const Instruction& in : function_.code) {
    for (size_t i = 0; in.op == Op::kMove && i < layout_.fields().size(); ++i) {
      const Register list = ListOf(function_, in)[kOperandsBeforeFields + i];
      const Instruction* put = uses_[list].writer;
      if (put != nullptr && put->op == Op::kRoutine && put->routine == Routine::kPut &&
          put->b == i && uses_[list].reads == 1 && packer_->CanPut(i)) {
        packed_puts_.emplace(list, out_.Reserve(fmt::format("i{}", *layout_.fields()[i].bits)));
      }
    }
  }
}

std::vector<NextField> FunctionWriter::NextFields(std::span<const Register> fields) {
  std::vector<NextField> next(layout_.fields().size());
  for (Register i = 0; i < next.size(); ++i) {
    const Register given = fields[i];
    const std::optional<size_t> bits = layout_.fields()[i].bits;
    if (const auto put = packed_puts_.find(given); put != packed_puts_.end()) {
      next[i].bits = out_.Let("load i{}, ptr {}", *bits, put->second);
    } else if (IsUnset(given) || given == i) {
      if (!bits) next[i].value = Read(i);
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
  const std::string header = out_.Let("load i64, ptr %end");
  const std::string start = out_.Let("add i64 {}, 1", header);
  const std::string end =
      packer_->Pack(NextFields(ListOf(function_, in)), "0", start, /*keeps_any=*/true);
  out_.Do("call void @store_word(ptr %context, i64 {}, i64 {})", header,
          out_.Let("sub i64 {}, {}", end, start));
  out_.Do("store i64 {}, ptr %end", end);
  out_.Do("br label {}", done);
  out_.Put(done);
}

// Checks that the label is new, and leaves its pieces in the array `pieces`.
void FunctionWriter::AddLabel(std::span<const Register> label, const std::string& pieces,
                              const std::string& count) {
  std::string hash = std::to_string(kLabelSeed);
  for (size_t i = 0; i < label.size(); ++i) {
    const std::string piece = Read(label[i], Form::kWord);
    out_.Do("store i64 {}, ptr {}, !tbaa !14", piece,
            out_.Let("getelementptr i64, ptr {}, i64 {}", pieces, i));
    if (translation_.rules.program.labels_are_ints) {
      out_.Do("call void @add_int_label(ptr %context, ptr %seen, i64 {}, i64 {})", piece, count);
      return;
    }
    if (const auto atom = IsConstant(label[i]) ? AtomOf(function_.frame[label[i]]) : std::nullopt) {
      hash = out_.Let("call i64 @hash_atom(i64 {}, i64 {})", hash, *atom);
    } else {
      hash = out_.Let("call i64 @hash_piece(ptr %context, i64 {}, i64 {})", hash, piece);
    }
  }
  out_.Do("call void @add_label(ptr %context, i64 {}, i64 {})", hash, count);
}

void FunctionWriter::Move(const Instruction& in) {
  const bool splits = translation_.rules.program.traits.splits;
  const std::span<const Register> operands = ListOf(function_, in);
  const std::span<const Register> label =
      operands.subspan(splits ? 0 : kOperandsBeforeFields + layout_.fields().size());

  if (!IsUsualSize(label.size())) BailOut();
  const std::string pieces = out_.Reserve(fmt::format("[{} x i64]", label.size()));
  const std::string made = out_.Let("add i64 {}, 1", out_.Let("load i64, ptr %made"));
  out_.Do("store i64 {}, ptr %made", made);
  AddLabel(label, pieces, made);
  const std::string done = out_.NewName();
  out_.JumpIf(out_.Let("icmp ule i64 {}, %first", made), done);

  std::string size;
  std::string points = "0";
  if (splits) {
    size = out_.Let("load i64, ptr %end");
    out_.Do("store i64 1, ptr %end");
  } else {
    const std::string turn = out_.Let("select i1 {}, i64 %turn, i64 {}", Truth(operands[1]),
                                      out_.Let("xor i64 %turn, 1"));
    size = packer_->Pack(NextFields(operands.subspan(kOperandsBeforeFields)), turn, "0",
                         /*keeps_any=*/true);
    points = Read(operands[0], Form::kWord);
  }
  const std::string wants_more =
      out_.Let("call i1 @{}(ptr %context, i64 %turn, i64 {}, i64 {}, ptr {}, i64 {}, i64 {})",
               RanksMoves(translation_.rules) ? "rank_or_offer" : "offer", size, points, pieces,
               label.size(), made);
  out_.JumpIf(wants_more, done);
  out_.Do("ret i64 0");
  out_.Put(done);
}

void FunctionWriter::ReturnPosition(const Value& state) {
  const std::string object = out_.As(Form::kObject, state);
  std::vector<NextField> fields(layout_.fields().size());
  for (size_t i = 0; i < fields.size(); ++i) {
    fields[i].value =
        out_.LoadItem(out_.Let("call ptr @member(ptr {}, i64 {})", object, i), uses_[i].form);
  }
  const std::string size = packer_->Pack(fields, "%turn", "0", /*keeps_any=*/false);
  Leave("ret i64 " + out_.Let("shl i64 {}, 1", size));
}

}  // namespace zermelo::rules
