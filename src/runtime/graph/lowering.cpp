#include "runtime/graph/lowering.h"

#include "runtime/events.h"
#include "runtime/launch/cooperative.h"
#include "runtime/launch/host_pointers.h"
#include "runtime/native/reach.h"
#include "runtime/process.h"

namespace vulcu::runtime {
namespace {

// Keeps a stream's operations as pieces, so that nodes share all their code with the calls on streams.
class Tape final : public Diversion {
 public:
  Tape(Context& context, std::vector<Piece>& pieces) : context_(context), pieces_(pieces) {}

  Result<bool> take(const Stream& /*stream*/, const Operation& operation) override {
    if (!isRecordable(operation)) return refusal();
    Piece& piece = pieces_.emplace_back(Piece{.context = &context_, .command = operation});
    if (auto* dispatch = std::get_if<Dispatch>(&piece.command)) {
      piece.arguments = std::make_unique<std::byte[]>(dispatch->arguments.size());
      std::ranges::copy(dispatch->arguments, piece.arguments.get());
      dispatch->arguments = {piece.arguments.get(), dispatch->arguments.size()};
      dispatch->footprint.reset();
    }
    return true;
  }

  Status admitWait(const Stream& /*stream*/) override { return refusal(); }

 private:
  static Error refusal() { return {"that work cannot be a graph's node", cudaErrorNotSupported}; }

  Context& context_;
  std::vector<Piece>& pieces_;
};

Status add(Lowered& lowered, KernelWork work) {
  VULCU_LET(context, contextAt(work.device));
  if (work.shape.indirect) {
    // Its buffer may be gone since the capture.
    VULCU_LET(source, reachGrid(*context, work.shape.indirect.pointer));
    work.shape.indirect = source;
  }
  VULCU_LET(kernel, context->loader.kernel(work.function));
  const std::vector<void*> given = work.pointers();
  HostPointers pointers;
  VULCU_LET(arguments, pointers.translate(*context, kernel->code(), given.data()));
  if (work.shape.cooperative || !work.launchesKernels) {
    return lowered.addCommands(*context, [&](const StreamRef& tape) {
      return work.shape.cooperative ? launchCooperatively(tape, *kernel, work.shape, arguments)
                                    : kernel->launch(*tape, work.shape, arguments);
    });
  }
  // Only the host can start its children.
  ArgumentBlock storage;
  VULCU_TRY(kernel->prepare(work.shape, arguments, storage));
  const auto launch = [kernel, work](const StreamRef& stream) -> Status {
    const std::vector<void*> own = work.pointers();
    HostPointers again;
    VULCU_LET(translated, again.translate(*stream.context, kernel->code(), own.data()));
    return kernel->launch(*stream, work.shape, translated);
  };
  lowered.pieces.push_back({.context = context, .action = launch, .holdsBack = true});
  return {};
}

Status add(Lowered& lowered, const CommandWork& work) {
  VULCU_LET(context, contextAt(work.device));
  if (context->device != work.opened)
    return Error{"the device has been reset since " + work.title + " was captured",
                 cudaErrorInvalidResourceHandle};
  lowered.pieces.push_back({.context = context, .command = work.command});
  return {};
}

Status add(Lowered& lowered, const CopyWork& work) {
  VULCU_LET(context, contextAt(work.device));
  return lowerCopy(lowered, *context, work.parameters);
}

Status add(Lowered& lowered, const FillWork& work) {
  VULCU_LET(context, contextAt(work.device));
  return lowerFill(lowered, *context, work.parameters);
}

Status add(Lowered& lowered, const HostWork& work) {
  lowered.addHostCall([call = work.parameters] { call.fn(call.userData); });
  return {};
}

Status add(Lowered& lowered, const RecordWork& work) {
  VULCU_LET(context, contextOfEvent(work.event));
  const auto record = [event = work.event](const StreamRef& stream) { return recordEvent(event, stream); };
  lowered.pieces.push_back({.context = context, .action = record});
  return {};
}

Status add(Lowered& lowered, const WaitWork& work) {
  VULCU_TRY(contextOfEvent(work.event));
  const auto wait = [event = work.event](const StreamRef& stream) { return waitForLastRun(stream, event); };
  lowered.pieces.push_back({.action = wait, .holdsBack = true});
  return {};
}

Status add(Lowered& lowered, const AllocateWork& work) {
  lowered.kept.push_back(work.allocation);
  return {};
}

Status add(Lowered& lowered, const FreeWork& work) {
  lowered.kept.push_back(work.allocation);
  return {};
}

Status add(Lowered& /*lowered*/, const EmptyWork& /*work*/) { return {}; }
// Its nodes are entries of the outline themselves.
Status add(Lowered& /*lowered*/, const ChildWork& /*work*/) { return {}; }

}  // namespace

Status Lowered::addCommands(Context& context, const Action& work) {
  Tape tape(context, pieces);
  const StreamRef stream{&context, std::make_shared<Stream>(Stream::Kind::kNonBlocking)};
  stream.stream->divert(&tape);
  return work(stream);
}

void Lowered::addHostCall(std::function<void()> function) {
  const HostCall call{[function = std::move(function)](cudaError_t status) {
    if (status == cudaSuccess) function();
  }};
  pieces.push_back(
      {.action = [call](const StreamRef& stream) { return stream.enqueue(call); }, .holdsBack = true});
}

Result<Lowered> lower(const Work& work) {
  Lowered lowered;
  VULCU_TRY(std::visit([&](const auto& each) { return add(lowered, each); }, work));
  return lowered;
}

}  // namespace vulcu::runtime
