#include "core/tables/files/description.h"

#include <fmt/format.h>

#include "core/base/bytes.h"
#include "core/base/error.h"

namespace zermelo {
namespace {

void PutTexts(const std::vector<std::string>& texts, std::string& bytes) {
  PutNumber(texts.size(), bytes);
  for (const std::string& text : texts) PutText(text, bytes);
}

std::vector<std::string> TakeTexts(ByteReader& in) {
  std::vector<std::string> texts;
  for (uint64_t count = in.Number(); count > 0; --count) texts.emplace_back(in.Text());
  return texts;
}

// From the game's own start, it plays the first move, the second, the third, the first again and so
// on, or the last if there are too few. Where the rules fail, the line ends.
uint64_t ChecksumOfLine(const Game& game, Budget& budget) {
  constexpr size_t kPlies = 24;
  std::string bytes;
  try {
    const std::unique_ptr<Referee> referee = game.NewReferee(budget);
    Position position = game.Start({}, 0, budget);
    for (size_t ply = 0; ply < kPlies && !position.empty(); ++ply) {
      if (game.traits().has_symmetry) referee->Canonicalize(position);
      PutText(AsBytes(PositionView(position)), bytes);
      if (referee->Result(position)) break;
      Position next;
      size_t skipped = 0;
      referee->Moves(position, [&](const MoveView& move) {
        next = CopyOf(move.target);
        return skipped++ < ply % 3;
      });
      position = next;
    }
  } catch (const Error& error) {
    if (error.ran_out()) throw;
  }
  return Checksum(bytes);
}

}  // namespace

Packing Packing::Of(const Game& game, const std::vector<std::string>& field_names, Budget& budget) {
  Packing packing = {field_names, ChecksumOfLine(game, budget)};
  const Storage storage = game.storage().value_or(Storage());
  for (size_t i = 0; i < storage.fields.size(); ++i) {
    if (const auto bits = storage.fields[i].bits) packing.fields.at(i) += fmt::format(":{}", *bits);
  }
  return packing;
}

std::string TableDescription::Encode() const {
  std::string bytes;
  PutText(game, bytes);
  PutTexts(parameters, bytes);
  PutText(start, bytes);
  PutText(symmetry_failure, bytes);
  PutTexts(packing.fields, bytes);
  PutWord(packing.sample, bytes);
  PutNumber(root.size(), bytes);
  for (const uint64_t word : root) PutWord(word, bytes);
  PutNumber(uint64_t{is_scored} + uint64_t{has_scored_cycles}, bytes);
  for (const bool flag : {probable_primes, layout.varies}) PutNumber(flag ? 1 : 0, bytes);
  for (const uint64_t number :
       {layout.most_words, uint64_t{end_depth}, counts.won, counts.lost, counts.drawn}) {
    PutNumber(number, bytes);
  }
  return bytes;
}

TableDescription TableDescription::Decode(std::string_view bytes) {
  ByteReader in(bytes);
  TableDescription table;
  table.game = in.Text();
  table.parameters = TakeTexts(in);
  table.start = in.Text();
  table.symmetry_failure = in.Text();
  table.packing.fields = TakeTexts(in);
  table.packing.sample = in.Word();
  for (uint64_t count = in.Number(); count > 0; --count) table.root.push_back(in.Word());
  const uint64_t scoring = in.Number();
  table.is_scored = scoring > 0;
  table.has_scored_cycles = scoring > 1;
  for (bool* flag : {&table.probable_primes, &table.layout.varies}) *flag = in.Number() != 0;
  table.layout.most_words = in.Number();
  table.end_depth = static_cast<uint32_t>(in.Number());
  table.counts = {in.Number(), in.Number(), in.Number()};
  return table;
}

}  // namespace zermelo
