// Integer arithmetic at every width, and the idioms that an optimizer turns into other operations.
#include "harness.h"

using namespace harness;

template <typename T>
__host__ __device__ u64 arithmetic(T x, T y) {
  // Wide and unsigned, so that nothing overflows.
  const u64 p = x, q = y;
  u64 h = fold(0, static_cast<T>(p + q));
  h = fold(h, static_cast<T>(p - q));
  h = fold(h, static_cast<T>(p * q));
  h = fold(h, static_cast<T>((x & y) ^ (~x | 0x55)));
  h = fold(h, static_cast<T>(0 - p));
  h = fold(h, x < y ? x : y);
  h = fold(h, x > y ? x : y);
  h = fold(h, static_cast<T>(x > y ? p - q : q - p));
  return fold(h, (x < y) | (x <= y) << 1 | (x == y) << 2 | (x >= 5) << 3 | (x > y) << 4 | !x << 5);
}

template <typename T>
__host__ __device__ u64 division(T x, T y) {
  u64 h = fold(fold(1, x / 7), x % 7);
  h = fold(fold(h, x / 8), x % 8);
  h = fold(fold(h, x / static_cast<T>(-3)), x % static_cast<T>(-3));
  const bool overflows = std::is_signed_v<T> && y == static_cast<T>(-1) && static_cast<T>(u64{2} * x) == 0;
  if (y == 0 || overflows) return h;
  return fold(fold(h, static_cast<T>(x / y)), static_cast<T>(x % y));
}

// With no quotient beside it, from which it could be derived.
template <typename T>
__host__ __device__ u64 remainderAlone(T x, T y) {
  return y == 0 || y == static_cast<T>(-1) ? x % 10 : static_cast<T>(x % y);
}

template <typename T>
__host__ __device__ u64 shifts(T x, T y) {
  using U = std::make_unsigned_t<T>;
  constexpr u32 kBits = 8 * sizeof(T);
  const U bits = x;
  const u32 count = static_cast<U>(y) % kBits;
  u64 h = fold(fold(2, static_cast<T>(bits << count)), x >> count);
  h = fold(h, x >> (kBits - 1));
  h = fold(h, static_cast<U>(bits << count | bits >> ((kBits - count) % kBits)));
  h = fold(h, static_cast<U>(bits >> count | bits << ((kBits - count) % kBits)));
  h = fold(h, static_cast<U>(bits << 3 | static_cast<U>(y) >> (kBits - 3)));
  // Narrow values are promoted first, so a count beyond their own width is defined.
  return sizeof(T) < 4 ? fold(h, x >> (static_cast<U>(y) % 32)) : h;
}

template <typename T>
__host__ __device__ u64 everyOperation(u64 a, u64 b) {
  const T x = static_cast<T>(a), y = static_cast<T>(b);
  return fold(fold(arithmetic(x, y), division(x, y)), fold(shifts(x, y), remainderAlone(y, x)));
}

TEST_ON_BOTH(integers, signed_8) { return everyOperation<i8>(a, b); }
TEST_ON_BOTH(integers, signed_16) { return everyOperation<i16>(a, b); }
TEST_ON_BOTH(integers, signed_32) { return everyOperation<i32>(a, b); }
TEST_ON_BOTH(integers, signed_64) { return everyOperation<i64>(a, b); }
TEST_ON_BOTH(integers, unsigned_8) { return everyOperation<u8>(a, b); }
TEST_ON_BOTH(integers, unsigned_16) { return everyOperation<u16>(a, b); }
TEST_ON_BOTH(integers, unsigned_32) { return everyOperation<u32>(a, b); }
TEST_ON_BOTH(integers, unsigned_64) { return everyOperation<u64>(a, b); }

template <typename From>
__host__ __device__ u64 conversions(u64 h, From x) {
  h = fold(fold(h, static_cast<i8>(x)), static_cast<u8>(x));
  h = fold(fold(h, static_cast<i16>(x)), static_cast<u16>(x));
  h = fold(fold(h, static_cast<i32>(x)), static_cast<u32>(x));
  return fold(fold(h, static_cast<i64>(x)), static_cast<bool>(x));
}

