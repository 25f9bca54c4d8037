#include "server/answers/summary.h"

#include <fmt/core.h>

#include <utility>

#include "proto/wire/utf8.h"

namespace zermelo::server {

namespace {

template <typename Query>
std::string SelectionText(const Query& query) {
  std::string text;
  for (const auto& [option, expression] : {std::pair{"where", query.where()},
                                           {"max", query.max()},
                                           {"min", query.min()},
                                           {"by", query.by()}}) {
    if (!expression.empty()) text += fmt::format(" --{} '{}'", option, expression);
  }
  return query.has_limit() ? fmt::format("{} --limit {}", text, query.limit()) : text;
}

}  // namespace

std::string Summarize(const v1::Query& query) {
  constexpr size_t kMostBytes = 200;
  const auto* verb = v1::Query::descriptor()->FindFieldByNumber(query.verb_case());
  std::string text = verb == nullptr ? "" : verb->name() + ' ';
  if (query.has_build_table()) text = "tables build ";
  text += query.game().has_file() ? query.game().file().name() : query.game().name();
  for (const v1::Setting& setting : query.settings()) {
    if (text.size() > kMostBytes) break;
    text += ' ' + setting.name() + '=' + setting.value();
  }
  if (query.has_start()) text += " --start ...";
  for (int i = 0; i < query.after_size() && text.size() <= kMostBytes; ++i) {
    text += (i == 0 ? " --after " : ",") + query.after(i);
  }
  if (query.misere()) text += " --misere";
  text += query.has_sweep() ? SelectionText(query.sweep()) : SelectionText(query.positions());
  if (text.size() <= kMostBytes) return text;
  return std::string(wire::Head(text, kMostBytes - 3)) + "...";
}

}  // namespace zermelo::server
