#include "client/text/table.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

// A wider entry pushes the rest of its own line along, so that one cannot stretch every row.
constexpr size_t kWidestColumn = 60;

size_t Height(const std::vector<std::vector<std::string>>& row) {
  size_t height = 0;
  for (const auto& entry : row) height = std::max(height, entry.size());
  return height;
}

}  // namespace

void Table::Add(const std::vector<std::string>& entries) { rows_.push_back(MakeRow(entries)); }

Table::Row Table::MakeRow(const std::vector<std::string>& entries) {
  Row row;
  for (const std::string& text : entries) {
    Entry& entry = row.emplace_back(absl::StrSplit(Printable(text), '\n'));
    if (entry.back().empty()) entry.pop_back();
  }
  return row;
}

std::string Table::ToString() const {
  std::vector<size_t> widths(columns_.size());
  std::vector<std::string> headings;
  for (size_t i = 0; i < columns_.size(); ++i) {
    for (const Row& row : rows_) {
      for (const std::string& line : row[i]) {
        widths[i] = std::max(widths[i], std::min(Width(line), kWidestColumn));
      }
    }
    headings.push_back(columns_[i].heading);
    if (widths[i] > 0) widths[i] = std::max(widths[i], headings[i].size());
  }
  std::string text = RowToString(MakeRow(headings), widths);
  for (const Row& row : rows_) {
    text += RowToString(row, widths);
    if (Height(row) > 1 && &row != &rows_.back()) text += '\n';  // Keeps boards apart.
  }
  return text;
}

std::string Table::RowToString(const Row& row, const std::vector<size_t>& widths) const {
  std::string text;
  for (size_t y = 0; y < Height(row); ++y) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string piece = y < row[i].size() ? row[i][y] : "";
      const std::string padding(widths[i] - std::min(widths[i], Width(piece)), ' ');
      line += "  ";
      line += columns_[i].align == Align::kLeft ? piece + padding : padding + piece;
    }
    absl::StripTrailingAsciiWhitespace(&line);
    text += line + '\n';
  }
  return text;
}

}  // namespace zermelo::client