TEST_ON_BOTH(integers, conversions_between_widths) {
  u64 h = conversions(conversions(0, static_cast<i8>(a + b)), static_cast<u8>(a - b));
  h = conversions(conversions(h, static_cast<i16>(a ^ b)), static_cast<u16>(a * b));
  return conversions(conversions(conversions(h, static_cast<i32>(a)), static_cast<u32>(b)), a < b);
}

template <int kBits>
__device__ int clampedToBits(float x) {
  constexpr int kMost = (1 << (kBits - 1)) - 1;
  return max(min(__float2int_rn(x), kMost), -kMost - 1);
}
__global__ void clampConversions(int* out, float step) {
  const float x = (static_cast<int>(threadIdx.x) - 16) * step;
  out[3 * threadIdx.x] = clampedToBits<4>(x);
  out[3 * threadIdx.x + 1] = clampedToBits<8>(x * 16);
  out[3 * threadIdx.x + 2] = clampedToBits<16>(x * 4096);
}

TEST(integers, conversions_clamped_to_a_few_bits) {
  const Buffer<int> out(3 * 32);
  clampConversions<<<1, 32>>>(out, 1);
  const auto expected = [](int i) {
    const int unit = i % 3 == 0 ? 1 : i % 3 == 1 ? 16 : 4096;
    return max(min((i / 3 - 16) * unit, 8 * unit - 1), -8 * unit);
  };
  CHECK_EACH(out, expected(i));
}

__global__ void shiftFar(u64* out) {
  const u32 amount = threadIdx.x;
  u64* own = out + 6 * amount;
  own[0] = (1U << amount) - 1;
  own[1] = ~0U >> amount;
  own[2] = static_cast<u32>(INT32_MIN >> amount);
  own[3] = (u64{1} << amount) - 1;
  own[4] = ~u64{0} >> amount;
  own[5] = INT64_MIN >> amount;
}

// Undefined in C++, and relied on by CUDA programs.
TEST(integers, shifts_by_the_width_or_more) {
  Buffer<u64> out(6 * 80);
  shiftFar<<<1, 80>>>(out);
  const auto expected = [](u32 amount, u32 which) {
    const u32 width = which < 3 ? 32 : 64;
    u64 bits = 0;
    for (u32 bit = 0; bit < width; ++bit) {
      const bool ones[3] = {bit < amount, bit + amount < width, bit + amount + 1 >= width};
      bits |= u64{ones[which % 3]} << bit;
    }
    return bits;
  };
  CHECK_EACH(out, expected(i / 6, i % 6));
}

TEST_ON_BOTH(integers, booleans_as_numbers) {
  const bool p = a & 1, q = b & 1, r = a < b;
  bool flags[5] = {p, q, r, p != q, p == r};
  flags[a % 5] = !flags[b % 5];
  u64 h = fold(p + q + r, -static_cast<i64>(p));
  h = fold(h, (p < q) | (p >= r) << 1 | (p ^ q ^ r) << 2 | (p ? q : r) << 3);
  h = fold(h, (a > b) - (a < b));
  h = fold(h, (static_cast<i32>(a) > static_cast<i32>(b)) - (static_cast<i32>(a) < static_cast<i32>(b)));
  for (const bool flag : flags) h = h * 2 + flag;
  return h;
}

template <typename T, i64 Least, i64 Most>
__host__ __device__ u64 saturated(u64 a, u64 b) {
  const i64 x = static_cast<T>(a), y = static_cast<T>(b);
  const auto clamp = [](i64 value) { return value < Least ? Least : value > Most ? Most : value; };
  return fold(clamp(x + y), clamp(x - y));
}

