// The passes of a radix sort, and the counts of digits that they start from.
#pragma once

#include "pack.cuh"

namespace vulcu::builtin {

// Turns a key's bits into an unsigned number that rises in the wanted order.
template <typename Key>
struct KeyOrder {
  Key flipped, flippedIfNegative;

  template <typename T>
  VULCU_BOTH static KeyOrder of(bool descending) {
    constexpr Key kSign = Key{1} << (8 * sizeof(Key) - 1);
    return {(std::is_signed_v<T> ? kSign : 0) ^ (descending ? ~Key{0} : 0), Floating<T> ? ~kSign : 0};
  }
  __device__ Key bySign(Key bits) const {
    return bits ^ (static_cast<std::make_signed_t<Key>>(bits) >> (8 * sizeof(Key) - 1) & flippedIfNegative);
  }
  __device__ Key encode(Key bits) const { return bySign(bits) ^ flipped; }
  __device__ Key decode(Key key) const { return bySign(key ^ flipped); }
};

inline constexpr int kMostDigitBits = 8, kMostDigits = 1 << kMostDigitBits;

template <typename Key>
struct RadixShape {
  // More would cost so many registers that fewer blocks run.
  static constexpr int kMostEach = sizeof(Key) == 4 ? 20 : 16;
  int bits, each;

  // Of the device's shared memory, the tile's keys leave 8 KiB free.
  VULCU_BOTH explicit RadixShape(int kibibytes)
      : bits(kibibytes >= 32 ? kMostDigitBits : 4),
        each(kibibytes >= 32 ? lesser(kMostEach, (kibibytes - 8) * 1024 / kThreads / sizeof(Key))
                             : kMostEach / 4) {}
  VULCU_BOTH uint32_t digits() const { return 1U << bits; }
  __device__ uint32_t digitOf(Key key, int shift) const {
    return static_cast<uint32_t>(key >> (shift & (8 * sizeof key - 1))) & (digits() - 1);
  }
  VULCU_BOTH uint32_t tile() const { return each * kThreads; }
};

template <typename Key>
struct RadixPass {
  const Key* keys;
  Key* sortedKeys;
  const uint32_t* values;  // if null, each is its key's place
  uint32_t* sortedValues;
  uint32_t* places;  // for each digit, of each tile
  uint32_t n;
  int shift;
  KeyOrder<Key> order;
  // Only for a sweep: the next pass's places, which this one clears, and the count of each digit in all keys.
  uint32_t* nextPlaces = nullptr;
  const uint32_t* totals = nullptr;
};

inline constexpr int kCountedTiles = 8;  // by a block, so that its counts of a digit fill a sector

template <typename Key>
__global__ void countDigitsKernel(RadixPass<Key> pass, uint32_t tiles, [[vulcu::specialized]] int kibibytes) {
  constexpr int kMostPacks = RadixShape<Key>::kMostEach / kPerPack<Key>;
  const RadixShape<Key> shape(kibibytes);
  __shared__ uint32_t counts[kCountedTiles][kThreads + 4];
  const uint32_t firstTile = blockIdx.x * kCountedTiles, ownTiles = lesser(tiles - firstTile, kCountedTiles);
  const auto placeOf = [](int k) { return static_cast<int>((k * kThreads + threadIdx.x) * kPerPack<Key>); };
  for (auto& ofTile : counts) ofTile[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll 1
  for (uint32_t tile = 0; tile < ownTiles; ++tile) {
    const uint32_t first = (firstTile + tile) * shape.tile();
    const int valid = lesser(pass.n - first, shape.tile());
    Pack<Key> packs[kMostPacks];
#pragma unroll
    for (int k = 0; k < kMostPacks; ++k)
      packs[k] = Pack<Key>::load(pass.keys + first + placeOf(k), valid - placeOf(k));
#pragma unroll
    for (int at = 0; at < RadixShape<Key>::kMostEach; ++at) {
      const int k = at / kPerPack<Key>, i = at % kPerPack<Key>;
      if (placeOf(k) + i < valid)
        atomicAdd(&counts[tile][shape.digitOf(pass.order.encode(packs[k][i]), pass.shift)], 1);
    }
  }
  __syncthreads();
  const uint32_t tile = threadIdx.x % kCountedTiles;
  for (uint32_t digit = threadIdx.x / kCountedTiles; digit < shape.digits() && tile < ownTiles;
       digit += kThreads / kCountedTiles)
    pass.places[digit * tiles + firstTile + tile] = counts[tile][digit];
}

// Adds up the digits of all passes at once, in `totals`: a row for each byte of the key.
template <typename Key>
__global__ void totalDigitsKernel(RadixPass<Key> pass, uint32_t* totals) {
  constexpr int kPacks = 4, kApart = kThreads * kPerPack<Key>;
  __shared__ uint32_t counts[sizeof(Key)][kMostDigits];
  for (auto& ofByte : counts) ofByte[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll 1
  for (uint32_t first = blockIdx.x * kPacks * kApart + threadIdx.x * kPerPack<Key>; first < pass.n;
       first += gridDim.x * kPacks * kApart) {
    const int valid = pass.n - first;
    Pack<Key> packs[kPacks];
#pragma unroll
    for (int k = 0; k < kPacks; ++k)
      packs[k] = Pack<Key>::load(pass.keys + first + k * kApart, valid - k * kApart);
#pragma unroll
    for (int at = 0; at < kPacks * kPerPack<Key>; ++at) {
      const int k = at / kPerPack<Key>, i = at % kPerPack<Key>;
      if (k * kApart + i >= valid) continue;
      const Key key = pass.order.encode(packs[k][i]);
#pragma unroll
      for (size_t byte = 0; byte < sizeof key; ++byte) atomicAdd(&counts[byte][key >> 8 * byte & 0xFF], 1);
    }
  }
  __syncthreads();
  for (size_t byte = 0; byte < sizeof(Key); ++byte)
    atomicAdd(totals + byte * kMostDigits + threadIdx.x, counts[byte][threadIdx.x]);
}

}  // namespace vulcu::builtin
