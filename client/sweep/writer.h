// The ways to write a sweep's cells.

#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "zermelo/v1/result.pb.h"

namespace zermelo::client {

// Each call gives the text that is ready to be printed.
class CellWriter {
 public:
  virtual ~CellWriter() = default;

  virtual std::string Add(const v1::Cell& cell) = 0;
  // After the last cell, even of a sweep that failed.
  virtual std::string Finish() { return ""; }
  // Whether it will write no more cells, since one was unknown.
  virtual bool has_ended() const { return false; }
};

// These throw Error if the cells do not suit the format.
std::unique_ptr<CellWriter> NewTableWriter(const v1::SweepHeading& heading);
std::unique_ptr<CellWriter> NewCsvWriter(const v1::SweepHeading& heading);
// With `is_filtered`, it numbers the cells from 1.
std::unique_ptr<CellWriter> NewBfileWriter(const v1::SweepHeading& heading, bool is_filtered);
std::unique_ptr<CellWriter> NewJsonWriter(const v1::SweepHeading& heading);
// A character for each cell, in bands of at most `width` columns.
std::unique_ptr<CellWriter> NewMapWriter(const v1::SweepHeading& heading, size_t width);

// Whether these are winners over two ranges, few enough to take in as a map.
bool SuitsMap(const v1::SweepHeading& heading, size_t width);

// Quoted if need be, and marked as text if a spreadsheet might take it for a formula.
std::string CsvField(const std::string& text);

}  // namespace zermelo::client
