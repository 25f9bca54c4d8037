#include "server/answers/positions.h"

#include <string>
#include <utility>
#include <vector>

#include "core/query/positions.h"
#include "server/answers/aggregates.h"
#include "server/answers/convert.h"

namespace zermelo::server {
namespace {

class PositionRowMaker final : public PositionSink {
 public:
  PositionRowMaker(RowSink emit, bool gives_rows) : emit_(emit), gives_rows_(gives_rows) {}

  void OnHeading(const PositionsHeading& heading) override {
    v1::Row row;
    v1::PositionsHeading& message = *row.mutable_positions_heading();
    for (const std::string& name : heading.fields)
      message.add_fields(names_.emplace_back(wire::ValidUtf8(name)));
    message.set_value(wire::ValidUtf8(heading.value));
    message.set_type(heading.type);
    if (gives_rows_) emit_(std::move(row));
  }

  void OnPosition(const PositionRow& position) override {
    v1::Row row;
    Set(position, *row.mutable_position());
    if (!position.value) row.mutable_position()->set_unknown(true);
    emit_(std::move(row));
  }

  template <typename Message>
  void Set(const PositionRow& row, Message& message) const {
    for (size_t i = 0; i < names_.size(); ++i)
      (*message.mutable_fields())[names_[i]] = wire::ValidUtf8(row.fields[i]);
    message.set_turn(row.turn);
    message.set_position(wire::ValidUtf8(row.position));
    message.set_value(wire::ValidUtf8(row.value.value_or("")));
  }

 private:
  RowSink emit_;
  bool gives_rows_;
  std::vector<std::string> names_;
};

}  // namespace

void CheckPositions(const v1::Query& query, Budget& budget) {
  CheckPositionsOptions(FromProto(query), SelectionOf(query.positions()), budget);
}

v1::Result AnswerPositions(const v1::Query& query, Budget& budget, RowSink emit) {
  PositionRowMaker rows(emit, GivesRows(query));
  const PositionsSummary summary =
      ListPositions(FromProto(query), SelectionOf(query.positions()), budget, rows);
  v1::Result result;
  *result.mutable_subject() = ToProto(summary.subject);
  if (summary.start && WantsStates(query)) {
    if (auto state = ToProto(*summary.start))
      *result.mutable_subject()->mutable_start_state() = *std::move(state);
  }
  v1::PositionsResult& message = *result.mutable_positions();
  message.set_count(summary.count);
  if (summary.has_unknown) {
    result.set_met_unknown(true);
    message.set_unknown_positions(summary.unknown);
  }
  SetAggregates(summary, message);
  if (summary.witness) rows.Set(*summary.witness, *message.mutable_witness());
  for (const std::string& move : summary.witness_line)
    message.mutable_witness()->add_line(wire::ValidUtf8(move));
  if (query.positions().has_limit()) message.set_truncated(summary.truncated);
  return result;
}

}  // namespace zermelo::server
