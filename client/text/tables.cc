#include "client/text/tables.h"

#include <fmt/format.h>

#include "client/text/table.h"
#include "client/text/words.h"

namespace zermelo::client {

std::string BuiltTableText(const v1::BuildTableResult& result) {
  const char* how = result.resumed() ? "is built, going on from an earlier build" : "is built";
  return fmt::format(
      "Table {} {}: {} in {}.\n"
      "The player to move wins in {}, loses in {} and draws in {}.\n",
      result.id(), result.already_built() ? "was already built" : how,
      Counted(result.positions(), "position"), SizeText(result.bytes()), Grouped(result.won()),
      Grouped(result.lost()), Grouped(result.drawn()));
}

std::string TablesText(const v1::ListTablesResponse& list) {
  constexpr size_t kLongest = 60;
  if (list.tables().empty()) return "There are no tables. `zermelo tables build GAME` makes one.\n";
  Table lines({{"Table"},
               {"Game"},
               {"Parameters"},
               {"Start"},
               {"Positions", kRight},
               {"Bytes", kRight},
               {"State"}});
  for (const v1::Table& table : list.tables()) {
    const char* state = table.complete() ? "complete" : "incomplete";
    lines.Add({table.id(), Shorten(table.game(), kLongest),
               Shorten(fmt::format("{}", fmt::join(table.parameters(), " ")), kLongest),
               Shorten(table.start(), kLongest),
               table.positions() > 0 ? Grouped(table.positions()) : "", Grouped(table.bytes()),
               table.has_damage() ? "unusable: it " + table.damage() : state});
  }
  return lines.ToString();
}

}  // namespace zermelo::client
