#include "server/answers/tables.h"

#include "core/query/build_table.h"
#include "server/answers/convert.h"

namespace zermelo::server {

v1::BuildTableResult AnswerBuildTable(const v1::Query& query, QueryContext& context) {
  const BuiltTable built = BuildTable(FromProto(query), context);
  const ValueCounts& counts = built.table.description->counts;
  v1::BuildTableResult result;
  result.set_id(wire::ValidUtf8(built.table.id));
  result.set_positions(counts.total());
  result.set_won(counts.won);
  result.set_lost(counts.lost);
  result.set_drawn(counts.drawn);
  result.set_bytes(built.table.bytes);
  result.set_already_built(built.was_there);
  result.set_resumed(built.was_resumed);
  return result;
}

v1::ListTablesResponse ListTables(const v1::ListTablesRequest& request, Budget& budget) {
  v1::ListTablesResponse response;
  for (const TableInfo& info : RequireTableStore(budget).List(request.verify(), budget)) {
    v1::Table& table = *response.add_tables();
    table.set_id(wire::ValidUtf8(info.id));
    table.set_bytes(info.bytes);
    table.set_complete(info.is_complete);
    if (!info.damage.empty()) table.set_damage(info.damage);
    if (!info.description) continue;
    table.set_game(wire::ValidUtf8(info.description->game));
    for (const std::string& parameter : info.description->parameters) {
      table.add_parameters(wire::ValidUtf8(parameter));
    }
    table.set_start(wire::ValidUtf8(info.description->start));
    table.set_positions(info.description->counts.total());
  }
  return response;
}

v1::DeleteTableResponse DeleteTable(const v1::DeleteTableRequest& request, Budget& budget) {
  RequireTableStore(budget).Delete(request.id());
  return {};
}

}  // namespace zermelo::server