TEST_ON_BOTH(integers, saturating_idioms) {
  u64 h = fold(saturated<i8, -128, 127>(a, b), saturated<u8, 0, 255>(a, b));
  h = fold(h, fold(saturated<i16, -32768, 32767>(a, b), saturated<u16, 0, 65535>(a, b)));
  h = fold(h, fold(saturated<i32, INT32_MIN, INT32_MAX>(a, b), saturated<u32, 0, UINT32_MAX>(a, b)));
  return fold(h, fold(a + b < a ? ~u64{0} : a + b, a > b ? a - b : 0));
}

TEST_ON_BOTH(integers, overflow_idioms) {
  const u32 x = a, y = b;
  const i64 product = i64{static_cast<i32>(a)} * static_cast<i32>(b);
  const i64 sum = i64{static_cast<i32>(a)} + static_cast<i32>(b);
  u64 h = fold(a + b < a, x + y < x);
  h = fold(h, a != 0 && a * b / a != b);
  h = fold(h, y != 0 && x > UINT32_MAX / y);
  h = fold(h, u64{x} * y > UINT32_MAX);
  h = fold(h, product != static_cast<i32>(product));
  return fold(h, sum != static_cast<i32>(sum));
}

TEST_ON_BOTH(integers, wide_products_and_averages) {
  const u32 x = a, y = b;
  u64 h = fold(u64{x} * y >> 32, i64{static_cast<i32>(a)} * static_cast<i32>(b) >> 32);
  h = fold(h, static_cast<u32>((u64{x} + y + 1) >> 1));
  h = fold(h, static_cast<u8>((static_cast<u8>(a) + static_cast<u8>(b)) >> 1));
  // The upper half of a 64-bit product, from its four parts.
  const u64 middle = (a >> 32) * y + (u64{x} * y >> 32);
  return fold(h, (a >> 32) * (b >> 32) + (middle >> 32) + ((x * (b >> 32) + static_cast<u32>(middle)) >> 32));
}

// Closed forms of these sums need 33, 34 and 65 bits or more.
TEST_ON_BOTH(integers, sums_with_closed_forms) {
  const u32 n = a % 3000;
  u32 linear = 0, square = 0;
  u64 wide = 0, cube = 0;
  u8 narrow = 0;
  for (u32 i = 0; i < n; ++i) {
    linear += i * static_cast<u32>(b);
    square += i * i;
    narrow += i;
  }
  for (u64 i = 0; i < b % 2000; ++i) {
    wide += i * a;
    cube += i * i * i;
  }
  return fold(fold(fold(linear, square), fold(wide, cube)), narrow);
}

// Bounds that the optimizer cannot see keep the sums at their full width.
__global__ void sumsOfUnknownLength(u64* out, u32 n, u64 m) {
  u32 linear = 0;
  u64 wide = 0, square = 0;
  for (u32 i = 0; i < n + threadIdx.x; ++i) linear += i;
  for (u64 i = 0; i < m + threadIdx.x; ++i) {
    wide += i;
    square += i * i;
  }
  out[threadIdx.x] = fold(fold(linear, wide), square);
}

TEST(integers, sums_whose_closed_forms_overflow) {
  const Buffer<u64> out(4);
  sumsOfUnknownLength<<<1, 4>>>(out, 200001, 5000000);
  const auto linear = [](u64 n) { return n * (n - 1) / 2; };
  const auto square = [](__uint128_t n) { return static_cast<u64>((n - 1) * n * (2 * n - 1) / 6); };
  CHECK_EACH(out, fold(fold(static_cast<u32>(linear(200001 + i)), linear(5000000 + i)), square(5000000 + i)));
}

TEST_ON_BOTH(integers, bit_counting_loops) {
  u32 ones = 0, length = 0, zeros = 0;
  for (u64 x = a; x != 0; x &= x - 1) ++ones;
  for (u32 x = b; x != 0; x >>= 1) ++length;
  for (u16 x = a; x != 0; x <<= 1) ++zeros;
  const bool powerOfTwo = b != 0 && (b & (b - 1)) == 0;
  return ones | length << 8 | zeros << 16 | powerOfTwo << 24;
}

