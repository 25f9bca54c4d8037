// Answers as text for a person. Control characters are left for whoever prints it to escape.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "zermelo/v1/query.pb.h"
#include "zermelo/v1/result.pb.h"

namespace zermelo::client {

inline constexpr std::string_view kAimOfScoredGame =
    "Each side maximises the difference of the totals, not its own total.";

// "Can I win? (pool=15, target=100), after 3", as a line.
std::string Heading(const v1::Query& query, const v1::Subject& subject);
// The notes, and whatever else the answer rests on.
std::vector<std::string> Caveats(const v1::Result& result);
// Those, and what the answer cost.
std::string Footer(const v1::Result& result);

// One line.
std::string RowText(const v1::Row& row);

// The question, its answer, any notes, and what it cost.
std::string ResultText(const v1::Query& query, const v1::Result& result);

// The answers alone.
std::string SolveText(const v1::Subject& subject, const v1::SolveResult& result);
std::string AnalyzeText(const v1::Subject& subject, const v1::AnalyzeResult& result);
std::string CensusText(const v1::CensusQuery& query, const v1::CensusResult& result);
std::string LinesText(const v1::LinesQuery& query, const v1::LinesResult& result);
std::string MatchText(const v1::MatchQuery& query, const v1::Subject& subject,
                      const v1::MatchResult& result);

}  // namespace zermelo::client
