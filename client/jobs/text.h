// Jobs, for a person.

#pragma once

#include <string>
#include <vector>

#include "zermelo/v1/job.pb.h"

namespace zermelo::client {

// "running".
std::string StateText(v1::JobState state);

std::string JobsText(const std::vector<v1::Job>& jobs);
std::string JobText(const v1::Job& job);

}  // namespace zermelo::client
