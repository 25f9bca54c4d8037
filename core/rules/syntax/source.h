#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/error.h"

namespace zermelo::rules {

// The text of a rules file or a formula, with no byte-order mark and with every line ended by "\n".
class Source {
 public:
  // Mistakes in the text are reported with `blame`. Throws unless it is UTF-8 of a lawful size.
  Source(std::string name, std::string_view text, Reason blame);

  const std::string& name() const { return name_; }
  // Whether it is a setting or an option, and not a file.
  bool is_command_line() const { return blame_ == Reason::kBadSetting; }
  std::string_view text() const { return text_; }

  // Throws "name:line:column: cause", then the line and a caret. Reason::kBadRules stands for this
  // source's own blame.
  [[noreturn]] void Fail(size_t offset, std::string_view cause,
                         Reason reason = Reason::kBadRules) const;

 private:
  std::string name_;
  std::string text_;
  Reason blame_;
};

// Somewhere in a Source, which must outlive it.
struct Place {
  [[noreturn]] void Fail(std::string_view cause, Reason reason = Reason::kBadRules) const {
    source->Fail(offset, cause, reason);
  }

  const Source* source = nullptr;
  size_t offset = 0;
};

// A failure in code that does not know its Place. Whoever does turns it into an Error, so none
// leaves this library.
class Fault : public std::runtime_error {
 public:
  explicit Fault(const std::string& cause, Reason reason = Reason::kBadRules)
      : std::runtime_error(cause), reason_(reason) {}

  // One that `except` can catch, by the name of Python's exception.
  static Fault Raised(std::string exception, const std::string& cause,
                      Reason reason = Reason::kBadRules) {
    Fault fault(cause, reason);
    fault.exception_ = std::move(exception);
    return fault;
  }

  Reason reason() const { return reason_; }
  const std::string& exception() const { return exception_; }  // Empty if it cannot be caught.

  // Where it was raised, if it has come from the rules' code through a routine that ran that.
  std::optional<Place> origin;

 private:
  Reason reason_;
  std::string exception_;
};

}  // namespace zermelo::rules
