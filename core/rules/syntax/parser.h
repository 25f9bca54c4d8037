// The parser behind ParseFile and ParseFormula, shared by the files that make it up.

#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/rules/syntax/lexer.h"
#include "core/rules/syntax/tree.h"

namespace zermelo::rules {

inline constexpr std::string_view kNoAsync = "there is no async; remove the word";
inline constexpr std::string_view kNoMatrixProduct =
    "there is no '@' operator; multiply matrices with sum() and zip()";

// Adds a child, and fails if that nests the tree too deeply.
void Adopt(Node& parent, Node child);

template <typename... Children>
Node Make(Syntax kind, Place place, std::string_view text = "", Children... children) {
  Node node{kind, place, std::string(text)};
  node.children.reserve(sizeof...(children));
  (Adopt(node, std::move(children)), ...);
  return node;
}

// How many nodes the match statements of `text` may be rewritten into.
size_t MostPatternNodes(std::string_view text);

class Parser {
 public:
  Parser(const Source& source, std::vector<Token> tokens, int depth = 0)
      : source_(source), tokens_(std::move(tokens)), depth_(depth) {}

  Node File();
  Node WholeExpression();

 private:
  // Counts one level of the parser's own recursion while it lives.
  class Level {
   public:
    explicit Level(Parser& parser);
    ~Level() { --parser_.depth_; }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

   private:
    Parser& parser_;
  };

  // The inside of a string literal that is still to be read.
  struct Quoted {
    size_t at;
    size_t end;
    bool is_raw;
    Node refusal;  // Of an escape that the language lacks, or kAbsent.
  };

  // What surrounds the statement that is being read.
  struct Context {
    int loops = 0;  // Inside the nearest def or class.
    bool in_function = false;
    bool in_class = false;
    bool has_fields = false;  // Whether the nearest block is the body of a class.
  };

  // parser.cc
  const Token& Peek(size_t ahead = 0) const;
  const Token& Take();
  Place Here() const { return {&source_, Peek().offset}; }
  bool At(std::string_view word, size_t ahead = 0) const;
  bool At(Token::Kind kind) const { return Peek().kind == kind; }
  bool Accept(std::string_view word);
  bool Accept(Token::Kind kind);
  void Expect(std::string_view word);
  std::string ExpectName();
  [[noreturn]] void Unexpected(std::string_view wanted) const;
  bool AtEndOfStatement(size_t ahead = 0) const;

  // blocks.cc
  void Statement(Node& block);
  Node Block(bool has_fields = false);
  void ExpectColon();
  Node Else();
  void If(Node& block);
  bool AtMainTest() const;
  bool AtTypeCheckingTest() const;
  Node Loop();
  Node Try();
  Node RefuseCompound(std::string_view why);
  void SkipClause();

  // statements.cc
  void SimpleStatements(Node& block);
  void SimpleStatement(Node& block);
  Node Jump();
  bool AtYieldStatement() const;
  Node YieldStatement();
  Node Yield();
  Node Assert();
  Node Raise();
  void OuterNames(Node& block);
  void Assignment(Node& block);
  Node Update(Node target);
  void Field(Node name, Node& block);
  void SkipAnnotation();
  static void CheckTarget(const Node& target);

  // definitions.cc
  Node Definition();
  Node Def(Node decorators);
  Node Lambda();
  Node Parameters(std::string_view closer);
  Node Parameter(bool may_be_annotated);
  Node Class(Node decorators);

  // imports.cc
  void Import(Node& block);
  void ImportFrom(Node& block);
  std::string ModuleName();
  void AddImport(Place place, std::string_view bound, std::string_view module,
                 std::string_view path, Node& block) const;

  // match.cc
  bool AtMatch() const;
  void Match(Node& block);

  // patterns.cc
  Node Patterns();
  Node PatternItem();
  Node Pattern();
  Node ClosedPattern();
  Node ValuePattern();
  Node SequencePattern();
  Node MappingPattern();
  Node ClassPattern(Node name);

  // expressions.cc
  bool AtExpression() const;
  Node Expressions();
  Node Targets();
  Node Item();
  static Node Unstarred(Node item);
  Node Expression();
  Node Logic(std::string_view word);
  Node Negation();
  Node Comparison();
  std::string TakeRelation();
  Node Binary(int least_precedence);
  Node Unary();
  Node Postfix();
  Node Atom();
  Node Name();

  // brackets.cc
  Node Subscript(Node value);
  Node IndexOrSlice();
  void Arguments(Node& call);
  Node Display(Syntax kind, std::string_view closer);
  Node Braces();
  Node Entry();
  Node Items(Node display, Node first, std::string_view closer);
  void ExpectCloser(std::string_view closer);
  bool AtForClause() const { return At("for") || At("async"); }
  Node Generator(Node item);

  // numbers.cc
  Node Number();
  Node Decimal();
  [[noreturn]] void FailLeadingZero(size_t token) const;
  void RefuseCaretAsPower(size_t caret) const;

  // literals.cc
  Node Strings();
  void Template(Quoted& quoted, bool is_format, Node& pieces);
  void Replacement(Quoted& quoted, Node& pieces);
  size_t EndOfReplacedValue(const Quoted& quoted) const;
  void Character(Quoted& quoted, std::string& text) const;

  const Source& source_;
  std::vector<Token> tokens_;
  bool has_main_block_ = false;
  size_t next_ = 0;
  int depth_;
  Context context_;
  size_t pattern_nodes_left_ = 0;
};

}  // namespace zermelo::rules
