// Arrays, and copies to, from and between them.
#include <cstring>

#include "graphs.h"
#include "images.h"

using namespace harness;

namespace {

// Bytes in one of the three kinds of memory.
class Memory {
 public:
  enum Kind { kPageable, kPinned, kDevice, kKinds };

  Memory(Kind kind, const std::vector<u8>& contents)
      : kind_(kind), pageable_(contents), data_(pageable_.data()) {
    if (kind == kPinned) CHECK_OK(cudaMallocHost(&data_, contents.size()));
    if (kind == kDevice) CHECK_OK(cudaMalloc(&data_, contents.size()));
    CHECK_OK(cudaMemcpy(data_, contents.data(), contents.size(), cudaMemcpyDefault));
    CHECK_OK(cudaDeviceSynchronize());
  }
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory() {
    if (kind_ == kPinned) cudaFreeHost(data_);
    if (kind_ == kDevice) cudaFree(data_);
  }

  u8* get() const { return data_; }
  cudaMemcpyKind toArray() const {
    return kind_ == kDevice ? cudaMemcpyDeviceToDevice : cudaMemcpyHostToDevice;
  }
  cudaMemcpyKind fromArray() const {
    return kind_ == kDevice ? cudaMemcpyDeviceToDevice : cudaMemcpyDeviceToHost;
  }
  std::vector<u8> read() const {
    std::vector<u8> bytes(pageable_.size());
    CHECK_OK(cudaDeviceSynchronize());
    CHECK_OK(cudaMemcpy(bytes.data(), data_, bytes.size(), cudaMemcpyDefault));
    return bytes;
  }

 private:
  Kind kind_;
  std::vector<u8> pageable_;
  u8* data_;
};

// The host's copy of a box's memory. x counts bytes.
struct Model {
  size_t pitch, rows;
  std::vector<u8> bytes;

  Model(size_t rowBytes, size_t height, size_t depth, u32 seed)
      : pitch(rowBytes), rows(height), bytes(pitch * rows * depth) {
    for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = noise(i * 31 + seed);
  }
  u8* at(cudaPos p, size_t y, size_t z) { return &bytes[((p.z + z) * rows + p.y + y) * pitch + p.x]; }
  void take(cudaPos to, Model& source, cudaPos from, cudaExtent size) {
    for (size_t row = 0; row < size.height * size.depth; ++row)
      std::memcpy(at(to, row % size.height, row / size.height),
                  source.at(from, row % size.height, row / size.height), size.width);
  }
};

const cudaChannelFormatDesc kWords = cudaCreateChannelDesc<u32>();

}  // namespace

TEST(arrays, channel_descriptors) {
  const auto is = [](cudaChannelFormatDesc got, int x, int y, int w, cudaChannelFormatKind kind) {
    return got.x == x && got.y == y && got.z == w && got.w == w && got.f == kind;
  };
  CHECK(is(cudaCreateChannelDesc(8, 8, 0, 0, cudaChannelFormatKindSigned), 8, 8, 0,
           cudaChannelFormatKindSigned));
  CHECK(is(cudaCreateChannelDesc<float>(), 32, 0, 0, cudaChannelFormatKindFloat));
  CHECK(is(cudaCreateChannelDesc<ushort4>(), 16, 16, 16, cudaChannelFormatKindUnsigned));
  CHECK(is(cudaCreateChannelDesc<int1>(), 32, 0, 0, cudaChannelFormatKindSigned));
  CHECK(is(cudaCreateChannelDescHalf2(), 16, 16, 0, cudaChannelFormatKindFloat));
  CHECK(is(cudaCreateChannelDesc<float3>(), 0, 0, 0, cudaChannelFormatKindNone));
  constexpr cudaChannelFormatKind kNormalized = cudaChannelFormatKindSignedNormalized16X2;
  CHECK(is(cudaCreateChannelDesc<kNormalized>(), 16, 16, 0, kNormalized));
}

