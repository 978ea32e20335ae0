#include "narrow.h"

#include <cinttypes>

namespace narrow {
namespace {

constexpr size_t kBlock = 64;
constexpr u32 kRandomInputs = 8192;

template <typename T>
u64 bitsOf(T value) {
  u64 bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

// Spreads the numbers over the operands, and fills the last block.
std::vector<Input> inputsOf(const std::vector<u64>& numbers) {
  std::vector<Input> inputs((numbers.size() + kBlock - 1) / kBlock * kBlock);
  for (size_t i = 0; i < inputs.size(); ++i) {
    inputs[i] = {numbers[i % numbers.size()], numbers[noise(i) % numbers.size()], 0};
  }
  return inputs;
}

// Numbers of the format, the ties between them, and the neighbours of both. Either end of the range gets all
// of them, and the middle one each.
template <typename Float>
std::vector<Input> realsNearTies(const Format& format) {
  using Limits = std::numeric_limits<Float>;
  std::vector<u64> numbers;
  const auto add = [&](Float x, int step) {
    const u64 bits = bitsOf(x) + (x == 0 && step < 0 ? 0 : step);
    numbers.push_back(bits);
    numbers.push_back(bitsOf(-as<Float>(bits)));
  };
  for (u32 bits = 0; bits <= format.largest(); ++bits) {
    const Real x = format.decode(bits);
    const Real gap = bits < format.largest() ? format.decode(bits + 1) - x : x - format.decode(bits - 1);
    const bool atAnEnd = bits < 128 || bits + 128 > format.largest();
    for (u32 kind = 0; kind < 6; ++kind) {
      if (atAnEnd || noise(bits) % 12 == kind) add(x + kind / 3 * gap / 2, static_cast<int>(kind % 3) - 1);
    }
  }
  for (const Float x : {Limits::min(), Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) add(x, 0);
  add(Limits::infinity(), 1);
  for (u32 i = 0; i < kRandomInputs; ++i) numbers.push_back(fold(i, 1));
  return inputsOf(numbers);
}

bool same(Real a, Real b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

// In the operands, the steps of a real or complex multiply-add, or its rounding error.
bool meetsFloatDenormals(const Model& m, Real exact) {
  const auto tiny = [](Real x, Real limit = 0x1p-126L) { return x != 0 && fabsl(x) < limit; };
  return tiny(m.x) || tiny(m.y) || tiny(m.z) || tiny(m.otherX) || tiny(m.otherY) || tiny(m.x * m.y) ||
         tiny(m.x * m.y + m.z) || tiny(m.otherX * m.y + m.z) || tiny(exact, 0x1p-100L);
}

Real valueOf(const Format& format, u64 bits, u32 kind, int lane) {
  if (kind == kSigned) return static_cast<i64>(bits);
  if (kind == kUnsigned) return bits;
  return kind == kFloat ? as<float>(bits) : format.decode(bits >> 16 * lane & 0xFFFF);
}

void check(const Suite& suite, const Input& in, const u64* bits, const u32* kinds, bool onDevice) {
  const Model lanes[] = {{suite.format, in, 0}, {suite.format, in, 1}};
  for (size_t k = 0; k < suite.cases.size(); ++k) {
    for (int lane = 0; kinds[k] != kAbsent && lane < (kinds[k] == kPair ? 2 : 1); ++lane) {
      const Real exact = suite.cases[k].model(lanes[lane]);
      const Real want = kinds[k] >= kOne ? suite.format.round(exact) : exact;
      const Real got = valueOf(suite.format, bits[k], kinds[k], lane);
      if (kinds[k] < kFloat ? got == want : same(got, want)) continue;
      if (onDevice && suite.mayFlush && meetsFloatDenormals(lanes[lane], exact)) continue;
      fail("on the %s, %s of a = %#" PRIx64 ", b = %#" PRIx64 ", c = %#" PRIx64 " is %#" PRIx64
           ": lane %d is %.20Lg, not %.20Lg",
           onDevice ? "device" : "host", suite.cases[k].text, in.a, in.b, in.c, bits[k], lane, got, want);
    }
  }
}

}  // namespace

Real roundToWhole(Real x, Rounding rounding) {
  if (rounding == rn) return rintl(x);
  return rounding == rz ? truncl(x) : rounding == ru ? ceill(x) : floorl(x);
}

Real Format::decode(u32 bits) const {
  const u32 size = bits % signBit();
  const int exponent = static_cast<int>(size >> fractionBits);
  const u32 digits = size % (1U << fractionBits) + (exponent != 0 ? 1U << fractionBits : 0);
  Real value = ldexp(digits, std::max(exponent, 1) - bias() - fractionBits);
  if (size > largest()) value = hasInfinity && size == largest() + 1 ? INFINITY : NAN;
  return (bits & signBit()) != 0 ? -value : value;
}

Real Format::round(Real x, Rounding rounding) const {
  if (x == 0 || !std::isfinite(x)) return x;
  const Real unit = ldexp(1.0, std::max(ilogbl(x), 1 - bias()) - fractionBits);
  const Real rounded = roundToWhole(x / unit, rounding) * unit;
  if (fabsl(rounded) <= decode(largest())) return rounded;
  const bool overflows = rounding == rn || rounding == (x < 0 ? rd : ru);
  return copysignl(overflows ? INFINITY : decode(largest()), x);
}

Model::Model(const Format& numbers, const Input& input, int which) : format(numbers), in(input), lane(which) {
  const auto at = [&](u64 bits, int half) { return format.decode(bits >> 16 * half & 0xFFFF); };
  x = at(in.a, lane), y = at(in.b, lane), z = at(in.c, lane);
  otherX = at(in.a, 1 - lane), otherY = at(in.b, 1 - lane);
}

std::vector<Input> everyNumber() {
  std::vector<u64> pairs(1 << 16);
  for (u32 i = 0; i < pairs.size(); ++i) pairs[i] = i | (i * 40503 + 1) << 16;
  return inputsOf(pairs);
}

std::vector<Input> operands(const Format& format) {
  const u32 unit = 1U << format.fractionBits, one = format.bias() * unit, largest = format.largest();
  std::vector<u32> edges;
  for (const u32 size : {0U, 1U, unit - 1, unit, one, one + 1, largest, largest + 1, largest + 2}) {
    edges.insert(edges.end(), {size, size | 0x8000});
  }
  std::vector<Input> lanes;
  for (const u32 a : edges) {
    for (const u32 b : edges) {
      for (const u32 c : edges) lanes.push_back({a, b, c});
    }
  }
  for (u32 i = 0; i < kRandomInputs || lanes.size() % kBlock != 0; ++i) {
    const u32 a = noise(4 * i) & 0xFFFF, b = noise(4 * i + 1) & 0xFFFF, c = noise(4 * i + 2) & 0xFFFF;
    const u32 near = 0x8000 | (4 * unit - 1);
    lanes.push_back({a, b, c});
    // Sums that cancel, and products that are ties until a tiny addend breaks them.
    lanes.push_back({a, a ^ (b & near), a ^ (c & near)});
    lanes.push_back({a, one + unit / 2, (c & 0x8003) | (format.exponentBits == 8 ? 32 * unit : 0)});
  }
  std::vector<Input> inputs = lanes;
  for (size_t i = 0; i < lanes.size(); ++i) {
    const Input& high = lanes[(i + lanes.size() / 3) % lanes.size()];
    inputs[i] = {lanes[i].a | high.a << 16, lanes[i].b | high.b << 16, lanes[i].c | high.c << 16};
  }
  return inputs;
}

std::vector<Input> floatsNearTies(const Format& format) { return realsNearTies<float>(format); }
std::vector<Input> doublesNearTies(const Format& format) { return realsNearTies<double>(format); }

std::vector<Input> integersNearTies(const Format& format) {
  std::vector<u64> numbers;
  for (int shift = 0; shift < 64; ++shift) {
    const u64 digits = u64{2} << format.fractionBits;
    for (const u64 top : {u64{0}, u64{1}, digits + 1, digits + 3, 2 * digits - 1, fold(shift, 1) >> 40}) {
      for (const int step : {-1, 0, 1})
        numbers.insert(numbers.end(), {(top << shift) + step, -(top << shift) + step});
    }
  }
  return inputsOf(numbers);
}

// The host and the device differ in little but their primitives, so a quarter of the inputs will do.
void Suite::checkHost(void (*function)(const Input&, u64*, u32*)) const {
  std::vector<u64> bits(cases.size());
  std::vector<u32> kinds(cases.size());
  for (size_t i = 0; i < inputs.size(); i += 1 + noise(i) % 7) {
    function(inputs[i], bits.data(), kinds.data());
    check(*this, inputs[i], bits.data(), kinds.data(), false);
  }
}

void Suite::checkDevice(void (*kernel)(const Input*, u64*, u32*)) const {
  const Buffer<Input> in(inputs);
  const Buffer<u64> bits(inputs.size() * cases.size());
  const Buffer<u32> kinds(cases.size());
  kernel<<<inputs.size() / kBlock, kBlock>>>(in, bits, kinds);
  const std::vector<u64> results = bits.read();
  const std::vector<u32> resultKinds = kinds.read();
  for (size_t i = 0; i < inputs.size(); ++i) {
    check(*this, inputs[i], &results[i * cases.size()], resultKinds.data(), true);
  }
}

}  // namespace narrow
