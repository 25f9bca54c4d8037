// The parser behind ParseFile and ParseFormula, shared by the files that make it up.

#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/rules/syntax/lexer.h"
#include "core/rules/syntax/tree.h"

namespace zermelo::rules {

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
  static void Adopt(Node& parent, Node child);
  template <typename... Children>
  static Node Make(Syntax kind, Place place, std::string_view text = "", Children... children) {
    Node node{kind, place, std::string(text)};
    (Adopt(node, std::move(children)), ...);
    return node;
  }

  // statements.cc
  void Statement(Node& block);
  void SimpleStatements(Node& block);
  void SimpleStatement(Node& block);
  Node Jump();
  Node Yield();
  void Assignment(Node& block);
  Node Block();
  Node Else();
  Node If();
  Node Loop();
  Node Def();
  Node Class();
  void Field(Node& state);
  void Import(Node& block);
  void SkipAnnotation();
  void RequireTopLevel(std::string_view cause) const;
  static void CheckTarget(const Node& target);

  // expressions.cc
  bool AtExpression() const;
  Node Expressions();
  Node Targets();
  Node Item();
  Node Expression();
  Node Logic(std::string_view word);
  Node Negation();
  Node Comparison();
  std::string TakeRelation();
  Node Binary(int least_precedence);
  Node Unary();
  Node Postfix();
  Node Subscript(Node value);
  Node Call(Node callee);
  Node Atom();
  Node Display(Syntax kind, std::string_view closer);
  Node Generator(Node item);

  // numbers.cc
  Node Number();
  Node Decimal();
  [[noreturn]] void FailLeadingZero(size_t token) const;
  void RefuseCaretAsPower(size_t caret) const;

  // literals.cc
  Node Strings();
  void Template(Quoted& quoted, bool is_format, Node& pieces);
  Node Replacement(Quoted& quoted);
  size_t EndOfReplacedValue(const Quoted& quoted) const;
  void Character(Quoted& quoted, std::string& text) const;

  const Source& source_;
  std::vector<Token> tokens_;
  size_t next_ = 0;
  int depth_;
  int blocks_ = 0;
  int loops_ = 0;
  bool in_function_ = false;
};

}  // namespace zermelo::rules
