#include "core/rules/native/rules_coordinates.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <stdexcept>
#include <utility>
#include <vector>

#include "core/base/error.h"
#include "core/rules/native/assumptions.h"
#include "core/rules/optimize/progressions.h"
#include "core/rules/optimize/specialize.h"
#include "core/rules/optimize/subtractions.h"
#include "core/rules/runtime/bailed.h"

namespace zermelo::rules {
namespace {

class RulesLoop final : public ArrayLoop {
 public:
  RulesLoop(const BoundRules& rules, const MachineCode& code, const ArrayForm& form, Budget& budget)
      : kernel_(code.kernel()),
        context_(rules.program, rules.layout, rules.globals.data(), budget) {
    context_.dispatch = code.dispatch();
    context_.form = &form;
  }

  Stop Run(void* job, uint64_t points) override {
    constexpr uint64_t kTicksPerJob = uint64_t{1} << 26;
    context_.most_ticks = static_cast<uint32_t>(1 + kTicksPerJob / points);
    context_.budget.Poll();
    try {
      kernel_(&context_, job);
      return Stop::kDone;
    } catch (const Bailed& bailed) {
      return bailed.why == Bail::kEndless ? Stop::kTooLong : Stop::kFailed;
    } catch (const std::exception&) {
      context_.budget.Poll();  // Memory that only this point wanted is no reason to stop.
      return Stop::kFailed;
    }
  }

 private:
  KernelFunction kernel_;
  NativeContext context_;
};

class RulesArrayCode final : public ArrayCode {
 public:
  RulesArrayCode(const BoundRules& rules, NativeCode& entries, const ArrayForm& form,
                 std::shared_ptr<Compilation> compilation, size_t bytes, Budget& budget)
      : rules_(rules), form_(form), compilation_(std::move(compilation)), charge_(budget) {
    charge_.Add(bytes);
    entries.WaitBehind(compilation_);
  }

  bool is_compiling() const override { return !compilation_->WaitFor({}); }

  bool Await(Budget& budget) override {
    while (!compilation_->WaitFor(std::chrono::milliseconds(1))) budget.Poll();
    try {
      return compilation_->code().kernel() != nullptr;
    } catch (const std::runtime_error&) {
      return false;
    }
  }

  std::unique_ptr<ArrayLoop> NewLoop(Budget& budget) const override {
    return std::make_unique<RulesLoop>(rules_, compilation_->code(), form_, budget);
  }

 private:
  BoundRules rules_;
  ArrayForm form_;
  std::shared_ptr<Compilation> compilation_;
  MemoryCharge charge_;
};

// With none of the numbers that shared code reads as it runs.
ArrayForm StructureOf(ArrayForm form) {
  for (size_t i = kTurnAxis + 1; i < kMostAxes; ++i) {
    form.box.axes[i] = {.is_reversed = form.box.axes[i].is_reversed};
  }
  form.box.size = 0;

  return form;
}

template <typename T>
void AppendBytes(std::span<const T> items, std::string& key) {
  static_assert(std::has_unique_object_representations_v<T>);
  key.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
}

class RulesCoordinates final : public Coordinates {
 public:
  RulesCoordinates(const BoundRules& rules, NativeCode& code, SharedKernels& shared, Budget& budget)
      : rules_(rules),
        code_(code),
        shared_(shared),
        runtime_(rules.program, budget),
        state_(rules.layout.field_count() + 1) {
    runtime_.layout = &rules.layout;
    runtime_.globals = rules.globals.data();
  }

  bool Fit(const MoveList& sample) {
    std::optional<PointCoding> coding = PointCoding::For(rules_.layout, sample, runtime_);
    if (!coding) return false;
    coding_ = *std::move(coding);
    return true;
  }

  std::span<const Range> ranges() const override { return coding_.ranges; }

  std::optional<size_t> AxisOf(FieldInt place) const override {
    using enum FieldCoordinates::Kind;
    const FieldCoordinates& field = coding_.fields[place.field];
    const size_t axis = field.first_axis + place.item.value_or(0);
    const bool has_dependent =
        std::ranges::count(coding_.derived.terms, axis, &AffineSum::Term::axis) > 0;
    if (field.kind != (place.item ? kList : kNumber) || field.is_mask || has_dependent ||
        place.item >= field.axes()) {
      return std::nullopt;
    }
    return axis;
  }

  bool Read(PositionView position, Point& point) override {
    runtime_.heap.Clear();
    rules_.layout.Unpack(position, runtime_, state_.data());
    return coding_.Read(state_, point);
  }

