// What one stream of a generator does, on the device or on the host.
#pragma once

#include <curand_kernel.h>

#include <cmath>

#include "../launch.cuh"

namespace vulcu::libraries {

using Philox = curandStatePhilox4_32_10;

// A Draw makes the numbers of one turn.
struct Words {
  template <typename State>
  VULCU_BOTH auto operator()(State* state) const {
    if constexpr (std::is_same_v<State, Philox>) {
      return __builtin_bit_cast(List<uint32_t, 4>, curand4(state));
    } else {
      return List<uint32_t, 1>{curand(state)};
    }
  }
};

template <typename T>
struct Uniform {
  template <typename State>
  VULCU_BOTH auto operator()(State* state) const {
    if constexpr (std::is_same_v<State, Philox> && sizeof(T) == 4) {
      return __builtin_bit_cast(List<T, 4>, curand_uniform4(state));
    } else if constexpr (std::is_same_v<State, Philox>) {
      return __builtin_bit_cast(List<T, 2>, curand_uniform2_double(state));
    } else if constexpr (sizeof(T) == 4) {
      return List<T, 1>{curand_uniform(state)};
    } else {
      return List<T, 1>{curand_uniform_double(state)};
    }
  }
};

template <typename T>
struct Normal {
  T mean, deviation;
  bool isLogarithm;

  template <typename State>
  VULCU_BOTH auto operator()(State* state) const {
    auto numbers = [&] {
      if constexpr (sizeof(T) == 8) {
        return __builtin_bit_cast(List<T, 2>, curand_normal2_double(state));
      } else if constexpr (std::is_same_v<State, Philox>) {
        return __builtin_bit_cast(List<T, 4>, curand_normal4(state));
      } else {
        return __builtin_bit_cast(List<T, 2>, curand_normal2(state));
      }
    }();
    for (T& number : numbers.at) number = mean + deviation * number;
    if (isLogarithm) {
      for (T& number : numbers.at) number = std::exp(number);
    }
    return numbers;
  }
};

struct Poisson {
  double mean;

  VULCU_BOTH List<uint32_t, 1> operator()(auto* state) const { return {curand_poisson(state, mean)}; }
};

template <typename State>
struct Seeding {
  State* states;
  unsigned long long seed, offset;
  uint32_t streams;

  VULCU_BOTH void operator()(Index stream) const {
    curand_init(seed, stream, offset / streams + (stream < static_cast<Index>(offset % streams)),
                states + stream);
  }
};

// Stores those of the numbers that fall from 0 to n.
template <typename T, int kCount>
VULCU_BOTH void put(T* output, Index at, Index n, const List<T, kCount>& numbers) {
  struct alignas(sizeof numbers) Aligned : List<T, kCount> {};
  if (kCount == 1 ||
      (at >= 0 && at + kCount <= n && reinterpret_cast<size_t>(output + at) % sizeof numbers == 0)) {
    *reinterpret_cast<Aligned*>(output + at) = {numbers};
    return;
  }
#pragma unroll
  for (int i = 0; i < kCount; ++i) {
    if (at + i >= 0 && at + i < n) output[at + i] = numbers.at[i];
  }
}

template <typename Draw, typename State>
inline constexpr int kInTurn = decltype(std::declval<Draw>()(std::declval<State*>()))::kCount;

template <typename State, typename T, typename Draw>
struct Filling {
  State* states;
  T* output;
  Index n;
  uint32_t streams, next;
  Draw draw;

  VULCU_BOTH void operator()(Index turn) const {
    constexpr Index kCount = kInTurn<Draw, State>;
    State* const home = states + (next + static_cast<uint32_t>(turn)) % streams;
    State state = *home;
    for (Index at = turn * kCount; at < n; at += streams * kCount) put(output, at, n, draw(&state));
    *home = state;
  }
};

// Where Philox is, in words. Once a call has been captured that lies on the device, so that replays go on.
struct Position {
  unsigned long long value;
  unsigned long long* stored;

  // In numbers of this many words.
  VULCU_BOTH unsigned long long next(unsigned words) const {
    const unsigned long long at = stored != nullptr ? *stored : value;
    return at / words + at % words;
  }
};

struct Advancing {
  Position from;
  unsigned long long* to;
  unsigned long long numbers;
  unsigned words;

  VULCU_BOTH void operator()(Index) const { *to = (from.next(words) + numbers) * words; }
};

// Philox needs no other state, since any turn can be worked out by itself.
template <typename T, typename Draw>
struct CountedFilling {
  static constexpr uint64_t kStreams = 65536;
  T* output;
  Index n;
  unsigned long long seed;
  Position position;
  Draw draw;

  VULCU_BOTH void operator()(Index turn) const {
    constexpr Index kCount = kInTurn<Draw, Philox>;
    const unsigned long long first = position.next(sizeof(T) / 4), number = first / kCount + turn;
    Philox state;
    // A Poisson number takes any number of words, so it has a subsequence to itself.
    if constexpr (std::is_same_v<Draw, Poisson>) {
      curand_init(seed, kStreams + number, 0, &state);
    } else {
      curand_init(seed, number % kStreams, number / kStreams % (1ULL << 62) * 4, &state);
    }
    put(output, turn * kCount - static_cast<Index>(first % kCount), n, draw(&state));
  }
};

}  // namespace vulcu::libraries
