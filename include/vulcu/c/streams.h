#pragma once

#include <cuda_runtime_api.h>

/* On the current device, with the flags of cudaStreamCreateWithFlags. */
VULCU_API cudaError_t vulcuCreateTransferStream(cudaStream_t* stream, unsigned flags);

/* Says whether the stream's later launches may run in any order. Either way, they follow its earlier ones. */
VULCU_API cudaError_t vulcuSetUnordered(cudaStream_t stream, int unordered)
    VULCU_STREAM_FORM(vulcuSetUnordered);

/* Has the stream's later launches follow its earlier ones, whether or not they are unordered. For libraries.
 */
VULCU_API cudaError_t vulcuStreamBarrier(cudaStream_t stream) VULCU_STREAM_FORM(vulcuStreamBarrier);

/* As cudaEventRecord and cudaStreamWaitEvent, but with no barrier among unordered launches. The event is not
 * timed. */
VULCU_API cudaError_t vulcuSetEvent(cudaStream_t stream, cudaEvent_t event) VULCU_STREAM_FORM(vulcuSetEvent);
VULCU_API cudaError_t vulcuFollowEvent(cudaStream_t stream, cudaEvent_t event)
    VULCU_STREAM_FORM(vulcuFollowEvent);

typedef struct vulcuSemaphore* vulcuSemaphore_t;

VULCU_API cudaError_t vulcuCreateSemaphore(vulcuSemaphore_t* semaphore, unsigned long long value);
VULCU_API cudaError_t vulcuDestroySemaphore(vulcuSemaphore_t semaphore);
VULCU_API cudaError_t vulcuGetSemaphoreValue(unsigned long long* value, vulcuSemaphore_t semaphore);
VULCU_API cudaError_t vulcuSignalSemaphore(vulcuSemaphore_t semaphore, unsigned long long value);
/* A negative time has no end. */
VULCU_API cudaError_t vulcuWaitForSemaphore(int* reached, vulcuSemaphore_t semaphore,
                                            unsigned long long value, long long nanoseconds);
VULCU_API cudaError_t vulcuStreamSignal(cudaStream_t stream, vulcuSemaphore_t semaphore,
                                        unsigned long long value) VULCU_STREAM_FORM(vulcuStreamSignal);
VULCU_API cudaError_t vulcuStreamWait(cudaStream_t stream, vulcuSemaphore_t semaphore,
                                      unsigned long long value) VULCU_STREAM_FORM(vulcuStreamWait);
