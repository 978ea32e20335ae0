// Allocators and module data, with no device.
#include <driver_types.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <random>

#include "base/numbers.h"
#include "base/shared_copy.h"
#include "base/streaming_copy.h"
#include "runtime/launch/module_data.h"
#include "runtime/memory/arena.h"

namespace vulcu::runtime {
namespace {

TEST(RangeAllocator, AgreesWithABitmap) {
  constexpr uint64_t kStart = 100;
  constexpr uint64_t kSize = 2000;
  std::mt19937 random(1);
  RangeAllocator ranges(kStart, kSize);
  std::string bitmap(kSize, '.');
  std::vector<std::pair<uint64_t, uint64_t>> live;
  for (int step = 0; step < 20000; ++step) {
    if (live.empty() || random() % 100 < 52) {
      const uint64_t size = 1 + random() % 90;
      const std::string gap(size, '.');
      const std::optional<uint64_t> start = ranges.allocate(size);
      ASSERT_EQ(start.has_value(), bitmap.find(gap) != std::string::npos);
      if (!start) continue;
      ASSERT_EQ(bitmap.substr(*start - kStart, size), gap);
      bitmap.replace(*start - kStart, size, size, '#');
      live.emplace_back(*start, size);
    } else {
      std::swap(live[random() % live.size()], live.back());
      const auto [start, size] = live.back();
      live.pop_back();
      ranges.free(start, size);
      bitmap.replace(start - kStart, size, size, '.');
    }
    ASSERT_EQ(ranges.used(), std::ranges::count(bitmap, '#'));
  }
}

// Its buffers have only addresses, and those are aligned to no more than 64.
struct ArenaTest : testing::Test {
  uint64_t capacity = 4096 * kMiB;
  int buffers = 0;
  Arena arena{[this](uint64_t bytes) -> Result<vk::Buffer> {
                if (arena.heldBytes() + bytes > capacity) return Error{"full", cudaErrorMemoryAllocation};
                return vk::Buffer{.bytes = bytes, .address = (uint64_t{1} << 40) * ++buffers + 64};
              },
              2048 * kMiB, 1024 * kMiB};
};

TEST_F(ArenaTest, ManyAllocationsShareFewBuffers) {
  for (int i = 0; i < 100000; ++i) {
    const Slice slice = *arena.allocate(1 + i % 5000);
    ASSERT_EQ(slice.address() % 256, 0U);
    ASSERT_LE(slice.offset + slice.bytes, slice.buffer->bytes);
  }
  EXPECT_LT(buffers, 12);
}

TEST_F(ArenaTest, KeepsFreedBlocksUpToItsLimit) {
  for (int i = 0; i < 10; ++i) arena.free(*arena.allocate(600 * kMiB));
  EXPECT_EQ(buffers, 1);
  arena.free(*arena.allocate(900 * kMiB));
  EXPECT_EQ(arena.heldBytes(), 900 * kMiB);
}

TEST_F(ArenaTest, GivesUpKeptBlocksBeforeFailing) {
  capacity = 1000 * kMiB;
  arena.free(*arena.allocate(600 * kMiB));
  const Result<Slice> small = arena.allocate(16);
  ASSERT_TRUE(small);
  EXPECT_TRUE(arena.allocate(700 * kMiB));
  EXPECT_EQ(arena.allocate(400 * kMiB).error().code, cudaErrorMemoryAllocation);
}

// Vulkan gives no protection to a pointer that leaves its buffer.
TEST_F(ArenaTest, AReadJustOutsideAnAllocationStaysInItsBuffer) {
  const Slice slice = *arena.allocate(4 * kMiB);
  EXPECT_GE(slice.offset, 16 * kKiB);
  EXPECT_LE(slice.offset + slice.bytes + 16 * kKiB, slice.buffer->bytes);
}

TEST_F(ArenaTest, RefusesMoreThanOneBufferCanHold) {
  EXPECT_EQ(arena.allocate(2048 * kMiB).error().code, cudaErrorMemoryAllocation);
  EXPECT_EQ(arena.allocate(UINT64_MAX).error().code, cudaErrorMemoryAllocation);
  EXPECT_EQ(buffers, 0);
}

TEST(InitialData, AgreesWithAWholeImage) {
  constexpr uint64_t kAddress = 0x7654'3210'0000;
  std::mt19937 random(2);
  for (int round = 0; round < 100; ++round) {
    abi::Module module{.dataBytes = 200000};
    std::vector<uint8_t> want(module.dataBytes);
    for (uint64_t at = random() % 30000; at + 100 < want.size(); at += 100 + random() % 30000) {
      abi::DataChunk& chunk =
          module.chunks.emplace_back(abi::DataChunk{at, std::vector<uint8_t>(1 + random() % 40)});
      for (size_t i = 0; i < chunk.bytes.size(); ++i) want[at + i] = chunk.bytes[i] = random();
      // Inside the chunk, across its end, or beyond it.
      const uint64_t offset = module.relocations.emplace_back(at + random() % 60);
      uint64_t pointer = 0;
      std::memcpy(&pointer, &want[offset], sizeof pointer);
      pointer += kAddress;
      std::memcpy(&want[offset], &pointer, sizeof pointer);
    }
    std::ranges::shuffle(module.chunks, random);
    std::vector<uint8_t> got(module.dataBytes);
    for (const abi::DataChunk& chunk : initialData(module, kAddress))
      std::ranges::copy(chunk.bytes, &got[chunk.offset]);
    ASSERT_TRUE(got == want) << round;
  }
}

TEST(StreamingCopy, MovesJustItsBytesAtEveryAlignment) {
  std::vector<std::byte> source(300);
  for (size_t i = 0; i < source.size(); ++i) source[i] = static_cast<std::byte>(i % 255 + 1);
  for (size_t start = 0; start < 64; ++start) {
    for (size_t bytes = 0; bytes < 200; ++bytes) {
      std::vector<std::byte> got(source.size()), want(source.size());
      streamingCopy(&got[start], &source[bytes % 17], bytes);
      std::copy_n(&source[bytes % 17], bytes, &want[start]);
      ASSERT_TRUE(got == want) << start << " " << bytes;
    }
  }
}

std::vector<std::byte> randomBytes(size_t count, std::mt19937& random) {
  std::vector<std::byte> bytes(count);
  std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random() | 1); });
  return bytes;
}

