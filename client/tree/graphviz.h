#pragma once

#include <cstdint>
#include <string>

#include "zermelo/v1/query.pb.h"
#include "zermelo/v1/result.pb.h"

namespace zermelo::client {

// Beyond this a picture is no longer readable, and takes Graphviz long to lay out.
inline constexpr uint32_t kMostPictureNodes = 2000;

// The tree in Graphviz's DOT language.
std::string TreeDot(const v1::Query& query, const v1::Result& result);

// Has Graphviz write the picture to standard output. Throws Error if it cannot.
void PrintAsSvg(const std::string& dot);

}  // namespace zermelo::client
