// Addresses to listen on: HOST:PORT or unix:PATH.

#pragma once

#include <string>

namespace zermelo::server {

// Whether it has the form of HOST:PORT, and so is safe to quote: it holds no credentials.
bool IsHostAndPort(const std::string& address);

// Throws std::runtime_error, naming the cause, if `address` is malformed or taken. gRPC alone would
// take over a live Unix socket, and settle for one of a host name's addresses.
void CheckAddressIsFree(const std::string& address);

// Whether only this machine can reach it: a Unix socket, or a host with none but loopback
// addresses. Throws std::runtime_error if it is malformed.
bool IsLoopback(const std::string& address);

// `address` with the port that was really bound, if it has ports.
std::string WithPort(const std::string& address, int port);

}  // namespace zermelo::server
