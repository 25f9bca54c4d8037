#pragma once

#include <string>

namespace zermelo::client {

// One HTML document that loads nothing else.
struct Page {
  std::string html;
  std::string policy;  // Its content security policy, which the document also states.
};

// The page that asks the client.
Page LivePage();

// The page that reads `json`, a SavedGame of page/types.d.ts, and can ask nobody.
Page SavedPage(const std::string& json);

}  // namespace zermelo::client
