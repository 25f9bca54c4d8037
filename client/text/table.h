#pragma once

#include <string>
#include <vector>

namespace zermelo::client {

// Aligned columns, indented by two spaces. An entry may span lines, and may hold any bytes. A
// column whose entries are all empty is left out, and so is the heading if no column has one.
class Table {
 public:
  enum class Align { kLeft, kRight };

  struct Column {
    std::string heading;
    Align align = Align::kLeft;
  };

  explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

  // One entry for each column.
  void Add(const std::vector<std::string>& entries);

  std::string ToString() const;

 private:
  using Entry = std::vector<std::string>;  // Its lines.
  using Row = std::vector<Entry>;

  static Row MakeRow(const std::vector<std::string>& entries);
  std::string RowToString(const Row& row, const std::vector<size_t>& widths) const;

  std::vector<Column> columns_;
  std::vector<Row> rows_;
};

inline constexpr auto kRight = Table::Align::kRight;

}  // namespace zermelo::client
