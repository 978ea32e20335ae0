// The members of the device's ServiceBlock that devicelib reads. The compiler defines these functions, and
// notes for each kernel which of them it calls.
#pragma once

#include "abi/checks.h"
#include "abi/child_launches.h"
#include "abi/services.h"

extern "C" {
[[gnu::const]] uint64_t* __vulcu_service_fault() noexcept;
[[gnu::const]] vulcu::abi::DeviceHeap* __vulcu_service_heap() noexcept;
[[gnu::const]] vulcu::abi::ClockScale* __vulcu_service_clock() noexcept;
[[gnu::const]] vulcu::abi::ClockWords* __vulcu_service_clock_words() noexcept;
[[gnu::const]] vulcu::abi::AccessReports* __vulcu_service_reports() noexcept;
// Not members, but the launch's own arguments and the thread's own last error.
[[gnu::const]] const vulcu::abi::CheckArgument* __vulcu_service_checks() noexcept;
[[gnu::const]] const vulcu::abi::LaunchQueue* __vulcu_service_launches() noexcept;
[[gnu::const]] int* __vulcu_thread_error() noexcept;

uint32_t __vulcu_atomic_add_i32_device(uint32_t*, uint32_t);
uint32_t __vulcu_atomic_and_i32_device(uint32_t*, uint32_t);
uint32_t __vulcu_atomic_or_i32_device(uint32_t*, uint32_t);
uint32_t __vulcu_atomic_umax_i32_device(uint32_t*, uint32_t);
uint32_t __vulcu_atomic_xchg_i32_device(uint32_t*, uint32_t);
uint32_t __vulcu_atomic_cmpxchg_i32_device(uint32_t*, uint32_t, uint32_t);
}

namespace vulcu::device {

// Makes `code`, a cudaError_t, the device's lasting error. Of several threads' codes any one remains.
inline void reportFault(int code) { *reinterpret_cast<int*>(*__vulcu_service_fault()) = code; }

}  // namespace vulcu::device
