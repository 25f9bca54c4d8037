// Telling the story of one game.

#pragma once

#include <string>

#include "zermelo/v1/result.pb.h"

namespace zermelo::client {

// How it ends, at a glance: "The second player wins 157 points, with 010011101 on the table."
std::string Headline(const v1::PlayedGame& game);

// The moves one by one, with the position after each for as many as have steps.
std::string PlayText(const v1::Subject& subject, const v1::PlayedGame& game);

}  // namespace zermelo::client
