// The memory through which kernels print, fail, allocate and tell the time. devicelib includes this file too,
// so it needs no C++ library. Stored programs depend on every number here.
#pragma once

#include <stdint.h>

namespace vulcu::abi {

// The bits of Kernel::services. Each stands for one member of the ServiceBlock.
enum Service : uint32_t {
  kFaultService = 1U << 0,
  kOutputService = 1U << 1,
  kErrorService = 1U << 2,
  kHeapService = 1U << 3,
  kClockService = 1U << 4,
  kLaunchService = 1U << 5,  // has no member, but an argument: see child_launches.h
  kCheckService = 1U << 6,   // has an argument too: see checks.h
  kClockWordService = 1U << 7,
};

// Messages for the host, in slots that are used round and round. A slot is a stamp and seven words of its
// message, which is: the number of words, the id of a Message in two, the arguments, the characters of the
// strings among them, and a checksum. Stamps and checksum tell a whole message from one that is still being
// written or has been overwritten, so neither side ever waits for the other.
struct Ring {
  uint64_t slots;     // in host memory
  uint32_t slotMask;  // their number, a power of two, less one
  uint32_t next;      // counts the slots given out, from kFirstSlot
};
inline constexpr uint32_t kSlotWords = 8;
inline constexpr uint32_t kFirstSlot = 1;  // so that zeroed memory holds no message
inline constexpr uint32_t kMessageOverheadWords = 4;
inline constexpr uint32_t kNullString = UINT32_MAX;  // in place of a length

constexpr uint32_t slotsFor(uint32_t words) { return (words + kSlotWords - 2) / (kSlotWords - 1); }
constexpr uint32_t stampOf(uint32_t slot, bool startsMessage) { return slot << 1 | (startsMessage ? 1 : 0); }
// A checksum starts as the number of the message's first slot.
constexpr uint32_t addToChecksum(uint32_t sum, uint32_t word) {
  return (sum << 5 | sum >> 27) * 0x9E3779B1U + word;
}

// The letters of Message::arguments.
enum class Printed : char {
  kInt = 'i',
  kLong = 'l',
  kFloat = 'f',  // not widened, so that it prints on a device without doubles
  kDouble = 'd',
  kString = 's',   // its length
  kPointer = 'p',  // an address and then a length, where only the running kernel knows which is meant
  kFormat = 't',   // the length of a string that stands in for Message::format
};

// One bit for each granule, set while it is allocated. An allocation's first granule describes it.
struct DeviceHeap {
  uint64_t bitmap;
  uint64_t memory;
  uint32_t granules;
  uint32_t used;    // granules
  uint32_t cursor;  // where to try next, modulo `granules`; only a hint
  uint32_t unused;
};
inline constexpr uint32_t kGranuleBytes = 16;
inline constexpr uint32_t kMostGranules = 1U << 30;

// What one tick of the device's clock is worth, in units of 2^-32.
struct ClockScale {
  uint64_t nanoseconds;
  uint64_t cycles;
};

// For a driver whose clock lacks its upper word: that word, for each quarter of the lower one's range.
// Elsewhere zeros. Since the clock chooses the entry, no compiler can reuse an earlier load of it.
inline constexpr uint32_t kClockQuarters = 4, kClockQuarterBits = 30;
struct ClockWords {
  uint32_t upper[kClockQuarters];
};

// Only the first thread to make a bad access describes it.
struct AccessReports {
  uint64_t first;  // the address of a BadAccess in host memory
  uint32_t taken;
  uint32_t unused;
};

// One for each device. A member is valid once a kernel that needs it has been launched.
struct ServiceBlock {
  uint64_t fault;  // the address of a 32-bit cudaError_t in host memory, 0 until a thread fails
  Ring output;     // to stdout
  Ring errors;     // to stderr
  DeviceHeap heap;
  ClockScale clock;
  AccessReports reports;
  ClockWords clockWords;
};

}  // namespace vulcu::abi
