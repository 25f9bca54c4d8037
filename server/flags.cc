#include "server/flags.h"

#include <fmt/core.h>
#include <unistd.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "proto/wire/secrets.h"

namespace zermelo::server {
namespace {

constexpr const char* kVariablePrefix = "ZERMELOD_";

std::string VariableOf(const std::string& flag) {
  return kVariablePrefix + absl::StrReplaceAll(absl::AsciiStrToUpper(flag.substr(2)), {{"-", "_"}});
}

// Kubernetes sets these in every container for a service that is called zermelod.
bool IsServiceLink(const std::string& variable) {
  const std::string name = variable.substr(0, variable.find('='));
  return absl::StrContains(name, "_SERVICE_") || absl::StrContains(name, "_PORT_") ||
         absl::StrContains(variable, "_PORT=tcp://");
}

}  // namespace

Flags::Flags(const std::string& summary, const std::string& version)
    : app_(std::make_unique<CLI::App>(summary, "zermelod")) {
  app_->set_version_flag("--version", version);
  app_->allow_extras();
}

Flags::~Flags() = default;

void Flags::StartGroup(const std::string& heading) { app_->option_defaults()->group(heading); }

void Flags::Add(const std::string& name, const std::string& type, const std::string& usual,
                const std::string& help, Setter set) {
  CLI::Option* option = app_->add_option(name)->description(help)->envname(VariableOf(name));
  option->type_name(type)->default_str(usual);
  flags_.push_back({option, std::move(set), type == "FILE" || type == "DIR"});
}

void Flags::AddSwitch(const std::string& name, bool& is_on, const std::string& help) {
  const auto set = [&is_on](const std::string& text) {
    if (!absl::SimpleAtob(text, &is_on)) throw std::runtime_error("expected true or false");
  };
  flags_.push_back({app_->add_flag(name)->description(help)->envname(VariableOf(name)), set});
}

std::optional<std::string> Flags::Parse(int argc, char** argv) {
  try {
    app_->parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return app_->help();
  } catch (const CLI::CallForVersion& version) {
    return fmt::format("{}\n", version.what());
  } catch (const CLI::ConversionError&) {
    throw FlagError("--help and --version take no value");  // CLI11 converts no others.
  } catch (const CLI::ParseError& error) {
    RefuseUnknownArguments();  // They are the likelier cause.
    throw FlagError(error.what());
  }
  RefuseUnknownArguments();
  RefuseUnknownVariables();
  for (const Flag& flag : flags_) Set(flag);
  return std::nullopt;
}

void Flags::RefuseUnknownArguments() const {
  std::vector<std::string> unknown = app_->remaining();
  std::erase(unknown, "--");
  if (unknown.empty()) return;
  const std::string name = wire::OptionName(unknown[0]);
  if (name.empty()) throw FlagError("an argument is neither a flag nor the value of one");
  std::string longer;
  for (const Flag& flag : flags_) {
    if (!flag.option->get_name().starts_with(name)) continue;
    longer = fmt::format("; did you mean {}?", flag.option->get_name());
    break;
  }
  throw FlagError(fmt::format("there is no flag {}{}", name, longer));
}

void Flags::RefuseUnknownVariables() const {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    if (!variable.starts_with(kVariablePrefix) || IsServiceLink(variable)) continue;
    const std::string name = variable.substr(0, variable.find('='));
    const auto is_it = [&](const Flag& flag) { return flag.option->get_envname() == name; };
    if (std::ranges::none_of(flags_, is_it)) {
      throw FlagError(fmt::format("{} is set, but is the variable of no flag", name));
    }
  }
}

void Flags::Set(const Flag& flag) {
  const std::string& variable = flag.option->get_envname();
  const std::vector<std::string>& values = flag.option->results();
  try {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): there are no threads yet.
    const bool has_variable = std::getenv(variable.c_str()) != nullptr;
    const bool is_empty = values.empty() ? has_variable : values.back().empty();
    if (flag.is_path && is_empty) throw std::runtime_error("it is empty; expected a path");
    if (!values.empty()) flag.set(values.back());
  } catch (const std::runtime_error& error) {
    throw FlagError(fmt::format("{} ({}): {}", flag.option->get_name(), variable, error.what()));
  }
}

}  // namespace zermelo::server
