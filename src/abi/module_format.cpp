#include "abi/module_format.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "abi/consistency.h"

namespace vulcu::abi {
namespace {

static_assert(std::endian::native == std::endian::little, "the format is little-endian");

struct Header {
  std::array<char, 8> magic = kMagic;
  uint32_t version = kFormatVersion;
  uint32_t reserved = 0;
  uint64_t totalBytes = 0;
};

// Each record's fields, by tag. A tag is never reused; readers skip those they do not know.
void fields(Argument& argument, auto&& field) {
  field(1, argument.offset);
  field(2, argument.size);
  field(3, argument.kind);
  field(4, argument.access);
  field(5, argument.specId);
  field(6, argument.specialized);
}

void fields(Variant& variant, auto&& field) {
  field(1, variant.needs);
  field(2, variant.argumentsInMemory);
  field(3, variant.bindsConstants);
  field(4, variant.spirv);
  field(5, variant.reservedSharedBytes);
  field(6, variant.reservedSharedBytesPerThread);
  field(20, variant.sharedScratchBytes);
  field(21, variant.remainingSharedBytes);
  field(22, variant.steadyWords);
}

void fields(Term& term, auto&& field) {
  field(1, term.kind);
  field(2, term.left);
  field(3, term.right);
  field(4, term.least);
  field(5, term.most);
}

void fields(Span& span, auto&& field) {
  field(1, span.term);
  field(2, span.access);
  field(3, span.first);
  field(4, span.end);
}

void fields(Footprint& footprint, auto&& field) {
  field(1, footprint.terms);
  field(2, footprint.spans);
}

void fields(Kernel& kernel, auto&& field) {
  field(1, kernel.name);
  field(2, kernel.arguments);
  field(3, kernel.argumentBytes);
  field(4, kernel.staticSharedBytes);
  field(5, kernel.localBytes);
  field(6, kernel.maxThreadsPerBlock);
  field(7, kernel.variants);
  field(8, kernel.scratchBytes);
  field(9, kernel.doubleUse);
  field(10, kernel.services);
  field(11, kernel.servicesOffset);
  field(12, kernel.handle);
  field(15, kernel.usesStack);
  field(16, kernel.syncsGrid);
  field(17, kernel.footprint);
}

void fields(Variable& variable, auto&& field) {
  field(1, variable.name);
  field(2, variable.offset);
  field(3, variable.size);
}

void fields(DataChunk& chunk, auto&& field) {
  field(1, chunk.offset);
  field(2, chunk.bytes);
}

void fields(Message& message, auto&& field) {
  field(1, message.id);
  field(2, message.arguments);
  field(3, message.format);
}

void fields(Relocatable& code, auto&& field) {
  field(1, code.id);
  field(2, code.needsLink);
  field(3, code.preciseDivision);
  field(4, code.preciseSqrt);
  field(5, code.bitcode);
  field(6, code.demoteDoubles);
}

void fields(Module& module, auto&& field) {
  field(1, module.kernels);
  field(2, module.variables);
  field(3, module.dataBytes);
  field(4, module.constantBytes);
  field(5, module.chunks);
  field(6, module.relocations);
  field(7, module.messages);
  field(10, module.relocatable);
  field(11, module.linkedIds);
}

template <typename T>
concept ScalarArray = std::is_scalar_v<typename T::value_type>;

struct FieldHeader {
  uint32_t tag;
  uint32_t bytes;
};

void append(std::vector<uint8_t>& out, const void* data, size_t size) {
  const auto* bytes = static_cast<const uint8_t*>(data);
  out.insert(out.end(), bytes, bytes + size);
}

void appendField(std::vector<uint8_t>& out, uint32_t tag, const void* data, size_t size) {
  const FieldHeader header{tag, static_cast<uint32_t>(size)};
  append(out, &header, sizeof header);
  append(out, data, size);
}

template <typename Record>
std::vector<uint8_t> writeRecord(Record& record) {
  std::vector<uint8_t> out;
  fields(record, [&]<typename T>(uint32_t tag, T& value) {
    if constexpr (std::is_scalar_v<T>) {
      appendField(out, tag, &value, sizeof value);
    } else if constexpr (ScalarArray<T>) {
      appendField(out, tag, value.data(), value.size() * sizeof(typename T::value_type));
    } else {
      for (auto& element : value) {
        const std::vector<uint8_t> nested = writeRecord(element);
        appendField(out, tag, nested.data(), nested.size());
      }
    }
  });
  return out;
}

template <typename Record>
bool readRecord(std::span<const uint8_t> in, Record& record);

template <typename T>
bool readField(std::span<const uint8_t> payload, T& value) {
  if constexpr (std::is_scalar_v<T>) {
    if (payload.size() != sizeof value || (std::is_same_v<T, bool> && payload[0] > 1)) return false;
    std::memcpy(&value, payload.data(), sizeof value);
    return true;
  } else if constexpr (ScalarArray<T>) {
    if (payload.size() % sizeof(typename T::value_type) != 0) return false;
    value.resize(payload.size() / sizeof(typename T::value_type));
    std::ranges::copy(payload, reinterpret_cast<uint8_t*>(value.data()));
    return true;
  } else {
    return readRecord(payload, value.emplace_back());
  }
}

template <typename Record>
bool readRecord(std::span<const uint8_t> in, Record& record) {
  bool valid = true;
  while (valid && !in.empty()) {
    FieldHeader header{};
    if (in.size() < sizeof header) return false;
    std::memcpy(&header, in.data(), sizeof header);
    in = in.subspan(sizeof header);
    if (in.size() < header.bytes) return false;
    fields(record, [&](uint32_t tag, auto& value) {
      if (tag == header.tag) valid = readField(in.first(header.bytes), value);
    });
    in = in.subspan(header.bytes);
  }
  return valid;
}

Error foreignModule() {
  return {"the program holds device code that vulcc did not make; compile every .cu file with vulcc"};
}

}  // namespace

std::vector<uint8_t> writeModule(const Module& module) {
  // `fields` serves reading too, so it takes a mutable record; writing changes nothing.
  const std::vector<uint8_t> body = writeRecord(const_cast<Module&>(module));
  const Header header{.totalBytes = sizeof(Header) + body.size()};
  std::vector<uint8_t> image;
  append(image, &header, sizeof header);
  append(image, body.data(), body.size());
  return image;
}

Result<Module> readModule(std::span<const uint8_t> image) {
  Header header;
  if (image.size() < sizeof header) return Error{"the device module is truncated"};
  std::memcpy(&header, image.data(), sizeof header);
  if (header.magic != kMagic) return foreignModule();
  if (header.version == 0 || header.version > kFormatVersion) {
    return Error{"the device module has format version " + std::to_string(header.version) +
                 ", and this runtime reads up to " + std::to_string(kFormatVersion) + "; use a newer vulcu"};
  }
  if (header.totalBytes < sizeof header || header.totalBytes > image.size()) {
    return Error{"the device module is truncated"};
  }
  Module module;
  if (!readRecord(image.first(header.totalBytes).subspan(sizeof header), module) || !isConsistent(module)) {
    return Error{"the device module is damaged"};
  }
  return module;
}

Result<Module> readEmbeddedModule(const void* image) {
  if (std::memcmp(image, kMagic.data(), kMagic.size()) != 0) return foreignModule();
  return readModule({static_cast<const uint8_t*>(image), storedBytes(image)});
}

Result<std::vector<Module>> findModules(std::span<const uint8_t> file) {
  const std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
  std::vector<Module> modules;
  for (size_t at = 0; (at = text.find(kMagic.data(), at, kMagic.size())) != text.npos;) {
    Header header{.version = 0};
    if (text.size() - at >= sizeof header) std::memcpy(&header, &file[at], sizeof header);
    // Code that reads modules has the magic too, and so has an empty header.
    constexpr uint32_t kLastLikelyVersion = 255;
    if (header.version == 0 || header.version > kLastLikelyVersion || header.reserved != 0 ||
        header.totalBytes <= sizeof header || header.totalBytes > UINT32_MAX) {
      ++at;
      continue;
    }
    VULCU_LET(module, readModule(file.subspan(at)));
    if (!text.substr(0, at).ends_with(VULCU_RUNTIME_MODULE_MARK)) modules.push_back(std::move(module));
    at += header.totalBytes;
  }
  return modules;
}

uint64_t storedBytes(const void* image) {
  Header header;
  std::memcpy(&header, image, sizeof header);
  return header.totalBytes;
}

}  // namespace vulcu::abi
