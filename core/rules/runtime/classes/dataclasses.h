#pragma once

#include "core/rules/runtime/call_arguments.h"

namespace zermelo::rules {

struct DataclassOptions {
  bool init = true;
  bool repr = true;
  bool eq = true;
  bool order = false;
  bool frozen = false;
  bool kw_only = false;
};

// @dataclass. It does nothing to State.
void MakeDataclass(Runtime& runtime, Word type, const DataclassOptions& options);

// The __init__ that @dataclass gave `owner`. `self` may be of a subclass.
void InitializeDataclass(Runtime& runtime, Class owner, Word self, const CallArguments& given);

// Whether it is a dataclass or State.
bool HasDataclassFields(const Runtime& runtime, Class type);

// dataclasses.asdict, or else astuple.
Word DataclassAsPlainData(Runtime& runtime, Word value, bool as_dict);

// Throws Fault if a positional field without a default follows one that has one.
void RequireDefaultsLast(const Runtime& runtime, Class type);

}  // namespace zermelo::rules
