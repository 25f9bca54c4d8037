#pragma once

#include <string>

#include "zermelo/v1/query.pb.h"
#include "zermelo/v1/result.pb.h"

namespace zermelo::client {

// The verdict, and then a line for each node, indented by its depth.
std::string TreeText(const v1::TreeQuery& query, const v1::TreeResult& tree);

// The move that leads to a node, with any points that it scores: "3 (+5)".
std::string MoveText(const v1::TreeNode& node);

// How play ends from a node, and for a leaf why the tree stops there.
std::string FateText(const v1::TreeNode& node);

}  // namespace zermelo::client
