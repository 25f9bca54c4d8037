#include "core/query/tables/game_tables.h"

#include <fmt/format.h>

#include <system_error>
#include <vector>

#include <algorithm>
#include "core/base/bytes.h"
#include "core/tables/files/table_store.h"

namespace zermelo {
namespace {

// It is part of the format of tables, as are the numbers of Datum's kinds and forms.
void PutDatum(const Datum& value, std::string& bytes) {
  PutNumber(static_cast<uint64_t>(value.kind), bytes);
  PutNumber(static_cast<uint64_t>(value.form), bytes);
  PutText(value.number.ToString(), bytes);
  PutText(value.text, bytes);
  PutNumber(value.names.size(), bytes);
  for (const std::string& name : value.names) PutText(name, bytes);
  PutNumber(value.items.size(), bytes);
  for (const Datum& item : value.items) PutDatum(item, bytes);
}

}  // namespace

const std::string& GameTables::RulesDigest() {
  if (digest_.rules.empty()) digest_.rules = definition_.Digest();
  return digest_.rules;
}

const GameDigest& GameTables::digest() {
  RulesDigest();
  if (!digest_.parameters.empty()) return digest_;
  std::string values;
  for (const Datum& value : game_.Parameters()) PutDatum(value, values);
  digest_.parameters = Sha256(values);
  return digest_;
}

Packing GameTables::packing() {
  std::vector<std::string> names;
  for (const Variable& field : definition_.outline().fields) names.push_back(field.name);
  return Packing::Of(game_, names, budget_);
}

Position GameTables::KeyOf(PositionView position) {
  Position key = CopyOf(position);
  if (!game_.traits().has_symmetry) return key;
  if (referee_ == nullptr) referee_ = game_.NewReferee(budget_);
  referee_->Canonicalize(key);
  return key;
}

void GameTables::Refresh() {
  TableStore* store = budget_.tables();
  std::map<std::string, Table> known = std::exchange(tables_, {});
  if (store == nullptr) return;
  for (const std::string& id :
       store->IdsFor([&]() -> const std::string& { return RulesDigest(); },
                     [&]() -> const std::string& { return digest().parameters; })) {
    std::error_code gone;
    Table table = {{std::filesystem::last_write_time(store->FileOf(id), gone),
                    std::filesystem::file_size(store->FileOf(id), gone)}};
    if (gone) continue;
    if (const auto old = known.find(id);
        old != known.end() && old->second.version == table.version) {
      table = std::move(old->second);
      if (!table.damage.empty()) Drop(id, table, table.damage);
    } else {
      Open(id, table);
    }
    tables_.emplace(id, std::move(table));
  }
}

void GameTables::Open(const std::string& id, Table& table) {
  try {
    auto reader = std::make_unique<TableReader>(budget_.tables()->FileOf(id), budget_);
    const std::string& failure = reader->description().symmetry_failure;
    if (reader->header().digest != digest()) throw Damage("has this game's id, but is of another");
    if (!failure.empty() && !has_dropped_canonical_) symmetry_failure_ = failure;
    if (failure.empty() == has_dropped_canonical_) return;
    if (reader->description().packing != packing()) {
      throw Damage("packs positions in another way than this release");
    }
    table.reader = std::move(reader);
  } catch (const Damage& damage) {
    Drop(id, table, damage.what());
  }
}

void GameTables::Drop(const std::string& id, Table& table, const std::string& damage) {
  table.reader.reset();
  table.damage = damage;
  budget_.progress().AddWarning(
      fmt::format("The table {0} {1}, so it was set aside. `zermelo tables delete {0}` removes it.",
                  id, damage));
}

void GameTables::NoteUse(const TableReader& reader) {
  budget_.progress().NoteEngine("table");
  if (reader.description().probable_primes) budget_.NoteProbablePrime();
}

bool GameTables::has_scored_cycles() const {
  return std::ranges::any_of(tables_, [](const auto& entry) {
    const auto& reader = entry.second.reader;
    return reader != nullptr && reader->description().has_scored_cycles;
  });
}

std::optional<Value> GameTables::Find(PositionView position) {
  for (auto& [id, table] : tables_) {
    if (table.reader == nullptr) continue;
    Position key = KeyOf(position);
    try {
      std::optional<Value> value = table.reader->Find(key);
      if (!value && !game_.traits().turn_matters) {
        key[0] ^= 1;
        value = table.reader->Find(key);
      }
      if (!value) continue;
      NoteUse(*table.reader);
      return value;
    } catch (const Damage& damage) {
      Drop(id, table, damage.what());
    }
  }
  return std::nullopt;
}

std::optional<GameTables::Whole> GameTables::FindWhole(PositionView root) {
  for (auto& [id, table] : tables_) {
    if (table.reader == nullptr || table.reader->description().root != KeyOf(root)) continue;
    try {
      table.reader->Verify();
      NoteUse(*table.reader);
      return Whole{id, table.reader};
    } catch (const Damage& damage) {
      Drop(id, table, damage.what());
    }
  }
  return std::nullopt;
}

}  // namespace zermelo
