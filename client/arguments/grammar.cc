#include "client/arguments/grammar.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "absl/strings/ascii.h"
#include "client/arguments/settings.h"
#include "client/arguments/suggest.h"
#include "client/error.h"
#include "proto/wire/secrets.h"

namespace zermelo::client {
namespace {

const CLI::App* ChosenVerb(const CLI::App& app) {
  return app.get_subcommands().empty() ? nullptr : app.get_subcommands()[0];
}

std::vector<std::string> VerbsOf(const CLI::App& app) {
  std::vector<std::string> names;
  for (const CLI::App* verb : app.get_subcommands({})) names.push_back(verb->get_name());
  return names;
}

// Such a word may be a secret, so only the name of an option or a likely verb is ever quoted.
void RefuseUnknownWords(const CLI::App& app, const std::vector<std::string>& arguments) {
  std::vector<std::string> unknown = app.remaining();
  std::erase(unknown, "--");
  if (unknown.empty()) {
    if (const CLI::App* verb = ChosenVerb(app)) RefuseUnknownWords(*verb, arguments);
    return;
  }
  const std::string word = unknown[0].substr(0, unknown[0].find('='));
  std::vector<std::string> valid = VerbsOf(app);
  if (word.starts_with('-')) {
    valid.clear();
    for (const CLI::Option* option : app.get_options(&CLI::Option::nonpositional)) {
      valid.push_back(option->get_name());
    }
    const std::string help = Suggest(word, valid);
    const bool may_be_setting = app.get_option_no_throw("SETTING") != nullptr &&
                                (word.size() <= 4 || !help.starts_with("did you mean"));
    throw Error(Exit::kBadInput,
                fmt::format("{} has no option '{}'; {}{}", app.get_name(), wire::OptionName(word),
                            help, may_be_setting ? AdviceOnOption(unknown[0], arguments) : ""));
  }
  if (valid.empty()) {
    throw Error(Exit::kBadInput,
                fmt::format("{} was given {} more than it takes; see --help", app.get_name(),
                            unknown.size() == 1 ? "an argument"
                                                : fmt::format("{} arguments", unknown.size())));
  }
  constexpr size_t kLongestVerb = 12;
  const bool is_like_a_verb =
      word.size() <= kLongestVerb && std::ranges::all_of(word, absl::ascii_isalpha);
  throw Error(Exit::kBadInput,
              fmt::format("there is no {}; {}",
                          is_like_a_verb ? fmt::format("verb '{}'", word) : "such verb",
                          Suggest(word, valid)));
}

}  // namespace

Verb Verb::AddVerb(const std::string& name, const std::string& summary,
                   const std::function<void()>& chosen) const {
  CLI::App* verb = app_->require_subcommand(0, 1)->add_subcommand(name, summary);
  verb->group("Verbs")->footer("")->preparse_callback([chosen](size_t) { chosen(); });
  return Verb(verb);
}

void Verb::AddWord(const std::string& name, const std::string& help,
                   std::optional<std::string>& word, bool required) const {
  app_->add_option(name, word, help)->type_name("")->required(required);
}

void Verb::AddWords(const std::string& name, const std::string& help,
                    std::vector<std::string>& words) const {
  app_->add_option(name, words, help)->type_name("");
}

void Verb::AddFlag(const std::string& name, const std::string& help,
                   const std::function<void()>& set) const {
  // CLI11 would quote a value that it could not read as true or false.
  app_->add_flag_callback(name, set, help)->disable_flag_override()->group(heading_);
}

void Verb::AddBytes(const std::string& name, const std::string& type, const std::string& help,
                    std::string& bytes) const {
  app_->add_option(name, bytes, help)->type_name(type)->group(heading_);
}

void Verb::AddText(const std::string& name, const std::string& type, const std::string& help,
                   const std::function<void(const std::string&)>& set) const {
  const auto checked = [set](const std::string& text) { set(RequireUtf8(text)); };
  app_->add_option_function<std::string>(name, checked, help)->type_name(type)->group(heading_);
}

// CLI11's own reading would take -1 for a huge number, and 010 for eight.
void Verb::AddCount(const std::string& name, const std::string& help,
                    const std::function<void(uint64_t)>& set) const {
  AddText(name, "N", help, [name, set](const std::string& text) { set(ParseCount(name, text)); });
}

Grammar::Grammar(const std::string& summary, const std::string& footer)
    : app_(std::make_unique<CLI::App>(summary, "zermelo")) {
  app_->set_version_flag("--version", "zermelo " ZERMELO_VERSION);
  app_->allow_extras();
  app_->get_formatter()->label("SUBCOMMAND", "VERB");
  app_->footer(footer);
}

Grammar::~Grammar() = default;

std::optional<std::string> Grammar::Parse(const std::vector<std::string>& arguments) {
  std::vector<std::string> unread(arguments.rbegin(), arguments.rend());  // CLI11 takes the last.
  try {
    app_->parse(unread);
  } catch (const CLI::CallForHelp&) {
    return app_->help();
  } catch (const CLI::CallForVersion& version) {
    return fmt::format("{}\n", version.what());
  } catch (const CLI::ParseError& error) {
    RefuseUnknownWords(*app_, arguments);  // They are the likelier cause.
    throw Error(Exit::kBadInput, error.what());
  }
  RefuseUnknownWords(*app_, arguments);
  const CLI::App* last = app_.get();
  while (ChosenVerb(*last) != nullptr) last = ChosenVerb(*last);
  if (!VerbsOf(*last).empty()) throw Error(Exit::kBadInput, "name a verb\n\n" + app_->help());
  return std::nullopt;
}

}  // namespace zermelo::client
