#include "server/answers/catalogue.h"

#include "core/query/describe.h"
#include "server/answers/convert.h"

namespace zermelo::server {
namespace {

using wire::ValidUtf8;
using Variables = google::protobuf::RepeatedPtrField<v1::Variable>;

void AddVariables(const std::vector<Variable>& variables, Variables& messages) {
  for (const Variable& variable : variables) {
    v1::Variable& message = *messages.Add();
    message.set_name(ValidUtf8(variable.name));
    message.set_type(variable.type.ToString());
    message.set_help(ValidUtf8(variable.help));
  }
}

void SetValues(const std::vector<std::string>& values, Variables& messages) {
  for (int i = 0; i < messages.size(); ++i) messages[i].set_value(ValidUtf8(values.at(i)));
}

v1::GameDescription DescribeOutline(const Outline& outline) {
  v1::GameDescription game;
  game.set_name(ValidUtf8(outline.name));
  game.set_title(ValidUtf8(outline.title));
  game.set_description(ValidUtf8(outline.description));
  AddVariables(outline.parameters, *game.mutable_parameters());
  AddVariables(outline.fields, *game.mutable_fields());
  return game;
}

v1::Storage DescribeStorage(const Storage& storage) {
  v1::Storage message;
  message.set_fixed_bits(storage.fixed_bits);
  for (const Storage::Field& field : storage.fields) {
    v1::FieldStorage& packed = *message.add_fields();
    packed.set_name(ValidUtf8(field.name));
    if (field.bits) {
      packed.set_bits(*field.bits);
    } else {
      packed.set_advice(ValidUtf8(field.advice));
    }
  }
  return message;
}

}  // namespace

v1::ListGamesResponse ListCatalogue() {
  v1::ListGamesResponse response;
  for (const Outline& outline : ListGames()) *response.add_games() = DescribeOutline(outline);
  return response;
}

v1::DescribeGameResponse DescribeOneGame(const v1::DescribeGameRequest& request, Budget& budget) {
  const Description description = Describe(FromProto(request.game()), FromProto(request.settings()),
                                           budget, request.check_canonical());
  v1::DescribeGameResponse response;
  v1::GameDescription& game = *response.mutable_game() = DescribeOutline(description.outline);
  SetValues(description.parameter_values, *game.mutable_parameters());
  SetValues(description.field_values, *game.mutable_fields());
  game.set_scored(description.scored);
  if (description.outline.has_fixed_start) game.set_fixed_start(true);
  for (const std::string& player : description.players) game.add_players(ValidUtf8(player));
  if (description.storage) *game.mutable_storage() = DescribeStorage(*description.storage);
  if (const auto& symmetry = description.symmetry) {
    game.mutable_canonical()->set_sampled(symmetry->sampled);
    if (!symmetry->failure.empty())
      game.mutable_canonical()->set_failure(ValidUtf8("canonical " + symmetry->failure));
  }
  if (request.game().has_name() && !description.outline.source.empty()) {
    game.set_source(ValidUtf8(description.outline.source));
  }
  return response;
}

}  // namespace zermelo::server
