#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace zermelo::e2e {

inline const std::string kClient = ZERMELO_BINARY_DIR "/zermelo";
inline const std::string kServer = ZERMELO_BINARY_DIR "/zermelod";

struct Finished {
  int status = 0;  // Minus the signal, if one killed it.
  std::string out;
  std::string err;
};

// A program that runs in tests/data, without ZERMELO_SERVER, and is killed when this is destroyed.
// Each wait for it throws after kLongestWait.
class Process {
 public:
  // `environment` holds NAME=value. With `terminal`, standard error is one.
  Process(const std::string& program, std::vector<std::string> arguments,
          std::vector<std::string> environment = {}, bool terminal = false);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  pid_t pid() const { return pid_; }
  void Signal(int signal) const;

  // These read up to `end`, which they leave out, or to the end of the stream.
  std::string ReadOut(char end = '\n') const;
  std::string ReadErr(char end = '\n') const;
  void CloseOut();

  // Reads the rest, until every process that has the streams has ended.
  Finished Finish();

 private:
  pid_t pid_ = 0;
  int out_ = -1;
  int err_ = -1;
};

Finished RunClient(std::vector<std::string> arguments, std::vector<std::string> environment = {});

// A shell script, which finds the programs on its path.
Finished RunScript(const std::string& script);

// The page of metrics at a URL on 127.0.0.1.
std::string Scrape(const std::string& url);

}  // namespace zermelo::e2e
