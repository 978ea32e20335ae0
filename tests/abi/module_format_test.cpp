#include "abi/module_format.h"

#include <gtest/gtest.h>

#include <cstring>
#include <random>

namespace vulcu::abi {
namespace {

Module sampleModule() {
  const Kernel kernel{
      .name = "_Z4fillPfi",
      .arguments = {{0, 8, ArgumentKind::kPointer, kWrites, 0}, {8, 4, ArgumentKind::kInteger, 0, 16, true}},
      .argumentBytes = 12,
      .staticSharedBytes = 64,
      .localBytes = 32,
      .maxThreadsPerBlock = 256,
      .variants = {{kFusedFma | kFloat64, false, true, {0x07230203, 1}}, {kFloat64, true, false, {7}}},
      .services = 3,
      .servicesOffset = 4,
      .footprint = {{{{TermKind::kArgument, 0, 8}, {TermKind::kThreadIdx}, {TermKind::kSum, 0, 1}},
                     {{2, kWrites, 0, 4}}}}};
  return {.kernels = {kernel},
          .variables = {{"table", 16, 24}},
          .dataBytes = 48,
          .constantBytes = 16,
          .chunks = {{16, {1, 2, 3}}},
          .relocations = {32},
          .messages = {{77, "is", "%d %s"}}};
}

TEST(ModuleFormat, RoundTrips) {
  const std::vector<uint8_t> image = writeModule(sampleModule());
  EXPECT_EQ(*readModule(image), sampleModule());
  EXPECT_EQ(*readEmbeddedModule(image.data()), sampleModule());
}

TEST(ModuleFormat, RefusesAFootprintThatReadsWhatIsNotThere) {
  for (const Term& term : {Term{TermKind::kArgument, 8, 8}, Term{TermKind::kArgument, 0, 3},
                           Term{TermKind::kGridDim, 3}, Term{TermKind::kSum, 0, 2}, Term{TermKind::kCount}}) {
    Module module = sampleModule();
    module.kernels[0].footprint[0].terms[2] = term;
    EXPECT_FALSE(readModule(writeModule(module)));
  }
}

TEST(ModuleFormat, SkipsUnknownFields) {
  std::vector<uint8_t> image = writeModule(sampleModule());
  image.insert(image.end(), {99, 0, 0, 0, 2, 0, 0, 0, 5, 5});
  const uint64_t total = image.size();
  std::memcpy(&image[16], &total, sizeof total);
  EXPECT_EQ(*readModule(image), sampleModule());
}

TEST(ModuleFormat, RefusesNewerVersionByNumber) {
  std::vector<uint8_t> image = writeModule(sampleModule());
  image[8] = 77;
  EXPECT_NE(readModule(image).error().message.find("version 77"), std::string::npos);
}

TEST(ModuleFormat, RefusesEveryTruncation) {
  const std::vector<uint8_t> image = writeModule(sampleModule());
  for (size_t size = 0; size < image.size(); ++size) EXPECT_FALSE(readModule({image.data(), size})) << size;
}

TEST(ModuleFormat, DamageNeverYieldsOffsetsOutsideTheData) {
  const char* asked = std::getenv("FUZZ_TRIALS");
  const std::vector<uint8_t> whole = writeModule(sampleModule());
  std::mt19937 random(1);
  for (int trials = asked != nullptr ? std::stoi(asked) : 5000; trials != 0; --trials) {
    std::vector<uint8_t> image = whole;
    for (uint32_t edits = 1 + random() % 3; edits != 0; --edits) {
      const size_t at = random() % image.size();
      std::fill_n(&image[at], std::min<size_t>(1 << random() % 4, image.size() - at),
                  random() % 2 == 0 ? 0xFF : random());
    }
    const Result<Module> module = readModule(image);
    if (!module) continue;
    const auto within = [](uint64_t offset, uint64_t size, uint64_t room) {
      return offset <= room && size <= room - offset;
    };
    for (const DataChunk& chunk : module->chunks)
      EXPECT_TRUE(within(chunk.offset, chunk.bytes.size(), module->dataBytes));
    for (const uint64_t offset : module->relocations) EXPECT_TRUE(within(offset, 8, module->dataBytes));
    for (const Variable& each : module->variables)
      EXPECT_TRUE(within(each.offset, each.size, module->dataBytes));
    for (const Kernel& kernel : module->kernels) {
      for (const Argument& each : kernel.arguments)
        EXPECT_TRUE(within(each.offset, each.size, kernel.argumentBytes) &&
                    (!each.specialized || each.size <= 8));
    }
    EXPECT_EQ(*readModule(writeModule(*module)), *module);
  }
}

TEST(Features, HaveNames) { EXPECT_EQ(featureNames(kFloat64 | kFusedFma), "float64,fused_fma"); }

}  // namespace
}  // namespace vulcu::abi
