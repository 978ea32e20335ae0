// The processes of a run. ranks_mpi.cpp is the only file that knows MPI; ranks_alone.cpp stands in without
// it. Each call but the first three and abortOthers must be made by all ranks, on the main thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace slit::ranks {

int self();
int count();
// This rank's number among those on its machine.
int selfOnMachine();

void start();
void finish();
// Ends every rank, after a fault that only this one knows of. Returns if there is no other.
void abortOthers();

void sum(std::span<double> values);
uint64_t sum(uint64_t value);
double most(double value);
// Each rank's text, in order.
std::vector<std::string> collect(const std::string& own);

// Sends `bytes` to the rank before and the rank after, and takes theirs. Past the ends nothing is written.
void exchange(const void* toPrevious, const void* toNext, void* fromPrevious, void* fromNext, size_t bytes);
// Rank 0 gets everybody's rows in order; `all` means nothing to the others.
void gatherRows(const void* own, int rows, size_t rowBytes, void* all);

}  // namespace slit::ranks
