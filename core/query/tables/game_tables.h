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
  // All must outlive it. If the game `has_dropped_canonical`, only tables that were built so are of
  // use, and otherwise only the others.
  GameTables(const Definition& definition, const Game& game, bool has_dropped_canonical,
             Budget& budget)
      : definition_(definition),
        game_(game),
        has_dropped_canonical_(has_dropped_canonical),
        budget_(budget) {}

  // Catches up with the files in the budget's store, if it has one.
  void Refresh();

  bool empty() const { return tables_.empty(); }
  // What the build of one of them found to be wrong with `canonical`, if it is still in use here.
  const std::string& symmetry_failure() const { return symmetry_failure_; }

  // Whether one of them is of a scored game in which a position can repeat.
  bool has_scored_cycles() const;

  // With its distance. Nothing if no table has the position.
  std::optional<Value> Find(PositionView position);

  struct Whole {
    std::string id;
    std::shared_ptr<TableReader> reader;
  };
  // A table of just what `root` leads to, every byte of which has been checked.
  std::optional<Whole> FindWhole(PositionView root);

  const GameDigest& digest();
  Packing packing();
  // As a table holds it.
  Position KeyOf(PositionView position);

 private:
  struct Table {
    std::pair<std::filesystem::file_time_type, uintmax_t> version;  // Its file's time and size.
    std::shared_ptr<TableReader> reader;                            // Null if it is not used.
    std::string damage;
  };

  const std::string& RulesDigest();
  void Open(const std::string& id, Table& table);
  void Drop(const std::string& id, Table& table, const std::string& damage);
  void NoteUse(const TableReader& reader);

  const Definition& definition_;
  const Game& game_;
  bool has_dropped_canonical_;
  Budget& budget_;
  std::string symmetry_failure_;
  GameDigest digest_;  // Each part is empty until it is needed.
  std::map<std::string, Table> tables_;
  std::unique_ptr<Referee> referee_;
};

}  // namespace zermelo
