#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "abi/journal.h"
#include "runtime/schedule/independent_run.h"
#include "runtime/schedule/operation.h"

namespace vulcu::runtime {

class Stream;

// Stands between a stream and its scheduler, while the stream's work must not simply run.
class Diversion {
 public:
  virtual ~Diversion() = default;
  // Returns whether it has taken the operation. If not, the scheduler does.
  virtual Result<bool> take(const Stream& stream, const Operation& operation) = 0;
  // Asked before a wait for the stream, or a query of it.
  virtual Status admitWait(const Stream& stream) = 0;
};

// A CUDA stream. All that changes in it belongs to its Scheduler, and is guarded by that one's mutex.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  enum class Kind {
    kLegacy,       // follows all blocking streams
    kBlocking,     // follows the legacy stream
    kNonBlocking,  // follows only what it is told to
  };

  explicit Stream(Kind kind, QueueIndex queue = 0, uint32_t number = abi::kRuntimeStream)
      : kind_(kind), queue_(queue), number_(number) {}

  Kind kind() const { return kind_; }
  // Where its kernels go.
  QueueIndex queue() const { return queue_; }
  // By which a profile knows it.
  uint32_t number() const { return number_; }

  // These two need no lock. Null is no diversion.
  Diversion* diversion() const { return diversion_.load(std::memory_order_acquire); }
  void divert(Diversion* diversion) { diversion_.store(diversion, std::memory_order_release); }

  // These need none either. The first also ends the current run.
  void setUnordered(bool unordered) { nextOrder_ = unordered ? Order::kOpensRun : Order::kAfterAll; }
  void endRun() {
    Order joining = Order::kJoinsRun;
    nextOrder_.compare_exchange_strong(joining, Order::kOpensRun);
  }
  Order nextOrder() const { return nextOrder_.load(std::memory_order_relaxed); }
  // After a launch in that order has been accepted.
  void noteLaunch(Order order) {
    if (order == Order::kOpensRun) nextOrder_.compare_exchange_strong(order, Order::kJoinsRun);
  }

 private:
  friend class Scheduler;

  struct Held {
    Operation operation;
    std::vector<std::byte> arguments;  // what a Dispatch borrows
  };

  const Kind kind_;
  const QueueIndex queue_;
  const uint32_t number_;
  std::atomic<Diversion*> diversion_ = nullptr;
  std::atomic<Order> nextOrder_ = Order::kAfterAll;
  std::optional<Position> runStart_;  // what the last operation followed, if it is part of a run
  IndependentRun independent_;
  Position position_;  // of the last operation that went to a queue
  // Operations that wait on the host, the first for something other than these queues.
  std::deque<Held> held_;
  bool calling_ = false;  // the first of them is a host call or has steps, and a thread has been given it
};

}  // namespace vulcu::runtime
