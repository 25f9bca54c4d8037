// The verbs and their options, each of which writes straight into a PartialCommand.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/arguments/command.h"
#include "client/arguments/grammar.h"

namespace zermelo::client {

// A command, and the words that can be made sense of only once all have been read.
struct PartialCommand {
  Command command;
  std::optional<std::string> game;
  std::vector<std::string> settings;
  std::optional<uint32_t> steps;
  std::optional<std::string> job;
  std::optional<std::string> table;
  bool wants_source = false;
  bool detach = false;
};

// The options that are accepted on either side of any verb.
void AddClientOptions(Verb verb, Command& command);
// A verb that has those options.
Verb AddAction(Verb parent, const std::string& name, const std::string& summary,
               Command::Action action, Command& command);

void AddGameVerbs(Verb program, PartialCommand& draft);
void AddTableVerbs(Verb program, PartialCommand& draft);
void AddJobVerbs(Verb program, PartialCommand& draft);
// Those that make a query a job.
void AddDetachOptions(Verb verb, PartialCommand& draft);

}  // namespace zermelo::client
