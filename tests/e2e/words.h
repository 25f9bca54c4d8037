// Command lines, and what the programs print.

#pragma once

#include <string>
#include <vector>

namespace zermelo::e2e {

using Words = std::vector<std::string>;

inline Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

inline std::string LastWord(const std::string& line) { return line.substr(line.rfind(' ') + 1); }

// A result in JSON without its costs and its engine, which vary.
inline std::string Steady(const std::string& json) {
  return json.substr(0, json.rfind("\"seconds\""));
}

}  // namespace zermelo::e2e
