// Queries in protobuf's text format. Each ends in a space, so that more fields can be appended.

#pragma once

#include <string>

namespace zermelo::server {

inline const std::string kSmall = R"(game {name: "binary-primes"} solve {} )";
inline const std::string kEndless =
    R"(game {name: "binary-primes"} settings {name: "zeros" value: "5000"} census {} )";
inline const std::string kEndlessRows = R"(game {name: "hundred"} lines {} )";
// It has no verb yet.
inline const std::string kSweep =
    R"(game {name: "hundred"} settings {name: "target" value: "1..100"} )";

}  // namespace zermelo::server
