#include "runtime/launch/registry.h"

#include <driver_types.h>

#include <algorithm>
#include <set>

#include "abi/module_format.h"

namespace vulcu::runtime {
namespace {

struct Wrapper {
  uint32_t magic;
  uint32_t version;
  const void* image;
  const void* linkedImage;  // takes its place, if a device link has made one
};
constexpr uint32_t kWrapperMagic = 0x466243b1;

bool usesTextures(const Unit& unit) {
  const Result<abi::Module> module = readUnit(unit);
  return module && std::ranges::any_of(module->kernels, [](const abi::Kernel& kernel) {
           return std::ranges::any_of(kernel.variants, [](const abi::Variant& variant) {
             return (variant.needs & abi::kTextures) != 0;
           });
         });
}

}  // namespace

Unit* Registry::addUnit(const void* wrapper) {
  const auto* contents = static_cast<const Wrapper*>(wrapper);
  if (contents == nullptr || contents->magic != kWrapperMagic) return new Unit;
  return new Unit{.image = contents->linkedImage != nullptr ? contents->linkedImage : contents->image};
}

void Registry::addSymbol(Unit* unit, const void* hostAddress, const char* name) {
  const std::lock_guard lock(mutex_);
  unit->hostAddresses.push_back(hostAddress);
  symbols_[hostAddress].push_back({unit, name});
}

std::unique_ptr<Unit> Registry::removeUnit(Unit* unit) {
  const std::lock_guard lock(mutex_);
  for (const void* address : unit->hostAddresses) {
    std::vector<Symbol>& symbols = symbols_[address];
    std::erase_if(symbols, [&](const Symbol& symbol) { return symbol.unit == unit; });
    if (symbols.empty()) symbols_.erase(address);
  }
  return std::unique_ptr<Unit>(unit);
}

std::optional<Symbol> Registry::find(const void* hostAddress) const {
  const std::lock_guard lock(mutex_);
  const auto entry = symbols_.find(hostAddress);
  if (entry == symbols_.end()) return std::nullopt;
  return entry->second.front();
}

bool Registry::anyUsesTextures() const {
  const std::lock_guard lock(mutex_);
  std::set<const void*> images;
  for (const auto& [address, symbols] : symbols_) {
    const Unit& unit = *symbols.front().unit;
    if (!images.insert(unit.image).second) continue;
    if (!unit.usesTextures) unit.usesTextures = usesTextures(unit);
    if (*unit.usesTextures) return true;
  }
  return false;
}

Result<abi::Module> readUnit(const Unit& unit) {
  if (unit.image == nullptr)
    return Error{"the program holds device code that vulcc did not make", cudaErrorInvalidKernelImage};
  Result<abi::Module> module = abi::readEmbeddedModule(unit.image);
  if (!module) return Error{module.error().message, cudaErrorInvalidKernelImage};
  return module;
}

}  // namespace vulcu::runtime
