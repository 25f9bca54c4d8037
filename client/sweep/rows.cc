// The writers that give a line for each cell as it comes.

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "client/error.h"
#include "client/json.h"
#include "client/sweep/writer.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

const std::string& ValueOf(const v1::Cell& cell) {
  static const std::string kUnknown = "unknown";
  return cell.unknown() ? kUnknown : cell.value();
}

// Writes a first line, if it has one, before the first cell or at the end.
class RowWriter : public CellWriter {
 public:
  explicit RowWriter(const v1::SweepHeading& heading) {
    for (const v1::SweepRange& range : heading.ranges()) names_.push_back(range.name());
  }

  std::string Add(const v1::Cell& cell) final {
    std::vector<std::string> at;
    at.reserve(names_.size());
    for (const std::string& name : names_) at.push_back(cell.at().at(name));
    return Finish() + Line(at, cell);
  }

  std::string Finish() final { return std::exchange(first_line_, ""); }

 protected:
  const std::vector<std::string>& names() const { return names_; }
  void SetFirstLine(std::string line) { first_line_ = std::move(line); }

 private:
  virtual std::string Line(const std::vector<std::string>& at, const v1::Cell& cell) = 0;

  std::vector<std::string> names_;
  std::string first_line_;
};

class TableWriter final : public RowWriter {
 public:
  explicit TableWriter(const v1::SweepHeading& heading) : RowWriter(heading) {
    for (const v1::SweepRange& range : heading.ranges()) {
      widths_.push_back(std::max({range.name().size(), range.first().size(), range.last().size()}));
    }
    SetFirstLine(Align(names(), heading.value()));
  }

 private:
  std::string Line(const std::vector<std::string>& at, const v1::Cell& cell) override {
    return Align(at, ValueOf(cell));
  }

  // A column grows if a range outgrows the ends that it began with.
  std::string Align(const std::vector<std::string>& at, const std::string& value) {
    std::string line;
    for (size_t i = 0; i < at.size(); ++i) {
      widths_[i] = std::max(widths_[i], at[i].size());
      line += fmt::format("{:>{}}  ", at[i], widths_[i]);
    }
    return line + absl::StrReplaceAll(value, {{"\n", '\n' + std::string(line.size(), ' ')}}) + '\n';
  }

  std::vector<size_t> widths_;
};

class CsvWriter final : public RowWriter {
 public:
  explicit CsvWriter(const v1::SweepHeading& heading) : RowWriter(heading) {
    SetFirstLine(Join(names()) + CsvField(heading.value()) + '\n');
  }

 private:
  std::string Line(const std::vector<std::string>& at, const v1::Cell& cell) override {
    return Join(at) + (cell.unknown() ? "" : CsvField(cell.value())) + '\n';
  }

  static std::string Join(const std::vector<std::string>& at) {
    std::string line;
    for (const std::string& text : at) line += CsvField(text) + ',';
    return line;
  }
};

// The indices of a b-file are consecutive, so it cannot go on past an unknown cell.
class BfileWriter final : public RowWriter {
 public:
  BfileWriter(const v1::SweepHeading& heading, bool is_filtered)
      : RowWriter(heading), is_filtered_(is_filtered) {
    if (heading.ranges_size() != 1) {
      throw Error(Exit::kBadInput, fmt::format("a b-file needs one range, and this sweep has {}",
                                               heading.ranges_size()));
    }
    if (heading.type() != "int") {
      throw Error(Exit::kBadInput,
                  fmt::format("a b-file holds integers, but {} is {}; print one, as in "
                              "--print {}",
                              heading.value(), heading.type(),
                              is_filtered ? names()[0] : "'int(winner == FIRST)'"));
    }
  }

  bool has_ended() const override { return has_ended_; }

 private:
  std::string Line(const std::vector<std::string>& at, const v1::Cell& cell) override {
    if (std::exchange(has_ended_, has_ended_ || cell.unknown())) return "";
    if (cell.unknown()) return fmt::format("# {}={} is unknown\n", names()[0], at[0]);
    return fmt::format("{} {}\n", is_filtered_ ? std::to_string(++count_) : at[0], cell.value());
  }

  bool is_filtered_;
  uint64_t count_ = 0;
  bool has_ended_ = false;
};

// Protobuf would write `at` in no fixed order.
class JsonWriter final : public RowWriter {
 public:
  using RowWriter::RowWriter;

 private:
  std::string Line(const std::vector<std::string>& at, const v1::Cell& cell) override {
    std::string members;
    for (size_t i = 0; i < at.size(); ++i) {
      members += fmt::format(R"({}{}:"{}")", i == 0 ? "" : ",", JsonString(names()[i]), at[i]);
    }
    return fmt::format(
        R"({{"at":{{{}}},{}}}{})", members,
        cell.unknown() ? R"("unknown":true)" : R"("value":)" + JsonString(cell.value()), '\n');
  }
};

}  // namespace

std::string CsvField(const std::string& text) {
  std::string field = Printable(text);
  const absl::string_view body = absl::StripLeadingAsciiWhitespace(field);
  const bool is_negative = field.size() > 1 && field[0] == '-' &&
                           field.find_first_not_of("0123456789", 1) == std::string::npos;
  if (body.find_first_of("=+-@") == 0 && !is_negative) field.insert(0, "'");
  if (!field.empty() && field.find_first_of("\",;\n") == std::string::npos) return field;
  return '"' + absl::StrReplaceAll(field, {{"\"", "\"\""}}) + '"';
}

std::unique_ptr<CellWriter> NewTableWriter(const v1::SweepHeading& heading) {
  return std::make_unique<TableWriter>(heading);
}

std::unique_ptr<CellWriter> NewCsvWriter(const v1::SweepHeading& heading) {
  return std::make_unique<CsvWriter>(heading);
}

std::unique_ptr<CellWriter> NewBfileWriter(const v1::SweepHeading& heading, bool is_filtered) {
  return std::make_unique<BfileWriter>(heading, is_filtered);
}

std::unique_ptr<CellWriter> NewJsonWriter(const v1::SweepHeading& heading) {
  return std::make_unique<JsonWriter>(heading);
}

}  // namespace zermelo::client