template <typename T, int Bytes>
__host__ __device__ T swapBytes(T x) {
  T result = 0;
  for (int i = 0; i < Bytes; ++i) result |= (x >> 8 * i & 0xFF) << 8 * (Bytes - 1 - i);
  return result;
}

template <typename T, int Bits>
__host__ __device__ T reverseBits(T x) {
  T result = 0;
  for (int i = 0; i < Bits; ++i) result |= (x >> i & 1) << (Bits - 1 - i);
  return result;
}

TEST_ON_BOTH(integers, byte_swaps_and_bit_reversals) {
  u64 h = fold(swapBytes<u64, 8>(a), swapBytes<u64, 6>(b));
  h = fold(h, fold(swapBytes<u32, 4>(a), swapBytes<u16, 2>(b)));
  h = fold(h, fold(reverseBits<u32, 32>(a), reverseBits<u8, 8>(b)));
  return fold(h, fold(reverseBits<u32, 5>(a), reverseBits<u32, 24>(b)));
}

TEST_ON_BOTH(integers, sign_extension_from_odd_widths) {
  const auto extend = [](u64 x, int bits) { return static_cast<i64>(x << (64 - bits)) >> (64 - bits); };
  u64 h = fold(extend(a, 1), extend(a + b, 3));
  h = fold(h, fold(extend(a * b, 24), extend(a - b, 33)));
  return fold(h, fold(extend(a, 48) / (extend(b, 12) | 1), extend(a, 1 + b % 64)));
}

TEST_ON_BOTH(integers, checksum_loops) {
  u32 crc = a;
  u16 shortCrc = b;
  for (int i = 0; i < 32; ++i) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
  for (int i = 0; i < 8; ++i) shortCrc = shortCrc << 1 ^ (shortCrc & 0x8000 ? 0x1021 : 0);
  while (b != 0) {
    const u64 rest = a % b;
    a = b;
    b = rest;
  }
  return fold(fold(crc, shortCrc), a);
}

template <typename T>
__global__ void storeEveryOther(T* data) {
  const u32 i = globalThread();
  if (i % 3 != 0) data[i] = static_cast<T>(data[i] / 2 - 1);
}

template <typename T>
static void checkNarrowStores() {
  const std::vector<T> start = noiseVector<T>(201);
  const Buffer<T> data(start);
  storeEveryOther<<<3, 67>>>(data.get());
  CHECK_EACH(data, i % 3 != 0 ? static_cast<T>(start[i] / 2 - 1) : start[i]);
}

TEST(integers, narrow_stores_leave_their_neighbours) {
  checkNarrowStores<i8>();
  checkNarrowStores<u8>();
  checkNarrowStores<i16>();
  checkNarrowStores<u16>();
}

static __host__ __device__ __int128 wideFrom(u64 a, u64 b) {
  return static_cast<__int128>(static_cast<unsigned __int128>(a) << 64 | b) >> (a + b) % 100;
}

template <typename Real>
static __host__ __device__ u64 wideConversions(u64 a, u64 b) {
  const __int128 wide = wideFrom(a, b);
  const Real reals[] = {static_cast<Real>(wide), static_cast<Real>(static_cast<unsigned __int128>(wide))};
  u64 bits[2] = {};
  memcpy(bits, reals, sizeof reals);
  const auto first = static_cast<__int128>(reals[0] / 2);
  const auto second =
      static_cast<unsigned __int128>(static_cast<Real>(static_cast<unsigned __int128>(wide) >> 1));
  return fold(fold(fold(fold(fold(bits[0], bits[1]), first), first >> 64), second), second >> 64);
}

TEST_ON_BOTH(integers, int128_to_and_from_float) { return wideConversions<float>(a, b); }
TEST_ON_BOTH_WITH_DOUBLES(integers, int128_to_and_from_double) { return wideConversions<double>(a, b); }
