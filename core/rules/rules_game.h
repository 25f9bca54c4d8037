// A rules file behind the Definition and Game interfaces.

#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/game/definition.h"
#include "core/rules/interpreter/interpreter.h"
#include "core/rules/native/native_code.h"
#include "core/rules/native/rules_coordinates.h"
#include "core/rules/resolve/module.h"
#include "core/rules/rules.h"
#include "core/rules/runtime/coding/layout.h"

namespace zermelo::rules {

class RulesDefinition final : public Definition {
 public:
  RulesDefinition(std::string name, std::string source, Budget& budget,
                  const RulesOptions& options = {});

  const Outline& outline() const override { return outline_; }
  std::string Digest() const override;
  std::unique_ptr<const Game> Bind(const NamedData& parameters, Budget& budget) const override;

  const Module& file() const { return file_; }
  const Program& program() const { return *program_; }
  // Roughly what it takes. It has no budget of its own, so each of its games pays for it.
  size_t bytes() const { return bytes_; }
  SharedKernels& shared_kernels() const { return shared_kernels_; }

 private:
  Module file_;
  std::unique_ptr<const Program> program_;
  size_t bytes_;
  Outline outline_;
  mutable SharedKernels shared_kernels_;
  mutable std::once_flag digested_;
  mutable std::string digest_;
};

class RulesGame final : public Game {
 public:
  RulesGame(const RulesDefinition& definition, const NamedData& parameters, Budget& budget);

  Traits traits() const override;
  Position Start(const NamedData& fields, int turn, Budget& budget) const override;
  std::vector<Datum> Parameters() const override;
  std::vector<Datum> Fields(PositionView position) const override;
  std::vector<Datum> ExactFields(PositionView position) const override;
  Position FromFields(const NamedData& fields, int turn, Budget& budget) const override;
  std::unique_ptr<Referee> NewReferee(Budget& budget) const override;
  std::unique_ptr<FieldReader> NewFieldReader(Budget& budget) const override;
  std::optional<Storage> storage() const override { return layout_->storage(); }
  std::unique_ptr<Coordinates> NewCoordinates(const MoveList& sample,
                                              Budget& budget) const override;

  const RulesDefinition& definition() const { return definition_; }
  const Layout& layout() const { return *layout_; }
  BoundRules bound_rules() const { return {program_, *layout_, globals_, kept_functions_}; }

  // Lets `interpreter` use this game's top level.
  void ShareGlobalsWith(Interpreter& interpreter) const;

 private:
  class Binder;

  bool DoesLastMoveLose() const;
  // These take the `fields` as FromFields does if they `are_exact`, and else as Start does.
  Position Make(const NamedData& fields, bool are_exact, int turn, Budget& budget) const;
  void Pack(const NamedData& fields, bool are_exact, int turn, Runtime& runtime,
            Array<uint64_t>& words) const;
  absl::InlinedVector<Word, 8> FieldValues(const NamedData& fields, bool are_exact,
                                           Runtime& runtime) const;

  const RulesDefinition& definition_;
  const Program& program_;
  Budget& budget_;
  MemoryCharge charge_;
  // By index, as they were before the top level could change them. A flat list or a set needs no
  // copy, as the rules are given one.
  std::map<size_t, Datum> nested_parameters_;
  std::vector<Word> globals_;
  Heap heap_;  // Of the globals.
  std::vector<Heap> hoisted_heaps_;
  std::vector<Word> kept_functions_;  // Those that the globals lead to.
  std::optional<Layout> layout_;
  bool last_move_loses_ = false;
  mutable std::optional<NativeCode> native_code_;  // Absent if rules are never compiled.
};

// Appends one part to a sum. The arguments are those of Layout::Pack.
void PackPart(const Layout& layout, const Word* values, Runtime& runtime, Array<uint64_t>& sum,
              PositionView from = {}, const Word* kept = nullptr);

}  // namespace zermelo::rules
