#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "abi/module.h"
#include "base/result.h"

namespace vulcu::runtime {

// The device code of one translation unit. Those of one device link have the same image.
struct Unit {
  const void* image = nullptr;  // a stored module, inside the program; null if vulcc did not make the unit
  std::vector<const void*> hostAddresses;
  mutable std::optional<bool> usesTextures;  // once the registry has looked
};

// A kernel or a variable of a unit.
struct Symbol {
  const Unit* unit;
  std::string name;
};

// What the program's translation units announce before main, or when their library is loaded. It touches no
// device. Thread-safe.
class Registry {
 public:
  // `wrapper` is what clang passes to __cudaRegisterFatBinary.
  Unit* addUnit(const void* wrapper);
  void addSymbol(Unit* unit, const void* hostAddress, const char* name);
  std::unique_ptr<Unit> removeUnit(Unit* unit);

  std::optional<Symbol> find(const void* hostAddress) const;
  // The first call reads every module.
  bool anyUsesTextures() const;

 private:
  mutable std::mutex mutex_;
  // A template's instance can be in several units, which then share one host address. The first is used.
  std::unordered_map<const void*, std::vector<Symbol>> symbols_;
};

Result<abi::Module> readUnit(const Unit& unit);

}  // namespace vulcu::runtime