  Position Write(const Point& point) override {
    runtime_.heap.Clear();
    coding_.Write(point, runtime_, state_);
    Array<uint64_t> words(runtime_.budget);
    rules_.layout.Pack(state_.data(), static_cast<int>(point[kTurnAxis]), runtime_, words);
    return CopyOf(words);
  }

  std::optional<Subtractions> SubtractionsAround(int64_t value) override {
    if (coding_.fields.size() != 1 || !AxisOf({0}) || coding_.fields[0].is_bool)
      return std::nullopt;
    if (!prover_) prover_.emplace(rules_.program, rules_.globals);
    std::optional<Subtractions> found = prover_->Around(value);
    if (const std::optional<int64_t> least = coding_.ranges.back().low; found && least) {
      found->low = std::max(found->low, *least + std::ranges::max(found->takes));
    }
    return found;
  }

  Progressions FindProgressions(const ArrayForm& form) const override {
    if (!Select(rules_).is_whole) return Progressions::kNone;
    const ArraySpec array = {ArrayKernel::kFillWinners, coding_, form, /*is_shared=*/false};
    Function moves = SpecializeFor(rules_, {.widths = code_.widths(), .array = &array},
                                   rules_.program.functions[rules_.program.moves],
                                   /*is_entry=*/true);
    return GroupProgressions(moves);
  }

  std::unique_ptr<ArrayCode> Compile(ArrayKernel kernel, const ArrayForm& form,
                                     const CodeOptions& options) override {
    const bool is_shared = options.is_shared;
    const Selection selection = Select(rules_);
    if (!selection.is_whole) return nullptr;
    const ArrayForm constants = is_shared ? StructureOf(form) : form;
    const ArraySpec array = {kernel, coding_, constants, is_shared, options.unrolls};
    Widths widths = code_.widths();
    if (options.has_wide_values) widths.int_bits = widths.set_bits = Widths::kAny;
    const ModuleSpec spec = {.entries = selection.entries, .widths = widths, .array = &array};
    const auto translate = [&] { return Translate(rules_, spec); };
    return std::make_unique<RulesArrayCode>(rules_, code_, form,
                                            is_shared ? shared_.FindOrStart(KeyOf(spec), translate)
                                                      : std::make_shared<Compilation>(translate()),
                                            Compilation::BytesFor(selection.weight),
                                            runtime_.budget);
  }

 private:
  std::string KeyOf(const ModuleSpec& spec) const {
    const GlobalShapes shapes = GlobalShapes::Of(rules_.program, rules_.globals);
    std::string key(1, static_cast<char>(spec.array->kernel));
    AppendBytes(std::span(&spec.widths, 1), key);
    const PointCoding& coding = spec.array->coding;
    const std::array derived = {coding.derived.constant, coding.least_derived,
                                coding.greatest_derived};
    AppendBytes(std::span(coding.fields), key);
    AppendBytes<int64_t>(derived, key);
    AppendBytes(std::span(coding.derived.terms), key);
    AppendBytes(std::span(&spec.array->form, 1), key);
    AppendBytes(std::span(&shapes, 1), key);
    for (const Range& range : coding.ranges) key += range.is_free() ? 'f' : 'b';
    return key;
  }

  BoundRules rules_;
  NativeCode& code_;
  SharedKernels& shared_;
  Runtime runtime_;
  std::vector<Word> state_;
  PointCoding coding_;
  std::optional<SubtractionProver> prover_;
};

}  // namespace

std::shared_ptr<Compilation> SharedKernels::FindOrStart(const std::string& key,
                                                        absl::FunctionRef<ModuleText()> translate) {
  constexpr size_t kMostKept = 16;
  const std::scoped_lock lock(mutex_);
  if (const auto found = kernels_.find(key); found != kernels_.end()) return found->second;
  if (kernels_.size() == kMostKept) kernels_.clear();
  return kernels_.emplace(key, std::make_shared<Compilation>(translate())).first->second;
}

std::unique_ptr<Coordinates> NewRulesCoordinates(const BoundRules& rules, NativeCode& code,
                                                 SharedKernels& shared, const MoveList& sample,
                                                 Budget& budget) {
  auto coordinates = std::make_unique<RulesCoordinates>(rules, code, shared, budget);
  return coordinates->Fit(sample) ? std::move(coordinates) : nullptr;
}

}  // namespace zermelo::rules
