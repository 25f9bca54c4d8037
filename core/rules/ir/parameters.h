#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace zermelo::rules {

// What a function takes, for calls that are matched with it at run time. It is given a value for
// each of `names`, then a tuple if `takes_rest`, and then a dict if `takes_keywords`.
struct Parameters {
  size_t count() const { return names.size() + (takes_rest ? 1 : 0) + (takes_keywords ? 1 : 0); }

  std::string function;  // Its name, for messages.
  std::vector<std::string> names;
  size_t unnamed = 0;     // The first few, before the `/`, cannot be named.
  size_t positional = 0;  // The others come after the `*`, and must be named.
  std::vector<bool> has_default;
  bool takes_rest = false;
  bool takes_keywords = false;
};

}  // namespace zermelo::rules