TEST(arrays, tell_what_they_are) {
  const Array array(cudaCreateChannelDescHalf2(), {9, 0, 4}, cudaArrayLayered);
  cudaChannelFormatDesc format{}, again{};
  cudaExtent size{};
  unsigned flags = 0;
  CHECK_OK(cudaArrayGetInfo(&format, &size, &flags, array));
  CHECK_OK(cudaGetChannelDesc(&again, array));
  CHECK(format.x == 16 && format.y == 16 && format.z == 0 && format.f == cudaChannelFormatKindFloat);
  CHECK(std::memcmp(&format, &again, sizeof format) == 0);
  CHECK(size.width == 9 && size.height == 0 && size.depth == 4 && flags == cudaArrayLayered);
}

TEST(arrays, levels_halve_down_to_one) {
  needTextures();
  cudaMipmappedArray_t mipmap = nullptr;
  CHECK_OK(cudaMallocMipmappedArray(&mipmap, &kWords, {21, 5, 2}, 5));
  cudaArray_t array = nullptr;
  for (unsigned level = 0; level < 5; ++level) {
    cudaChannelFormatDesc format{};
    cudaExtent size{};
    unsigned flags = 0;
    CHECK_OK(cudaGetMipmappedArrayLevel(&array, mipmap, level));
    CHECK_OK(cudaArrayGetInfo(&format, &size, &flags, array));
    CHECK(size.width == 21U >> level && size.height == std::max(5U >> level, 1U) &&
          size.depth == std::max(2U >> level, 1U));
  }
  CHECK_FAILS(cudaGetMipmappedArrayLevel(&array, mipmap, 5), cudaErrorInvalidValue);
  CHECK_OK(cudaFreeMipmappedArray(mipmap));
}

TEST(arrays, that_cannot_be_are_refused) {
  needTextures();
  cudaDeviceProp device{};
  CHECK_OK(cudaGetDeviceProperties(&device, 0));
  cudaArray_t array = nullptr;
  const cudaChannelFormatDesc three = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
  CHECK_FAILS(cudaMallocArray(&array, &three, 4, 4), cudaErrorInvalidChannelDescriptor);
  CHECK_FAILS(cudaMalloc3DArray(&array, &kWords, {4, 5, 6}, cudaArrayCubemap), cudaErrorInvalidValue);
  CHECK_FAILS(cudaMalloc3DArray(&array, &kWords, {4, 4, 7}, cudaArrayCubemap), cudaErrorInvalidValue);
  CHECK_FAILS(cudaMallocArray(&array, &kWords, device.maxTexture2D[0] + 1, 2), cudaErrorInvalidValue);
  CHECK_OK(cudaMallocArray(&array, &kWords, device.maxTexture2D[0], 2));
  CHECK_OK(cudaFreeArray(array));
  CHECK_OK(cudaFreeArray(nullptr));
}

// A volume and a stack of layers trade random boxes with each other and with every kind of memory.
TEST(arrays, random_boxes_agree_with_a_model) {
  constexpr cudaExtent kSize{11, 7, 5};
  const Stream stream;
  Model models[] = {{44, 7, 5, 1}, {44, 7, 5, 2}};
  const Array volume(kWords, kSize, 0, models[0].bytes.data()),
      layers(kWords, kSize, cudaArrayLayered, models[1].bytes.data());
  const Array* arrays[] = {&volume, &layers};
  u32 draws = 0;
  const auto below = [&](size_t limit) { return noise(++draws) % limit; };
  for (u32 turn = 0; turn < 100; ++turn) {
    const cudaExtent size{1 + below(11), 1 + below(7), 1 + below(5)},
        bytes{4 * size.width, size.height, size.depth};
    const auto somewhere = [&] {
      return cudaPos{below(12 - size.width), below(8 - size.height), below(6 - size.depth)};
    };
    const auto inBytes = [](cudaPos at) { return cudaPos{4 * at.x, at.y, at.z}; };
    const u32 which = below(2), way = below(3);
    Model linear(48 + 2 * below(4), 8, 5, turn);
    const auto kind = Memory::Kind(below(Memory::kKinds));
    const Memory memory(kind, linear.bytes);
    const cudaPitchedPtr pointer = make_cudaPitchedPtr(memory.get(), linear.pitch, 11, linear.rows);
    const cudaPos own = somewhere(), other = somewhere(), inMemory = inBytes(other);
    cudaMemcpy3DParms copy{};
    if (way == 0) {
      copy = {nullptr, other, pointer, *arrays[which], own, {}, size, memory.toArray()};
      models[which].take(inBytes(own), linear, inMemory, bytes);
    } else if (way == 1) {
      copy = {*arrays[which], own, {}, nullptr, other, pointer, size, memory.fromArray()};
      linear.take(inMemory, models[which], inBytes(own), bytes);
    } else {
      copy = {*arrays[1 - which], other, {}, *arrays[which], own, {}, size, cudaMemcpyDeviceToDevice};
      models[which].take(inBytes(own), models[1 - which], inBytes(other), bytes);
    }
    CHECK_OK(turn % 2 == 0 ? cudaMemcpy3D(&copy) : cudaMemcpy3DAsync(&copy, stream));
    if (memory.read() != linear.bytes) {
      fail(
          "turn %u, way %u: %zu x %zu x %zu elements at byte %zu, row %zu, slice %zu of memory of kind %d "
          "with a pitch of %zu",
          turn, way, size.width, size.height, size.depth, inMemory.x, inMemory.y, inMemory.z, kind,
          linear.pitch);
    }
    CHECK(arrays[which]->read<u8>() == models[which].bytes);
  }
}

