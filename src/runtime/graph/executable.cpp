#include "runtime/graph/executable.h"

#include "base/text.h"
#include "runtime/events.h"
#include "runtime/graph/release.h"
#include "runtime/handle_table.h"
#include "runtime/process.h"
#include "vk/error.h"

namespace vulcu::runtime {
namespace {

using vk::invalid;

HandleTable<cudaGraphExec_t, std::shared_ptr<Executable>>& executables() {
  static auto* const table =
      new HandleTable<cudaGraphExec_t, std::shared_ptr<Executable>>(HandleKind::kGraphExec);
  return *table;
}

// Two executable graphs must not have the same allocations, so a graph with any goes to one `instance`.
Result<Outline> readGraph(cudaGraph_t handle, const std::shared_ptr<void>& instance,
                          bool* claimedNow = nullptr) {
  const auto lock = lockGraphs();
  VULCU_LET(graph, findGraph(handle));
  if (graph->hasMemoryNodes()) {
    const std::shared_ptr<void> other = graph->instance.lock();
    if (!instance || (other && other != instance)) {
      return Error{"a graph with allocation or free nodes can have one executable graph, and be no child",
                   cudaErrorNotSupported};
    }
    graph->instance = instance;
    if (claimedNow != nullptr) *claimedNow = !other;
  }
  return outlineOf(*graph);
}

void releaseClaim(cudaGraph_t handle) {
  const auto lock = lockGraphs();
  if (const auto graph = findGraph(handle)) (*graph)->instance.reset();
}

// A capturing stream refuses this as it refuses a wait.
Status admit(const StreamRef& stream) {
  VULCU_TRY(stream.context->scheduler.health());
  Diversion* diversion = stream.stream->diversion();
  return diversion != nullptr ? diversion->admitWait(*stream) : Status();
}

}  // namespace

Executable::~Executable() {
  if (!lastLaunch_) return;
  Context& home = *contexts_.front();
  if (contexts_.size() > 1) {
    // Any of the devices might be reset before a later release.
    const StreamRef stream{&home, std::make_shared<Stream>(Stream::Kind::kNonBlocking)};
    if (stream.enqueue(Wait{lastLaunch_})) std::ignore = stream.wait();
    return;
  }
  retirePlan();
  releaseAfter(home, lastLaunch_, std::make_shared<std::deque<RetiredPlan>>(std::move(retired_)));
}

Result<cudaGraphExec_t> Executable::instantiate(cudaGraph_t graph, unsigned long long flags) {
  VULCU_LET(context, currentContext());
  VULCU_TRY(context->scheduler.health());
  auto made = std::make_shared<Executable>(*context, flags);
  made->instance_ = std::make_shared<char>();
  VULCU_LET(outline, readGraph(graph, made->instance_));
  made->outline_.resize(outline.size());
  made->lowered_.resize(outline.size());
  made->disabled_.resize(outline.size());
  for (size_t i = 0; i < outline.size(); ++i) {
    made->outline_[i] = {.before = outline[i].before, .inner = outline[i].inner};
    if (outline[i].handle != nullptr) made->places_[outline[i].handle] = i;
  }
  VULCU_TRY(made->replace(0, std::move(outline)));
  VULCU_TRY(made->makePlan());
  return executables().add(std::move(made));
}

Result<std::shared_ptr<Executable>> Executable::find(cudaGraphExec_t handle) {
  if (auto known = executables().find(handle)) return std::move(*known);
  return invalid(concat(handle, " is not an executable graph, or it was destroyed"));
}

Status Executable::destroy(cudaGraphExec_t handle) {
  // Held, so that the destructor runs outside the table's lock.
  const Result<std::shared_ptr<Executable>> held = find(handle);
  VULCU_TRY(held);
  executables().remove(handle);
  return {};
}

void Executable::destroyAllOf(const Context& context) {
  executables().removeIf([&](const std::shared_ptr<Executable>& each) {
    const std::lock_guard lock(each->mutex_);
    return std::ranges::count(each->contexts_, &context) != 0;
  });
}

Result<size_t> Executable::placeOf(cudaGraphNode_t node) const {
  const auto place = places_.find(node);
  if (place == places_.end())
    return invalid(concat(node, " was not a node of the graph that was instantiated"));
  return place->second;
}

// Gives the entries from `first` on new work, all of them or none.
Status Executable::replace(size_t first, Outline entries) {
  std::vector<std::shared_ptr<const Lowered>> lowered;
  for (OutlineEntry& entry : entries) {
    VULCU_LET(node, lower(entry.work));
    node.kept.insert(node.kept.end(), entry.kept.begin(), entry.kept.end());
    for (const Piece& piece : node.pieces) {
      if (piece.context != nullptr && std::ranges::count(contexts_, piece.context) == 0)
        contexts_.push_back(piece.context);
      const auto* dispatch = std::get_if<Dispatch>(&piece.command);
      hasChecks_ |= dispatch != nullptr && dispatch->allocations;
    }
    lowered.push_back(std::make_shared<Lowered>(std::move(node)));
  }
  retirePlan();
  for (size_t i = 0; i < entries.size(); ++i) {
    outline_[first + i].work = std::move(entries[i].work);
    lowered_[first + i] = std::move(lowered[i]);
  }
  return {};
}

// Kernels leave out the path for padded rows until a texture needs it, and checks must know the allocations
// of each launch.
Status Executable::renewKernels() {
  const uint64_t changes = allocationChanges;
  const size_t pitched =
      std::ranges::count_if(contexts_, [](const Context* each) { return each->descriptors.anyPitched(); });
  if (pitched == pitchedContexts_ && (!hasChecks_ || changes == allocationChanges_)) return {};
  for (size_t i = 0; i < outline_.size(); ++i) {
    if (typeOf(outline_[i].work) == KernelWork::kType) VULCU_TRY(replace(i, {{.work = outline_[i].work}}));
  }
  pitchedContexts_ = pitched;
  allocationChanges_ = changes;
  return {};
}

void Executable::retirePlan() {
  if (plan_ && lastLaunch_) retired_.push_back({lastLaunch_, plan_});
  plan_.reset();
}

Status Executable::makePlan() {
  while (!retired_.empty() && retired_.front().lastLaunch->reached()) retired_.pop_front();
  VULCU_TRY(renewKernels());
  if (plan_) return {};
  std::vector<std::shared_ptr<const Lowered>> enabled = lowered_;
  events_.clear();
  memory_ = {};
  for (size_t i = 0; i < outline_.size(); ++i) {
    const Work& work = outline_[i].work;
    if (disabled_[i]) enabled[i].reset();
    if (const auto* record = std::get_if<RecordWork>(&work)) events_.push_back(record->event);
    if (const auto* wait = std::get_if<WaitWork>(&work)) events_.push_back(wait->event);
    memory_.add(work);
  }
  VULCU_LET(plan, LaunchPlan::make(outline_, std::move(enabled)));
  plan_ = plan;
  return {};
}

Status Executable::upload(const StreamRef& stream) {
  VULCU_TRY(admit(stream));
  const std::lock_guard lock(mutex_);
  return makePlan();
}

Status Executable::launch(const StreamRef& stream) {
  VULCU_TRY(admit(stream));
  const std::lock_guard lock(mutex_);
  VULCU_TRY(makePlan());
  for (cudaEvent_t event : events_) VULCU_TRY(contextOfEvent(event));
  // A program may launch again after running out of memory, so that must happen before anything has run.
  for (Context* each : contexts_) {
    const Stream& used = each == stream.context ? *stream : each->scheduler.legacyStream();
    VULCU_TRY(each->scheduler.reserveFor(used, Mark{.timed = !events_.empty()}));
  }
  VULCU_TRY(memory_.check((flags_ & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0));

  Scheduler& scheduler = stream.context->scheduler;
  scheduler.timeline().flushOutput();
  if (lastLaunch_) VULCU_TRY(stream.enqueue(Wait{lastLaunch_}));
  // What was enqueued before a failure still uses the plan.
  Status enqueued = plan_->enqueue(stream);
  if (!enqueued && enqueued.error().code == cudaErrorMemoryAllocation)
    scheduler.timeline().fail(enqueued.error());
  VULCU_LET(end, scheduler.mark(*stream));
  lastLaunch_ = end;
  if (enqueued) memory_.apply();
  return enqueued;
}

Status Executable::setWork(cudaGraphNode_t node, Work work) {
  const std::lock_guard lock(mutex_);
  VULCU_LET(place, placeOf(node));
  keepAttributes(work, outline_[place].work);
  if (compareWork(outline_[place].work, work) != cudaGraphExecUpdateSuccess)
    return invalid("the node cannot take those parameters once it is instantiated");
  return replace(place, {{.work = std::move(work)}});
}

Status Executable::setChild(cudaGraphNode_t node, cudaGraph_t graph) {
  VULCU_LET(outline, readGraph(graph, nullptr));
  const std::lock_guard lock(mutex_);
  VULCU_LET(place, placeOf(node));
  const size_t inner = outline_[place].inner;
  const auto old = std::span(outline_).subspan(place - inner, inner);
  if (compareOutlines(old, outline).result != cudaGraphExecUpdateSuccess)
    return invalid("the node has no child graph of that shape");
  return replace(place - inner, std::move(outline));
}

Result<size_t> Executable::placeOfSwitchable(cudaGraphNode_t node) const {
  VULCU_LET(place, placeOf(node));
  const cudaGraphNodeType type = typeOf(outline_[place].work);
  if (type != KernelWork::kType && type != CopyWork::kType && type != FillWork::kType)
    return invalid("only kernel, copy and set nodes can be disabled");
  return place;
}

Status Executable::setEnabled(cudaGraphNode_t node, bool enabled) {
  const std::lock_guard lock(mutex_);
  VULCU_LET(place, placeOfSwitchable(node));
  if (disabled_[place] == enabled) retirePlan();
  disabled_[place] = !enabled;
  return {};
}

Result<bool> Executable::isEnabled(cudaGraphNode_t node) {
  const std::lock_guard lock(mutex_);
  VULCU_LET(place, placeOfSwitchable(node));
  return !disabled_[place];
}

Status Executable::adopt(Outline outline, cudaGraphExecUpdateResultInfo& outcome) {
  const std::lock_guard lock(mutex_);
  const cudaGraphExecUpdateResultInfo compared = compareOutlines(outline_, outline);
  if (compared.result == cudaGraphExecUpdateSuccess) VULCU_TRY(replace(0, std::move(outline)));
  outcome = compared;
  if (compared.result == cudaGraphExecUpdateSuccess) return {};
  return Error{"the graph differs in more than its nodes' parameters", cudaErrorGraphExecUpdateFailure};
}

Status Executable::update(cudaGraph_t graph, cudaGraphExecUpdateResultInfo& outcome) {
  bool claimedNow = false;
  VULCU_LET(outline, readGraph(graph, instance_, &claimedNow));
  Status adopted = adopt(std::move(outline), outcome);
  if (!adopted && claimedNow) releaseClaim(graph);
  return adopted;
}

}  // namespace vulcu::runtime
