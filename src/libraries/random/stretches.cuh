// XORWOW has too few streams to fill a device, so for a long run each is cut into stretches, a thread each.
#pragma once

#include "draws.cuh"

namespace vulcu::libraries {

inline constexpr int kStretches = 32, kStretchedStreams = kThreads / kStretches;  // of a block
inline constexpr Index kLeastStretch = 8;                                         // turns

// A Draw that takes the same number of words in each turn has that number here, and any other 0.
template <typename Draw>
inline constexpr int kWordsOfTurn = 0;
template <>
inline constexpr int kWordsOfTurn<Words> = 1;
template <typename T>
inline constexpr int kWordsOfTurn<Uniform<T>> = sizeof(T) / 4;
template <typename T>
inline constexpr int kWordsOfTurn<Normal<T>> = sizeof(T) / 2;

struct Stretches {
  uint32_t turns, words;  // of each
  __vulcu::__xorwow_polynomial jumps[kStretches];
};

// Jumps take long to work out, and a program mostly asks for the same amount again.
inline const Stretches& stretchesOf(uint32_t turns, uint32_t words) {
  static thread_local Stretches last{};
  if (last.turns == turns && last.words == words) return last;
  last = {turns, words, {{{1}}, __vulcu::__raised(__vulcu::__xorwow_polynomial{{2}}, words)}};
  for (int i = 2; i < kStretches; ++i) last.jumps[i] = last.jumps[i - 1] * last.jumps[1];
  return last;
}

// Every stream gives all of its stretches, to an output that is aligned for a turn.
template <typename T, typename Draw>
__global__ void stretchesKernel(Filling<curandStateXORWOW, T, Draw> filling, Stretches stretches) {
  using Turn = List<T, kInTurn<Draw, curandStateXORWOW>>;
  struct alignas(sizeof(Turn)) Aligned : Turn {};
  const uint32_t first = blockIdx.x * kStretchedStreams + threadIdx.x % kStretchedStreams;
  const uint32_t stretch = threadIdx.x / kStretchedStreams;
  curandStateXORWOW* const home = filling.states + (filling.next + first) % filling.streams;
  curandStateXORWOW state = *home;
  __syncthreads();
  __vulcu::__xorwow_jump(&state, stretches.jumps[stretch], 1);
  state.d += __vulcu::__xorwow_counter_step * stretch * stretches.words;
  Aligned* to =
      reinterpret_cast<Aligned*>(filling.output) + Index{stretch} * stretches.turns * filling.streams + first;
#pragma unroll 5
  for (uint32_t turn = 0; turn < stretches.turns; ++turn, to += filling.streams) *to = {filling.draw(&state)};
  if (stretch == kStretches - 1) *home = state;
}

}  // namespace vulcu::libraries
