#include "server/answers/summary.h"

#include "proto/wire/utf8.h"

namespace zermelo::server {

std::string Summarize(const v1::Query& query) {
  constexpr size_t kMostBytes = 200;
  const auto* verb = v1::Query::descriptor()->FindFieldByNumber(query.verb_case());
  std::string text = verb == nullptr ? "" : verb->name() + ' ';
  text += query.game().has_file() ? query.game().file().name() : query.game().name();
  for (const v1::Setting& setting : query.settings()) {
    if (text.size() > kMostBytes) break;
    text += ' ' + setting.name() + '=' + setting.value();
  }
  for (int i = 0; i < query.after_size() && text.size() <= kMostBytes; ++i) {
    text += (i == 0 ? " --after " : ",") + query.after(i);
  }
  if (!query.sweep().where().empty()) text += " --where '" + query.sweep().where() + '\'';
  if (text.size() <= kMostBytes) return text;
  return std::string(wire::Head(text, kMostBytes - 3)) + "...";
}

}  // namespace zermelo::server
