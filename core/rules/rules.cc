#include "core/rules/rules.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/base/bytes.h"
#include "core/rules/compile.h"
#include "core/rules/rules_game.h"
#include "core/rules/syntax/lexer.h"

namespace zermelo {
namespace rules {
namespace {

// The docstring's first line is the title, and the rest the description.
void ReadDocstring(const Node& file, Outline& outline) {
  if (file.children.empty() || file[0].kind != Syntax::kEvaluate ||
      file[0][0].kind != Syntax::kText)
    return;
  const std::pair<absl::string_view, absl::string_view> halves =
      absl::StrSplit(absl::StripAsciiWhitespace(file[0][0].text), absl::MaxSplits('\n', 1));
  outline.title = std::string(absl::StripAsciiWhitespace(halves.first));
  outline.description = std::string(absl::StripAsciiWhitespace(halves.second));
}

// Each with its size. The end of a line, an indent and a dedent are ";;", "{{" and "}}".
std::string ListTokens(const Source& source) {
  std::string list;
  for (const Token& token : ReadFileTokens(source)) {
    std::string_view text = token.text;
    if (token.kind == Token::Kind::kNewline) text = ";;";
    if (token.kind == Token::Kind::kIndent) text = "{{";
    if (token.kind == Token::Kind::kDedent) text = "}}";
    if (token.kind != Token::Kind::kEnd) PutText(text, list);
  }
  return list;
}

size_t BytesOf(const Module& file, const Program& program) {
  size_t bytes = 3 * file.source.text().size();  // Also in the outline, and in the nodes' texts.
  Walk(file.tree, [&](const Node& node) { bytes += node.children.capacity() * sizeof(Node); });
  for (const Function& function : program.functions) {
    bytes += function.code.capacity() * (sizeof(Instruction) + sizeof(Place)) +
             function.frame.capacity() * (sizeof(Word) + sizeof(Kind) + sizeof(Content)) +
             function.lists.capacity() * sizeof(Register);
  }
  for (const Program::Constant& constant : program.constants) {
    bytes += sizeof(constant) + constant.items.size() * sizeof(Word);
  }
  return bytes;
}

}  // namespace

RulesDefinition::RulesDefinition(std::string name, std::string source, Budget& budget,
                                 const RulesOptions& options)
    : file_(name, source, Reason::kBadRules),
      program_(CompileGame(file_, budget, options.is_misere)),
      bytes_(BytesOf(file_, *program_)),
      outline_{
          .name = std::move(name),
          .source = std::move(source),
          .int_labels = program_->labels_are_ints && !program_->traits.splits,
          .scored = program_->traits.scored,
          .has_fixed_start = program_->start_parts.has_value(),
          .is_misere = options.is_misere,
          .has_unproved_symmetry = program_->traits.has_symmetry && !options.has_proved_symmetry} {
  if (outline_.is_misere && outline_.scored) {
    throw Error(
        Reason::kBadRequest,
        outline_.name +
            " is played for points, and misère play is only for a game that is played to win");
  }
  ReadDocstring(file_.tree, outline_);
  if (outline_.title.empty()) outline_.title = outline_.name.substr(outline_.name.rfind('/') + 1);
  if (outline_.is_misere) outline_.title += ", misère";
  for (const Parameter& parameter : program_->parameters)
    outline_.parameters.push_back(parameter.variable);
  for (const Field& field : program_->fields)
    outline_.fields.push_back(
        {.name = field.name, .type = field.type, .is_general = field.is_general});
}

std::string RulesDefinition::Digest() const {
  std::call_once(digested_, [&] {
    digest_ = Sha256((outline_.is_misere ? "misere rules file: " : "rules file: ") +
                     ListTokens(file_.source));
  });
  return digest_;
}

std::unique_ptr<const Game> RulesDefinition::Bind(const NamedData& parameters,
                                                  Budget& budget) const {
  return std::make_unique<RulesGame>(*this, parameters, budget);
}

}  // namespace rules

std::shared_ptr<const Definition> ReadRules(std::string name, std::string source, Budget& budget,
                                            const RulesOptions& options) {
  MemoryCharge tree(budget);
  tree.Add(rules::BytesToParse(source));
  return std::make_shared<rules::RulesDefinition>(std::move(name), std::move(source), budget,
                                                  options);
}

bool DefinesValue(const Definition& definition, std::string_view name) {
  const auto* rules = dynamic_cast<const rules::RulesDefinition*>(&definition);
  return rules != nullptr && rules->file().variables.contains(name) && name != "State";
}

}  // namespace zermelo
