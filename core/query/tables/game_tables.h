#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "core/game/definition.h"
#include "core/tables/files/table_reader.h"

namespace zermelo {

// The tables of one game. One that proves to be damaged is dropped, with a warning to every
// question until its file changes. Not thread-safe.
class GameTables {
 public:
  // All must outlive it.
  GameTables(const Definition& definition, const Game& game, Budget& budget)
      : definition_(definition), game_(game), budget_(budget) {}

  // Catches up with the files in the budget's store, if it has one.
  void Refresh();

  bool empty() const { return tables_.empty(); }

  // With its distance. Nothing if no table has the position.
  std::optional<Value> Find(PositionView position);

  // The id of a table of just what `root` leads to, every byte of which has been checked.
  std::optional<std::string> FindWhole(PositionView root);
  // For such an id. It lasts until the next Refresh.
  TableReader& reader(const std::string& id) { return *tables_.at(id).reader; }

  const GameDigest& digest();
  Packing PackingFor(bool is_merged);
  // As a table holds it, if it was built now.
  Position KeyOf(PositionView position);

 private:
  struct Table {
    std::pair<std::filesystem::file_time_type, uintmax_t> version;  // Its file's time and size.
    std::unique_ptr<TableReader> reader;                            // Null if it is not used.
    std::string damage;
  };

  const std::string& RulesDigest();
  void Open(const std::string& id, Table& table);
  void Drop(const std::string& id, Table& table, const std::string& damage);
  void NoteUse(const TableReader& reader);

  const Definition& definition_;
  const Game& game_;
  Budget& budget_;
  GameDigest digest_;  // Each part is empty until it is needed.
  std::map<std::string, Table> tables_;
  std::unique_ptr<Referee> referee_;
};

}  // namespace zermelo
