// Flags that are also environment variables: --data-dir is ZERMELOD_DATA_DIR.
//
// CLI11 only collects the values. It would quote a bad one, which may be a secret, and from version
// 2.4 it drops a variable that fails one of its validators.

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace zermelo::server {

// A mistake in the arguments or the variables. Its message quotes no value.
class FlagError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Flags {
 public:
  // Takes a value, or throws std::runtime_error to say what it expected.
  using Setter = std::function<void(const std::string&)>;

  Flags(const std::string& summary, const std::string& version);
  ~Flags();

  // The help lists the flags that follow under this.
  void StartGroup(const std::string& heading);

  // The help shows `type` and the `usual` value. An empty variable counts as none, unless the type
  // is FILE or DIR: an unset shell variable must not turn a check off or lose the jobs.
  void Add(const std::string& name, const std::string& type, const std::string& usual,
           const std::string& help, Setter set);
  void AddSwitch(const std::string& name, bool& is_on, const std::string& help);

  // Calls the setters, or gives the text to print if help or the version is asked for. Throws
  // FlagError.
  std::optional<std::string> Parse(int argc, char** argv);

 private:
  struct Flag {
    CLI::Option* option;
    Setter set;
    bool is_path = false;
  };

  void RefuseUnknownArguments() const;
  void RefuseUnknownVariables() const;
  static void Set(const Flag& flag);

  std::unique_ptr<CLI::App> app_;
  std::vector<Flag> flags_;
};

}  // namespace zermelo::server
