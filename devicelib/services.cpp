// Failing, the clocks, and the steps of which the compiler builds printf and assert (lower_printf.cpp).
#include "services.h"

#include "abi/format_scanner.h"

namespace vulcu::device {
namespace {

// The compiler gives it 32 bytes, which end up in registers.
struct Writer {
  uint32_t* slots;
  uint32_t slotMask;
  uint32_t slot;
  uint32_t word;  // in that slot
  uint32_t checksum;
};
static_assert(sizeof(Writer) <= 32);

void store(Writer& writer, uint32_t value) {
  writer.slots[(writer.slot & writer.slotMask) * abi::kSlotWords + writer.word++] = value;
}

void put(Writer& writer, uint32_t value) {
  if (writer.word == abi::kSlotWords) {
    writer.word = 0;
    ++writer.slot;
    store(writer, abi::stampOf(writer.slot, false));
  }
  store(writer, value);
  writer.checksum = abi::addToChecksum(writer.checksum, value);
}

uint32_t characterCount(uint32_t length) { return length == abi::kNullString ? 0 : length; }

uint64_t readClock() {
  const uint64_t ticks = __builtin_readsteadycounter();
  const uint32_t quarter = static_cast<uint32_t>(ticks) >> abi::kClockQuarterBits;
  return ticks | uint64_t{__vulcu_service_clock_words()->upper[quarter]} << 32;
}

uint64_t scaledClock(uint64_t scale) {
  const uint64_t ticks = readClock();
  const uint64_t fraction = scale & UINT32_MAX;
  return ticks * (scale >> 32) + (ticks >> 32) * fraction + ((ticks & UINT32_MAX) * fraction >> 32);
}

}  // namespace

extern "C" {

// From here on llvm.trap means only that the thread ends: see failures.h.
[[noreturn]] void __vulcu_fail(int code) {
  reportFault(code);
  __builtin_trap();
}

uint64_t __vulcu_cycles() { return scaledClock(__vulcu_service_clock()->cycles); }
uint64_t __vulcu_nanoseconds() { return scaledClock(__vulcu_service_clock()->nanoseconds); }

uint32_t __vulcu_format_arguments(const char* format) {
  return format == nullptr ? -1 : abi::useOfArgument(format, UINT32_MAX).arguments;
}

// How many characters may be read through argument `index`. A negative precision is none, and so is a large
// unsigned one.
uint32_t __vulcu_format_limit(const char* format, uint32_t index, uint32_t previousArgument) {
  if (format == nullptr) return 0;
  const uint32_t precision = abi::useOfArgument(format, index).precision;
  return precision == abi::FormatScanner::kStarPrecision ? previousArgument : precision;
}

uint32_t __vulcu_string_length(const char* text, uint32_t limit) {
  if (text == nullptr) return abi::kNullString;
  uint32_t length = 0;
#pragma nounroll
  while (length != limit && text[length] != 0) ++length;
  return length;
}

uint32_t __vulcu_string_words(uint32_t length) { return (characterCount(length) + 3) / 4; }

void __vulcu_message_begin(Writer* writer, abi::Ring* ring, uint64_t id, uint32_t argumentWords) {
  const uint32_t words = abi::kMessageOverheadWords + argumentWords;
  const uint32_t slot = __vulcu_atomic_add_i32_device(&ring->next, abi::slotsFor(words));
  *writer = {reinterpret_cast<uint32_t*>(ring->slots), ring->slotMask, slot, 0, slot};
  store(*writer, abi::stampOf(slot, true));
  put(*writer, words);
  put(*writer, id);
  put(*writer, id >> 32);
}

void __vulcu_message_word(Writer* writer, uint32_t value) { put(*writer, value); }

void __vulcu_message_string(Writer* writer, const unsigned char* text, uint32_t length) {
  const uint32_t count = characterCount(length);
  uint32_t word = 0;
#pragma nounroll
  for (uint32_t i = 0; i < count; ++i) {
    word |= uint32_t{text[i]} << i % 4 * 8;
    if (i % 4 == 3 || i + 1 == count) {
      put(*writer, word);
      word = 0;
    }
  }
}

void __vulcu_message_end(Writer* writer) { put(*writer, writer->checksum); }

}  // extern "C"

}  // namespace vulcu::device
