// Which tiling a product gets, by its numbers, its extent and the device.
#pragma once

#include "product.cuh"

namespace vulcu::builtin {

enum class Numbers { kFloat, kDouble, kHalf, kOther };  // halves are both kinds, on matrix hardware
enum class Extent { kLarge, kMiddle, kFlat, kTall, kSmall };

struct TunedTiling {
  const char* device;  // how its name starts
  Numbers numbers;
  Extent extent;
  Tiling tiling;
};

// The first row that suits is taken. Each different tiling is a kernel in the libraries.
inline constexpr TunedTiling kTunedTilings[] = {
#include "tuned_tilings.inc"
    {"", Numbers::kFloat, Extent::kLarge, {128, 128, 8, 4, 2, 2}},
    {"", Numbers::kFloat, Extent::kMiddle, {128, 128, 8, 4, 2, 2}},
    {"", Numbers::kHalf, Extent::kLarge, {128, 128, 64, 2, 2, 1}},
    {"", Numbers::kHalf, Extent::kMiddle, {128, 128, 64, 2, 2, 1}}};

// For what no row suits. These fit the least shared memory that a device may have.
template <typename T>
inline constexpr Tiling kPlainTiling =
    sizeof(Accumulator<T>) == 16 ? Tiling{64, 64, 4, 2, 4, 1}
                                 : Tiling{64, 64, 64 / sizeof(Accumulator<T>), 4, 2, 1};
inline constexpr Tiling kPlainTensorTiling{64, 64, 32, 2, 2, 1};

template <typename T>
inline constexpr Numbers kNumbersOf = std::is_same_v<T, float>    ? Numbers::kFloat
                                      : std::is_same_v<T, double> ? Numbers::kDouble
                                      : detail::kIsNarrowFloat<T> ? Numbers::kHalf
                                                                  : Numbers::kOther;

// A middling product has so few tiles that the last of them leave much of a device idle.
VULCU_BOTH inline Extent extentOf(Index batch, Index m, Index n, Index k) {
  constexpr Index kSide = 128, kNarrow = 64, kSpan = 1024, kLeastParts = 128, kManyTiles = 768;
  const Index tiles = product(batch, piecesOf(m, kSide), piecesOf(n, kSide));
  if (product(tiles, piecesOf(k, kSpan)) < kLeastParts || greater(m, n) < kSide) return Extent::kSmall;
  if (lesser(m, n) <= kNarrow) return m < n ? Extent::kFlat : Extent::kTall;
  return tiles < kManyTiles ? Extent::kMiddle : Extent::kLarge;
}

template <typename T>
VULCU_BOTH bool hasRoomFor(const Launcher& go, Tiling tiling) {
  constexpr int kPadding = 8;
  const int depth = tiling.depth + (detail::kIsNarrowFloat<T> ? kPadding : 0);
  return tiling.buffers * (tiling.rows + tiling.columns + kPadding) * depth * int{sizeof(T)} +
             kBytesForWarpCalls <=
         go.sharedBytes();
}

template <typename T>
VULCU_BOTH bool hasTensorsFor(const Launcher& go) {
  return go.sharedBytes() >= 32 << 10 &&
         go.hasFeature(std::is_same_v<T, __half> ? "half_matrices" : "bfloat16_matrices");
}

template <size_t kRow = 0, typename T>
VULCU_BOTH void multiplyAsTuned(Launcher& go, const Multiplication<T>& p, Extent extent) {
  constexpr bool kOnTensors = detail::kIsNarrowFloat<T>;
  if constexpr (kRow == std::extent_v<decltype(kTunedTilings)>) {
    multiplyInTiles<kOnTensors ? kPlainTensorTiling : kPlainTiling<T>, kOnTensors>(go, p);
  } else {
    constexpr TunedTiling kTuned = kTunedTilings[kRow];
    if constexpr (kTuned.numbers == kNumbersOf<T>) {
      if (kTuned.extent == extent && go.deviceNameStartsWith(kTuned.device) &&
          hasRoomFor<T>(go, kTuned.tiling))
        return multiplyInTiles<kTuned.tiling, kOnTensors>(go, p);
    }
    multiplyAsTuned<kRow + 1>(go, p, extent);
  }
}

}  // namespace vulcu::builtin
