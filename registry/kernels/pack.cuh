// Neighbouring elements, which move in one access wherever they are aligned and all there. Which thread gets
// which element never depends on that, so neither does a result.
#pragma once

#include "launcher.cuh"
#include "numbers.cuh"

namespace vulcu::builtin {

template <size_t kBytes>
using Unsigned = std::conditional_t<
    kBytes == 1, uint8_t,
    std::conditional_t<kBytes == 2, uint16_t, std::conditional_t<kBytes == 4, uint32_t, uint64_t>>>;

template <typename T>
inline constexpr int kPerPack = kPackBytes / sizeof(T);

// It holds words, since taking narrow elements apart would wait for their load.
template <typename T, int kCount = kPerPack<T>>
class Pack {
 public:
  // Those from `valid` on are `fill`.
  __device__ static Pack load(const T* first, Index valid, T fill = {}, Index step = 1) {
    if (isWhole(first, valid, step)) [[likely]]
      return loadWhole(first);
    Pack pack;
#pragma unroll
    for (int i = 0; i < kCount; ++i) pack.set(i, !kIsNarrow && i < valid ? first[i * step] : fill);
    if constexpr (kIsNarrow) {
#pragma unroll 1
      for (int i = clipped(valid) - 1; i >= 0; --i) pack.pushFront(first[i * step]);
    }
    return pack;
  }

  // For what is known to be aligned and all there.
  __device__ static Pack loadWhole(const T* first) {
    Pack pack;
    pack.words_ = *reinterpret_cast<const Words*>(first);
    return pack;
  }
  __device__ void storeWhole(T* first) const { *reinterpret_cast<Words*>(first) = words_; }

  __device__ void store(T* first, Index valid, Index step = 1) const {
    if (isWhole(first, valid, step)) [[likely]] {
      storeWhole(first);
    } else if constexpr (kIsNarrow) {
      Pack rest = *this;
#pragma unroll 1
      for (int i = 0; i < clipped(valid); ++i) first[i * step] = rest.popFront();
    } else {
#pragma unroll
      for (int i = 0; i < kCount; ++i) {
        if (i < valid) first[i * step] = (*this)[i];
      }
    }
  }

  __device__ T operator[](int i) const {
    if constexpr (kIsNarrow) {
      return __builtin_bit_cast(T,
                                static_cast<Unsigned<sizeof(T)>>(words_[i / kInWord] >> i % kInWord * kBits));
    } else {
      List<Word, kOfElement> parts;
#pragma unroll
      for (int part = 0; part < kOfElement; ++part) parts.at[part] = words_[i * kOfElement + part];
      return __builtin_bit_cast(T, parts);
    }
  }

  // In rising order.
  __device__ void set(int i, T value) {
    if constexpr (kIsNarrow) {
      const Word earlier = i % kInWord == 0 ? 0 : words_[i / kInWord];
      words_[i / kInWord] = earlier | Word{__builtin_bit_cast(Unsigned<sizeof(T)>, value)}
                                          << i % kInWord * kBits;
    } else {
      const auto parts = __builtin_bit_cast(List<Word, kOfElement>, value);
#pragma unroll
      for (int part = 0; part < kOfElement; ++part) words_[i * kOfElement + part] = parts.at[part];
    }
  }

 private:
  static constexpr int kBytes = kCount * sizeof(T), kBits = 8 * sizeof(T);
  using Word = Unsigned<lesser(kBytes, 4)>;
  static constexpr int kWords = kBytes / sizeof(Word);
  static constexpr bool kIsNarrow = sizeof(T) < sizeof(Word);
  static constexpr int kInWord = sizeof(Word) / sizeof(T), kOfElement = sizeof(T) / sizeof(Word);
  using Words = Word __attribute__((ext_vector_type(kWords)));

  __device__ static bool isWhole(const T* first, Index valid, Index step) {
    return valid >= kCount && step == 1 && reinterpret_cast<size_t>(first) % kBytes == 0;
  }
  __device__ static int clipped(Index valid) { return static_cast<int>(greater(lesser(valid, kCount), 0)); }

  // These two let the rare path be a short loop, with the words still in registers.
  __device__ void pushFront(T value) {
#pragma unroll
    for (int i = kWords - 1; i >= 0; --i) {
      const Word below =
          i > 0 ? words_[i - 1] >> (kInWord - 1) * kBits : __builtin_bit_cast(Unsigned<sizeof(T)>, value);
      words_[i] = words_[i] << kBits | below;
    }
  }
  __device__ T popFront() {
    const T value = (*this)[0];
#pragma unroll
    for (int i = 0; i < kWords; ++i)
      words_[i] = words_[i] >> kBits | (i + 1 < kWords ? words_[i + 1] << (kInWord - 1) * kBits : 0);
    return value;
  }

  Words words_ = {};
};

}  // namespace vulcu::builtin
