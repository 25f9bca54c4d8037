// The modules are joined into one inline script by dropping their imports, so their top-level names
// must differ, and their top-level code may use no other module. The policy allows that script and
// the joined style sheets by their hashes, and nothing else.

#include "client/explore/page.h"

#include <fmt/core.h>
#include <openssl/sha.h>

#include <array>
#include <string_view>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "client/explore/page_files.h"

namespace zermelo::client {
namespace {

// In order of name.
std::string JoinFiles(std::string_view extension) {
  std::string joined;
  for (auto [name, text] : PageFiles()) {
    if (!name.ends_with(extension)) continue;
    if (const size_t last = text.rfind("\nimport "); last != std::string_view::npos)
      text.remove_prefix(text.find(';', last) + 1);
    joined += text;
  }
  return joined;
}

std::string HashSource(const std::string& text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return fmt::format("'sha256-{}'", absl::Base64Escape(std::string(digest.begin(), digest.end())));
}

Page MakePage(const std::string& json, std::string_view connect_source) {
  const std::string script = JoinFiles(".js") + "start();\n";
  const std::string style = JoinFiles(".css");
  Page page;
  page.policy = fmt::format(
      "default-src 'none'; script-src {}; style-src {}; connect-src {}; img-src data:; "
      "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
      HashSource(script), HashSource(style), connect_source);
  // JSON has a `<` only inside a string, where it could end the element.
  page.html = absl::StrReplaceAll(std::string(PageFiles().at("frame.html")),
                                  {{"{policy}", page.policy},
                                   {"{style}", style},
                                   {"{saved}", absl::StrReplaceAll(json, {{"<", "\\u003c"}})},
                                   {"{script}", script}});
  return page;
}

}  // namespace

Page LivePage() { return MakePage("null", "'self'"); }

Page SavedPage(const std::string& json) { return MakePage(json, "'none'"); }

}  // namespace zermelo::client
