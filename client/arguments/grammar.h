// Declaring verbs and options, and reading a command line by them. The parsing library is dear to
// compile, so it stays behind this.

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/arguments/values.h"

namespace CLI {
class App;
}  // namespace CLI

namespace zermelo::client {

// A handle on the program or one of its verbs. The callbacks may throw Error.
class Verb {
 public:
  explicit Verb(CLI::App* app, const char* heading = "Options") : app_(app), heading_(heading) {}

  // The same verb, but that the help lists the options added to it under another heading.
  Verb Under(const char* heading) const { return Verb(app_, heading); }

  // `chosen` is called as soon as the verb is named, before any of its options.
  Verb AddVerb(const std::string& name, const std::string& summary,
               const std::function<void()>& chosen) const;

  void AddWord(const std::string& name, const std::string& help, std::optional<std::string>& word,
               bool required) const;
  void AddWords(const std::string& name, const std::string& help,
                std::vector<std::string>& words) const;

  void AddFlag(const std::string& name, const std::string& help,
               const std::function<void()>& set) const;
  // Any bytes, such as the name of a file.
  void AddBytes(const std::string& name, const std::string& type, const std::string& help,
                std::string& bytes) const;
  // Valid UTF-8.
  void AddText(const std::string& name, const std::string& type, const std::string& help,
               const std::function<void(const std::string&)>& set) const;
  void AddCount(const std::string& name, const std::string& help,
                const std::function<void(uint64_t)>& set) const;

  template <typename Choice>
  void AddChoice(const std::string& name, const std::string& type, const std::string& help,
                 Choice& chosen, const std::vector<std::pair<std::string, Choice>>& choices) const {
    AddText(name, type, help, [name, choices, &chosen](const std::string& text) {
      std::vector<std::string> words;
      words.reserve(choices.size());
      for (const auto& choice : choices) words.push_back(choice.first);
      chosen = choices[ParseChoice(name, text, words)].second;
    });
  }

 private:
  CLI::App* app_;
  const char* heading_;
};

class Grammar {
 public:
  Grammar(const std::string& summary, const std::string& footer);
  ~Grammar();

  Verb program() const { return Verb(app_.get()); }

  // Calls the callbacks. Gives the text to print if help or the version is asked for. Throws Error.
  std::optional<std::string> Parse(const std::vector<std::string>& arguments);

 private:
  std::unique_ptr<CLI::App> app_;
};

}  // namespace zermelo::client
