// A stable sort by digits, from the lowest. A pass orders each tile in shared memory and writes it out in
// runs. Where blocks may wait for each other it is one sweep, in which a tile learns its places from those
// before it. Elsewhere a kernel counts the digits of every tile first, and a scan turns the counts into
// places.
#pragma once

#include "collectives.cuh"
#include "radix_count.cuh"
#include "scan_tiles.cuh"

namespace vulcu::builtin {

// In a sweep, a tile publishes its count of each digit, and later the place where its run of that digit ends.
inline constexpr uint32_t kIsCount = 1U << 30, kIsEnd = 1U << 31;

// Where this tile's run of the thread's digit starts. The first tile publishes only its end.
template <int kTogether>
__device__ uint32_t startOfRun(const volatile uint32_t* published) {
  uint32_t start = 0;
  int tile = blockIdx.x - 1;
  // The warp leaves together, so that no lane publishes its end late.
  for (bool isDone = false; !__all_sync(kAllLanes, isDone);) {
    uint32_t words[kTogether];
#pragma unroll
    for (int i = 0; i < kTogether; ++i) words[i] = isDone ? 0 : published[greater(tile - i, 0) * kMostDigits];
    bool goesOn = true;
#pragma unroll
    for (const uint32_t word : words) {
      goesOn = goesOn && !isDone && word != 0;
      if (!goesOn) continue;
      start += word % kIsCount;
      isDone = word >= kIsEnd;
      --tile;
    }
  }
  return start;
}

// The rank of a key among its warp's keys with that digit, from earlier calls and from lower lanes.
__device__ inline uint32_t rankInWarp(uint32_t* counts, uint32_t digit, int bits) {
  uint32_t peers = kAllLanes;
#pragma unroll
  for (int bit = 0; bit < kMostDigitBits; ++bit) {
    if (bit >= bits) continue;
    const bool isSet = (digit & 1U << bit) != 0;
    const uint32_t voted = __ballot_sync(kAllLanes, isSet);
    peers &= isSet ? voted : ~voted;
  }
  const uint32_t below = __popc(peers & ((1U << threadIdx.x % kWarp) - 1));
  const uint32_t earlier = below == 0 ? atomicAdd(counts + digit, __popc(peers)) : 0;
  return __shfl_sync(kAllLanes, earlier, __ffs(peers) - 1) + below;
}

template <typename Key, bool kHasValues, bool kSweeps>
__global__ void __launch_bounds__(kThreads)
    placeKeysKernel(RadixPass<Key> pass, [[vulcu::specialized]] int kibibytes) {
  using Shape = RadixShape<Key>;
  const Shape shape(kibibytes);
  extern __shared__ __align__(16)
      uint32_t radixWords[];  // the warps' counts, then the tile's keys, then its values
  __shared__ uint32_t toOutput[kThreads];
  const uint32_t first = blockIdx.x * shape.tile(), valid = lesser(pass.n - first, shape.tile());
  const uint32_t warp = threadIdx.x / kWarp, lane = threadIdx.x % kWarp;
  const uint32_t own = warp * shape.each * kWarp + lane;
  const bool hasDigit = threadIdx.x < shape.digits();
  const auto digitOf = [&](Key key) { return shape.digitOf(key, pass.shift); };
  const auto forEachKey = [&](auto body) {
#pragma unroll
    for (int k = 0; k < Shape::kMostEach; ++k) {
      if (k < shape.each) body(k);
    }
  };

  // What fills up the last tile stays at its end.
  Key keys[Shape::kMostEach];
  const Key* ownKeys = pass.keys + first + own;
  const Key last = pass.order.decode(~Key{0});
  if (valid == shape.tile()) {
    forEachKey([&](int k) { keys[k] = ownKeys[k * kWarp]; });
  } else {
    forEachKey([&](int k) { keys[k] = own + k * kWarp < valid ? ownKeys[k * kWarp] : last; });
  }
  uint32_t firstOfDigit = hasDigit && !kSweeps ? pass.places[threadIdx.x * gridDim.x + blockIdx.x] : 0;
  for (uint32_t i = threadIdx.x; i < kWarps * shape.digits(); i += kThreads) radixWords[i] = 0;
  __syncthreads();

  uint32_t* const counts = radixWords + warp * shape.digits();
  uint32_t places[Shape::kMostEach];
  forEachKey([&](int k) {
    keys[k] = pass.order.encode(keys[k]);
    places[k] = rankInWarp(counts, digitOf(keys[k]), shape.bits);
  });
  __syncthreads();

  uint32_t ofDigit = 0;
  for (int other = 0; other < kWarps && hasDigit; ++other)
    ofDigit += radixWords[other * shape.digits() + threadIdx.x];
  volatile uint32_t* const published = pass.places + threadIdx.x;
  if constexpr (kSweeps) {
    if (blockIdx.x > 0) published[blockIdx.x * kMostDigits] = ofDigit | kIsCount;
    pass.nextPlaces[blockIdx.x * kMostDigits + threadIdx.x] = 0;
  }
  const uint32_t firstInTile = Block::exclusiveSum(ofDigit);
  uint32_t start = firstInTile;
  for (int other = 0; other < kWarps && hasDigit; ++other)
    start += std::exchange(radixWords[other * shape.digits() + threadIdx.x], start);
  __syncthreads();
  forEachKey([&](int k) { places[k] += counts[digitOf(keys[k])]; });
  __syncthreads();

  Key* const ordered = reinterpret_cast<Key*>(radixWords);
  forEachKey([&](int k) { ordered[places[k]] = keys[k]; });
  // Values are loaded this late to spare registers.
  uint32_t values[Shape::kMostEach];
  if constexpr (kHasValues) {
    const uint32_t* ownValues = pass.values + first + own;
    const uint32_t given = pass.values != nullptr ? valid : 0;
    if (given == shape.tile()) {
      forEachKey([&](int k) { values[k] = ownValues[k * kWarp]; });
    } else {
      forEachKey([&](int k) {
        values[k] = own + k * kWarp < given ? ownValues[k * kWarp] : first + own + k * kWarp;
      });
    }
  }
  if constexpr (kSweeps) {
    firstOfDigit = blockIdx.x > 0 ? startOfRun<16 / sizeof(Key)>(published)
                                  : Block::exclusiveSum(pass.totals[threadIdx.x]);
    published[blockIdx.x * kMostDigits] = (firstOfDigit + ofDigit) | kIsEnd;
  }
  toOutput[threadIdx.x] = firstOfDigit - firstInTile;
  __syncthreads();
  uint32_t digits[Shape::kMostEach / 4] = {};  // packed, to spare registers
  forEachKey([&](int k) {
    const uint32_t at = k * kThreads + threadIdx.x;
    const Key key = ordered[at];
    digits[k / 4] |= digitOf(key) << k % 4 * 8;
    if (at < valid) pass.sortedKeys[toOutput[digitOf(key)] + at] = pass.order.decode(key);
  });
  if constexpr (kHasValues) {
    __syncthreads();
    forEachKey([&](int k) { radixWords[places[k]] = values[k]; });
    __syncthreads();
    forEachKey([&](int k) {
      const uint32_t at = k * kThreads + threadIdx.x;
      if (at < valid) pass.sortedValues[toOutput[digits[k / 4] >> k % 4 * 8 & 0xFF] + at] = radixWords[at];
    });
  }
}

// By the lowest `bits`, a multiple of 16: an even number of passes lets the outputs be the inputs.
template <bool kHasValues, typename Key>
VULCU_BOTH void radixSort(Launcher& go, RadixPass<Key> whole, int bits = 8 * sizeof(Key)) {
  constexpr Index kMostTotalling = 1024;  // blocks
  const int kibibytes = lesser(go.sharedBytes() >> 10, 48);
  const RadixShape<Key> shape(kibibytes);
  const Index tiles = piecesOf(whole.n, shape.tile()), places = tiles * shape.digits();
  const bool sweeps =
      shape.bits == kMostDigitBits && whole.n < kIsCount - shape.tile() && go.hasFeature("block_progress");
  const size_t mark = go.mark();
  Key* const spareKeys = go.reserve<Key>(whole.n);
  uint32_t* const spareValues = go.reserve<uint32_t>(kHasValues ? whole.n : 0);
  constexpr Index kTotals = sizeof(Key) * kMostDigits;
  uint32_t* const totals = go.reserve<uint32_t>(kTotals + (sweeps ? 2 : 1) * places);
  RadixPass<Key> pass = whole;
  pass.places = totals + kTotals;
  pass.nextPlaces = pass.places + places;
  if (sweeps) {
    fill(go, totals, kTotals + places, 0U);
    go.launch<totalDigitsKernel<Key>>({lesser(tiles, kMostTotalling)}, pass, totals);
  }
  const Launcher::Shape ofPlacing{tiles, shape.tile() * sizeof(Key)};
  for (pass.shift = 0; pass.shift < bits; pass.shift += shape.bits) {
    const bool toSpare = pass.shift / shape.bits % 2 == 0;
    pass.sortedKeys = toSpare ? spareKeys : whole.sortedKeys;
    pass.sortedValues = toSpare ? spareValues : whole.sortedValues;
    if (sweeps) {
      pass.totals = totals + pass.shift / shape.bits * kMostDigits;
      go.launch<placeKeysKernel<Key, kHasValues, true>>(ofPlacing, pass, kibibytes);
      pass.places = std::exchange(pass.nextPlaces, pass.places);
    } else {
      go.launch<countDigitsKernel<Key>>({piecesOf(tiles, kCountedTiles)}, pass, static_cast<uint32_t>(tiles),
                                        kibibytes);
      scanTiles(go, places, RunningSum<uint32_t>{pass.places, pass.places, false});
      go.launch<placeKeysKernel<Key, kHasValues, false>>(ofPlacing, pass, kibibytes);
    }
    pass.keys = pass.sortedKeys;
    pass.values = pass.sortedValues;
  }
  go.release(mark);
}

}  // namespace vulcu::builtin
