// Precompiled for the messages, the server and the client.

#pragma once

#include <google/protobuf/map_field_inl.h>
#include <google/protobuf/message.h>
#include <google/protobuf/util/time_util.h>
#include <google/protobuf/wire_format.h>
#include <grpcpp/grpcpp.h>

#include <filesystem>
#include <fstream>

#include "core.h"