// Each piece's source is spoilt as soon as the piece is finished, as a staging buffer would be.
TEST(SharedCopy, AFinishedPieceIsWrittenAndNoLongerRead) {
  std::mt19937 random(2);
  const std::vector<std::byte> source = randomBytes(3 * kMiB, random);
  for (int round = 0; round < 60; ++round) {
    const size_t step = round % 3 == 0 ? 256 * kKiB : 1 + random() % kMiB;
    const size_t bytes = std::min<size_t>(source.size(), round % 5 == 0 ? 3 * step : random() % (9 * step));
    const size_t ahead = 1 + random() % 4;
    std::vector<std::byte> from = source, to(bytes + 1);
    SharedCopy copy(bytes, step, {.helpers = random() % 8, .streams = round % 2 == 0});
    for (size_t offered = 0, done = 0; done < bytes; done += step) {
      for (; offered < std::min(bytes, done + ahead * step); offered += step)
        copy.offer(&to[offered], &from[offered]);
      copy.finishOldest();
      const size_t length = std::min(step, bytes - done);
      std::fill_n(&from[done], length, std::byte{0});
      ASSERT_EQ(std::memcmp(&to[done], &source[done], length), 0) << "round " << round;
    }
    ASSERT_EQ(to[bytes], std::byte{0}) << "round " << round;
  }
}

TEST(SharedCopy, MayBeGivenUpWhileItsHelpersWait) {
  std::mt19937 random(3);
  const std::vector<std::byte> from = randomBytes(2 * kMiB, random);
  std::vector<std::byte> to(from.size());
  {
    SharedCopy copy(from.size(), kMiB, {.helpers = 3});
    copy.offer(to.data(), from.data());
    copy.finishOldest();
  }
  EXPECT_EQ(std::ranges::mismatch(to, from).in1 - to.begin(), kMiB);
}

TEST(SharedCopy, MayBeGivenUpWithPiecesUnfinished) {
  std::mt19937 random(4);
  const std::vector<std::byte> source = randomBytes(4 * kMiB, random);
  for (int round = 0; round < 20; ++round) {
    std::vector<std::byte> from = source, to(source.size());
    {
      SharedCopy copy(from.size(), kMiB, {.helpers = 3});
      for (size_t offset = 0; offset < 3 * kMiB; offset += kMiB) copy.offer(&to[offset], &from[offset]);
      copy.finishOldest();
    }
    const std::vector<std::byte> left = to;
    // No byte of the source is even, so a helper that went on would change `to`.
    std::ranges::fill(from, std::byte{2});
    ASSERT_EQ(std::memcmp(to.data(), source.data(), kMiB), 0);
    ASSERT_EQ(std::count(to.begin() + 3 * kMiB, to.end(), std::byte{0}), kMiB);
    ASSERT_TRUE(to == left);
    ASSERT_EQ(std::ranges::count(to, std::byte{2}), 0);
  }
}

}  // namespace
}  // namespace vulcu::runtime
