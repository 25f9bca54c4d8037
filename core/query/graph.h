#pragma once

#include <vector>

#include "core/query/tree.h"

namespace zermelo {

// BuildTree for TreeOptions::graph.
std::vector<TreeNode> BuildGraph(QueryContext& context, const TreeOptions& options);

}  // namespace zermelo