TEST(arrays, rows_to_from_and_between_them) {
  for (const Memory::Kind kind : {Memory::kPageable, Memory::kPinned, Memory::kDevice}) {
    Model first(40, 6, 1, 1), second(40, 6, 1, 2), linear(36, 5, 1, 3);
    const Array one(kWords, {10, 6, 0}, 0, first.bytes.data()),
        two(kWords, {10, 6, 0}, 0, second.bytes.data());
    const Memory memory(kind, linear.bytes);
    CHECK_OK(cudaMemcpy2DToArray(one, 8, 1, memory.get(), 36, 28, 4, memory.toArray()));
    first.take({8, 1, 0}, linear, {}, {28, 4, 1});
    CHECK_OK(cudaMemcpy2DArrayToArray(two, 0, 2, one, 4, 0, 32, 3));
    second.take({0, 2, 0}, first, {4, 0, 0}, {32, 3, 1});
    CHECK_OK(cudaMemcpy2DFromArray(memory.get() + 4, 36, two, 12, 1, 20, 5, memory.fromArray()));
    linear.take({4, 0, 0}, second, {12, 1, 0}, {20, 5, 1});
    CHECK(one.read<u8>() == first.bytes && two.read<u8>() == second.bytes && memory.read() == linear.bytes);
    CHECK_FAILS(cudaMemcpy2DToArray(one, 16, 0, memory.get(), 36, 28, 4, memory.toArray()),
                cudaErrorInvalidValue);
    CHECK_FAILS(cudaMemcpy2DToArray(one, 0, 0, memory.get(), 24, 28, 4, memory.toArray()),
                cudaErrorInvalidPitchValue);
  }
}

TEST(arrays, runs_of_bytes_go_on_in_the_next_row) {
  Model first(40, 6, 1, 1), second(24, 9, 1, 2), linear(200, 1, 1, 3);
  const Array one(kWords, {10, 6, 0}, 0, first.bytes.data()), two(kWords, {6, 9, 0}, 0, second.bytes.data());
  CHECK_OK(cudaMemcpyToArray(one, 8, 1, linear.bytes.data(), 140, cudaMemcpyHostToDevice));
  std::memcpy(&first.bytes[48], linear.bytes.data(), 140);
  CHECK_OK(cudaMemcpyArrayToArray(two, 4, 2, one, 12, 0, 120));
  std::memcpy(&second.bytes[52], &first.bytes[12], 120);
  CHECK(one.read<u8>() == first.bytes && two.read<u8>() == second.bytes);
  CHECK_OK(cudaMemcpyFromArray(linear.bytes.data(), two, 16, 0, 200, cudaMemcpyDeviceToHost));
  CHECK(std::memcmp(linear.bytes.data(), &second.bytes[16], 200) == 0);
}

TEST(arrays, large_copies_from_pageable_memory) {
  const Model model(4 * 1100, 1000, 1, 1);
  CHECK(Array(kWords, {1100, 1000, 0}, 0, model.bytes.data()).read<u8>() == model.bytes);
}

