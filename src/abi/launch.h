// How the runtime hands a launch to a compiled kernel. Stored programs depend on every number here.
#pragma once

#include <cstdint>

namespace vulcu::abi {

// Every variant is one SPIR-V 1.5 module with this one compute entry point.
inline constexpr const char* kEntryPoint = "main";

// The start of the push constants. The argument block follows it; or, where Variant::argumentsInMemory is
// set, the 8-byte device address of a copy of that block, aligned to 256.
struct LaunchHeader {
  uint32_t gridDim[3];      // of the whole launch
  uint32_t blockOffset[3];  // added to the workgroup id, for launches split into several dispatches
  uint64_t moduleData;      // device address of the module's data, aligned to 256; 0 if it has none
};
static_assert(sizeof(LaunchHeader) == 32);

// A kernel with Kernel::scratchBytes has its arguments in memory, and here in the push constants the device
// address of that many bytes for each thread of one dispatch, aligned to 256. Dispatches may take turns with
// that memory.
inline constexpr uint32_t kScratchAddressOffset = sizeof(LaunchHeader) + 8;

inline constexpr uint32_t kFloorPushBytes = 128;
inline constexpr uint32_t kLargePushBytes = 256;
inline constexpr uint32_t kMaxArgumentBytes = 32764;
inline constexpr uint32_t kMaxHiddenArgumentBytes = 64;  // that the compiler may add to those

// Where Variant::bindsConstants is set, the first Module::constantBytes of the module's data are also bound
// as a uniform buffer at set 0, binding 0.
inline constexpr uint32_t kConstantSet = 0;
inline constexpr uint32_t kConstantBinding = 0;
inline constexpr uint32_t kFloorUniformBytes = 16384;
inline constexpr uint32_t kLargeUniformBytes = 65536;

// Specialization constants, all 32-bit unsigned. A variant need not declare each of them.
enum SpecId : uint32_t {
  kSpecBlockDimX = 0,
  kSpecBlockDimY = 1,
  kSpecBlockDimZ = 2,
  // Kernel::staticSharedBytes plus the launch's dynamic bytes plus the variant's reserved bytes, rounded up
  // to kSharedGranule; never 0.
  kSpecSharedBytes = 3,
  // 1 on drivers that perform loads which no lane has reached, else 0.
  kSpecGuardLoads = 4,
  // kWarpLanes, or a lower power of two with which tests take the native path on a CPU device.
  kSpecWarpLanes = 5,
  // The bits of a subgroup lane's number that tell its warp: 0 where a subgroup is one warp, 32 where two.
  kSpecWarpOfSubgroupBits = 6,
  // Each thread's stack, for a kernel with Kernel::usesStack. It follows the thread's other scratch memory.
  kSpecStackBytes = 7,
  // The rows and columns of a cooperative matrix: kMatrixSide, or 8 with warps of 8 lanes.
  kSpecMatrixSide = 8,
  // 1 if the grid is that of the dispatch, read from memory, and not LaunchHeader::gridDim; else 0.
  kSpecIndirect = 9,
  // 1 in a cooperative launch, else 0.
  kSpecCooperative = 11,
  // 0 if no texture that the launch can meet has kObjectIsPitched (images.h), else 1.
  kSpecPitchedTextures = 14,
  // Bit n is set if the n-th of Variant::steadyWords is to be taken from its constant.
  kSpecSteadyWords = 15,
  // Ids from here on are named by Argument::specId. An argument of 8 bytes has two, the low word first.
  kFirstArgumentSpecId = 16,
  kSpecIdCount = 64,
  // From here on, the values of Variant::steadyWords.
  kFirstSteadySpecId = kSpecIdCount,
};
inline constexpr uint32_t kMostSteadyWords = 16;
inline constexpr uint32_t kSharedGranule = 16;
inline constexpr uint32_t kWarpLanes = 32;
inline constexpr uint32_t kMatrixSide = 16;

}  // namespace vulcu::abi
