// What the compiler makes of one translation unit's device code, and the runtime loads.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "abi/features.h"
#include "abi/footprint.h"

namespace vulcu::abi {

enum class ArgumentKind : uint32_t { kBytes = 0, kInteger = 1, kPointer = 2 };

struct Argument {
  uint32_t offset = 0;  // in the argument block
  uint32_t size = 0;
  ArgumentKind kind = ArgumentKind::kBytes;
  uint32_t access = kAnyAccess;
  // A specialization constant for a number's value; 0 if there is none.
  uint32_t specId = 0;
  bool specialized = false;  // the kernel takes its value from there alone

  bool operator==(const Argument&) const = default;
};

struct Variant {
  Features needs = 0;
  bool argumentsInMemory = false;  // see LaunchHeader
  bool bindsConstants = false;     // see kConstantSet
  std::vector<uint32_t> spirv;
  uint32_t reservedSharedBytes = 0;  // for the compiler's own use; see kSpecSharedBytes
  uint32_t reservedSharedBytesPerThread = 0;
  // If not 0, each block keeps shared variables in so many bytes of scratch memory, and only
  // `remainingSharedBytes` of Kernel::staticSharedBytes are left. Block n has the n-th run below the address.
  uint32_t sharedScratchBytes = 0;
  uint32_t remainingSharedBytes = 0;
  // Offsets of words of the argument block that a pipeline may have built in, with no change to any result.
  std::vector<uint32_t> steadyWords;

  bool operator==(const Variant&) const = default;
};

struct Kernel {
  std::string name;  // mangled, as __cudaRegisterFunction gives it
  std::vector<Argument> arguments;
  uint32_t argumentBytes = 0;
  uint32_t staticSharedBytes = 0;   // dynamic shared memory starts here
  uint32_t localBytes = 0;          // of private arrays, for each thread
  uint32_t scratchBytes = 0;        // the part of those that lies in global memory; see kScratchAddressOffset
  uint32_t maxThreadsPerBlock = 0;  // from __launch_bounds__; 0 if there is none
  std::vector<Variant> variants;    // best first: take the first whose needs the device meets
  uint32_t services = 0;            // the Service bits of services.h
  uint32_t servicesOffset = 0;      // if there are any: of the ServiceBlock's address, in the argument block
  bool usesStack = false;           // see kSpecStackBytes
  bool syncsGrid = false;           // its blocks wait for each other if the launch is cooperative
  std::string doubleUse;            // `file:line:column` of an operation on doubles, if there is one
  uint32_t handle = 0;              // its address in the module's device code; 0 if that never names it
  std::vector<Footprint> footprint;  // at most one; without it, the kernel may touch anything

  bool operator==(const Kernel&) const = default;
};

// A __device__ or __constant__ variable.
struct Variable {
  std::string name;     // as __cudaRegisterVar gives it
  uint64_t offset = 0;  // in the module's data
  uint64_t size = 0;

  bool operator==(const Variable&) const = default;
};

// Initial contents of part of the module's data.
struct DataChunk {
  uint64_t offset = 0;
  std::vector<uint8_t> bytes;

  bool operator==(const DataChunk&) const = default;
};

// What is constant about a call of printf, or about an assert.
struct Message {
  uint64_t id = 0;        // a hash of the rest, so that modules need not agree on numbers
  std::string arguments;  // a letter for each; see Printed
  std::string format;

  bool operator==(const Message&) const = default;
};

// What the device link needs of a file that was compiled with -rdc=true.
struct Relocatable {
  uint64_t id = 0;         // a hash; see relocatable.h
  bool needsLink = false;  // then its module holds nothing else
  bool preciseDivision = true;
  bool preciseSqrt = true;
  std::vector<uint8_t> bitcode;  // as clang made it
  bool demoteDoubles = false;

  bool operator==(const Relocatable&) const = default;
};

struct Module {
  std::vector<Kernel> kernels;
  std::vector<Variable> variables;
  uint64_t dataBytes = 0;      // one allocation a device, zero wherever no chunk lies
  uint32_t constantBytes = 0;  // __constant__ variables come first and take this much, a multiple of 16
  std::vector<DataChunk> chunks;
  // Offsets of 8-byte pointers in the data. The loader adds the data's device address to each.
  std::vector<uint64_t> relocations;
  std::vector<Message> messages;
  std::vector<Relocatable> relocatable;  // at most one
  std::vector<uint64_t> linkedIds;       // of the files that a device link made this module of

  bool operator==(const Module&) const = default;
};

}  // namespace vulcu::abi