TEST(arrays, asynchronous_copies_keep_their_place_in_a_stream) {
  const Array array(kWords, {8, 2, 0});
  const Memory in(Memory::kPinned, std::vector<u8>(64, 1)), out(Memory::kPinned, std::vector<u8>(64, 2));
  const Stream stream(cudaStreamNonBlocking);
  const auto copyThrough = [&] {
    CHECK_OK(cudaMemcpy2DToArrayAsync(array, 0, 0, in.get(), 32, 32, 2, cudaMemcpyHostToDevice, stream));
    CHECK_OK(cudaMemcpy2DFromArrayAsync(out.get(), 32, array, 0, 0, 32, 2, cudaMemcpyDeviceToHost, stream));
  };
  copyThrough();
  CHECK_OK(cudaStreamSynchronize(stream));
  Gate gate(stream);
  copyThrough();
  linger();
  std::memset(in.get(), 3, 64);
  CHECK_EQ(out.get()[63], 1);
  gate.open();
  CHECK(out.read() == std::vector<u8>(64, 3));
}

// Memory to a volume, a box of that to layers, and those back to memory.
TEST(arrays, in_the_copy_nodes_of_a_graph) {
  constexpr cudaExtent kSize{5, 4, 3}, kBox{3, 2, 2};
  for (const Memory::Kind kind : {Memory::kPageable, Memory::kPinned, Memory::kDevice}) {
    Model source(20, 4, 3, 1), expected(20, 4, 3, 2);
    const Array volume(kWords, kSize), layers(kWords, kSize, cudaArrayLayered, expected.bytes.data());
    const Memory in(kind, source.bytes), out(kind, source.bytes);
    cudaMemcpy3DParms upload{}, download{};
    upload.srcPtr = make_cudaPitchedPtr(in.get(), 20, 5, 4);
    upload.dstArray = volume;
    upload.kind = in.toArray();
    download.srcArray = layers;
    download.dstPtr = make_cudaPitchedPtr(out.get(), 20, 5, 4);
    download.kind = out.fromArray();
    upload.extent = download.extent = kSize;
    cudaMemcpy3DParms across{volume, {2, 1, 0}, {}, layers, {0, 2, 1}, {}, kBox, cudaMemcpyDeviceToDevice};
    const Graph graph;
    const Node middle =
        graph.add(cudaGraphAddMemcpyNode, {graph.add(cudaGraphAddMemcpyNode, {}, &upload)}, &across);
    graph.add(cudaGraphAddMemcpyNode, {middle}, &download);
    const Executable executable(graph);
    executable.launch();
    expected.take({0, 2, 1}, source, {8, 1, 0}, {12, 2, 2});
    CHECK(out.read() == expected.bytes);

    CHECK_OK(cudaGraphMemcpyNodeGetParams(middle, &across));
    CHECK(across.srcArray == volume && across.dstArray == layers && across.extent.width == kBox.width);
    across.dstPos = {1, 0, 0};
    CHECK_OK(cudaGraphMemcpyNodeSetParams(middle, &across));
    Executable(graph).run();
    expected.take({4, 0, 0}, source, {8, 1, 0}, {12, 2, 2});
    CHECK(out.read() == expected.bytes);
  }
}

TEST(arrays, captured_copies_run_only_when_launched) {
  Model source(20, 4, 3, 1), model(20, 4, 3, 2);
  const Array volume(kWords, {5, 4, 3}, 0, model.bytes.data());
  const Memory in(Memory::kDevice, source.bytes);
  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(in.get(), 20, 5, 4);
  copy.dstArray = volume;
  copy.dstPos = {1, 1, 1};
  copy.extent = {4, 2, 2};
  copy.kind = cudaMemcpyDeviceToDevice;
  const Stream stream;
  const Executable executable{Graph(stream, [&] { CHECK_OK(cudaMemcpy3DAsync(&copy, stream)); })};
  CHECK(volume.read<u8>() == model.bytes);
  executable.run(stream);
  model.take({4, 1, 1}, source, {}, {16, 2, 2});
  CHECK(volume.read<u8>() == model.bytes);
}
