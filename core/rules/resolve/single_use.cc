#include "core/rules/resolve/single_use.h"

#include <map>
#include <vector>

#include "core/rules/resolve/def.h"

namespace zermelo::rules {
namespace {

// Whether the child at `index` may run many times each time that `node` does.
bool Repeats(const Node& node, size_t index) {
  return IsFunction(node) || (node.kind == Syntax::kFor && index == 2) ||
         (node.kind == Syntax::kWhile && index < 2);
}

class UseCounter {
 public:
  explicit UseCounter(const Node& def) {
    for (const Node& parameter : def[1].children) Bind(parameter.text, 0);
    Read(def[2], 0);
  }

  std::set<std::string_view> SingleUses() const {
    std::set<std::string_view> names;
    for (const auto& [name, uses] : uses_) {
      if (uses.bindings == 1 && uses.reads <= 1 && !uses.is_unsafe) names.insert(name);
    }
    return names;
  }

 private:
  static constexpr int kOutOfReach = -1;

  struct Uses {
    int bindings = 0;
    int reads = 0;
    int loops = kOutOfReach;  // Around the binding, until the end of its block.
    bool is_unsafe = false;
  };

  void Bind(std::string_view name, int loops) {
    ++uses_[name].bindings;
    uses_[name].loops = loops;
  }

  void Read(const Node& node, int loops) {
    if (node.kind == Syntax::kName) {
      Uses& uses = uses_[node.text];
      ++uses.reads;
      uses.is_unsafe = uses.is_unsafe || uses.loops != loops;
    } else if (node.kind == Syntax::kOuterName) {
      uses_[node[0].text].is_unsafe = true;
    } else if (node.kind == Syntax::kBlock) {
      ReadBlock(node, loops);
    } else if (node.kind == Syntax::kGenerator) {
      for (size_t i = 0; i < node.children.size(); ++i) Read(node[i], i == 1 ? loops : loops + 1);
    } else {
      for (size_t i = 0; i < node.children.size(); ++i) {
        // Any other way of assigning to a name rules it out, as a read in a loop does.
        Read(node[i], Repeats(node, i) || IsTarget(node, i) ? loops + 1 : loops);
      }
    }
  }

  static bool IsTarget(const Node& node, size_t index) {
    if (node.kind == Syntax::kAssign) return index + 1 < node.children.size();
    return index == 0 && (node.kind == Syntax::kFor || node.kind == Syntax::kUpdate ||
                          node.kind == Syntax::kNamed);
  }

  void ReadBlock(const Node& block, int loops) {
    std::vector<std::string_view> bound;
    for (const Node& statement : block.children) {
      if (IsPlainAssignment(statement)) {
        Read(statement[1], loops);
        Bind(bound.emplace_back(statement[0].text), loops);
      } else {
        Read(statement, loops);
      }
    }
    for (const std::string_view name : bound) uses_[name].loops = kOutOfReach;
  }

  std::map<std::string_view, Uses> uses_;
};

}  // namespace

std::set<std::string_view> SingleUseLocals(const Node& def) { return UseCounter(def).SingleUses(); }

}  // namespace zermelo::rules
