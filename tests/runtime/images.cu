// What vulcu promises of arrays, textures and surfaces, where CUDA promises nothing.
#include <string>

#include "../conformance/graphs.h"
#include "../conformance/images.h"

using namespace harness;

namespace {

const cudaChannelFormatDesc kWords = cudaCreateChannelDesc<u32>();

__global__ void readLine(u32* out, cudaTextureObject_t texture) {
  out[threadIdx.x] = tex1D<u32>(texture, threadIdx.x - 1.0F);
}

__global__ void readHalves(u16* out, cudaSurfaceObject_t surface) {
  out[threadIdx.x] = surf1Dread<u16>(surface, 2 * threadIdx.x);
}

__global__ void writeHalf(cudaSurfaceObject_t surface, int x) { surf1Dwrite(u16{1}, surface, x); }

int faultOfWrite(cudaChannelFormatDesc format, int x) {
  const Array array(format, {4, 0, 0});
  writeHalf<<<1, 1>>>(Surface(array.resource()), x);
  return cudaDeviceSynchronize();
}

cudaTextureDesc bordered(u32 colour) {
  cudaTextureDesc rules{{cudaAddressModeBorder}};
  __builtin_memcpy(rules.borderColor, &colour, sizeof colour);
  return rules;
}

}  // namespace

CHILD(writes_outside_a_surface) {
  return faultOfWrite(cudaCreateChannelDesc<u16>(), 8) != cudaErrorIllegalAddress;
}
CHILD(writes_part_of_an_element) { return faultOfWrite(kWords, 0) != cudaErrorNotSupported; }

TEST(images, bad_writes_to_surfaces_are_lasting_errors) {
  needSurfaces();
  CHECK_EQ(runChild("writes_outside_a_surface"), 0);
  CHECK_EQ(runChild("writes_part_of_an_element"), 0);
}

TEST(images, surfaces_read_parts_of_elements) {
  const std::vector<u16> values = noiseVector<u16>(32);
  const Array array(cudaCreateChannelDesc<uint4>(), {4, 0, 0}, 0, values.data());
  const Buffer<u16> out(32);
  readHalves<<<1, 32>>>(out, Surface(array.resource()));
  CHECK_EACH(out, values[i]);
}

__global__ void readBetween(float* out, cudaTextureObject_t texture) {
  out[threadIdx.x] = tex2D<float>(texture, threadIdx.x + 1.0F, 1.0F);
}

// No image lies over pinned memory, and no driver chooses a pitch of 20.
TEST(images, kernels_filter_what_no_image_fits) {
  needTextures();
  constexpr u32 kWidth = 4;
  float* pinned = nullptr;
  float* mapped = nullptr;
  CHECK_OK(cudaHostAlloc(&pinned, 512, cudaHostAllocMapped));
  CHECK_OK(cudaHostGetDevicePointer(&mapped, pinned, 0));
  for (u32 i = 0; i < 128; ++i) pinned[i] = static_cast<float>(i);
  const Buffer<float> memory(std::vector<float>(pinned, pinned + 128)), out(kWidth - 1);
  for (const auto& [start, pitch] : {std::pair(memory.get(), 5U), std::pair(mapped, 64U)}) {
    readBetween<<<1, kWidth - 1>>>(
        out, Texture(pitchedResource(start, cudaCreateChannelDesc<float>(), {kWidth, 2, 0}, 4 * pitch),
                     {{}, cudaFilterModeLinear}));
    const float between = 0.5F * (pitch + 1);
    CHECK_EACH(out, i + between);
  }
  CHECK_OK(cudaFreeHost(pinned));
}

__global__ void readFirstOf(u32* out, const cudaTextureObject_t* texture) {
  *out = tex2D<u32>(*texture, 100, 0);
}

// It needs a process that has made no such texture yet.
CHILD(a_graph_older_than_padded_rows) {
  const Buffer<u32> memory(noiseVector<u32>(256)), out(1);
  const Buffer<cudaTextureObject_t> object(1);
  const Stream stream;
  const Executable executable{Graph(stream, [&] { readFirstOf<<<1, 1, 0, stream>>>(out, object); })};
  for (const size_t width : {128, 7}) {
    const Texture texture(pitchedResource(memory, kWords, {width, 2, 0}, 512));
    const cudaTextureObject_t handle = texture;
    CHECK_OK(cudaMemcpy(object, &handle, sizeof handle, cudaMemcpyHostToDevice));
    executable.launch(stream);
    CHECK_EACH(out, noise(std::min<u32>(100, width - 1)));
  }
  return 0;
}

TEST(images, graphs_meet_the_first_texture_with_padded_rows) {
  needTextures();
  CHECK_EQ(runChild("a_graph_older_than_padded_rows"), 0);
}

TEST(images, a_destroyed_texture_serves_the_work_that_waits) {
  const std::vector<u32> values = noiseVector<u32>(8);
  const Array array(kWords, {8, 0, 0}, 0, values.data()), other(kWords, {8, 0, 0});
  const Buffer<u32> out(10);
  const Stream stream(cudaStreamNonBlocking);
  Gate gate(stream);
  readLine<<<1, 10, 0, stream>>>(out, Texture(array.resource(), bordered(77)));
  const Texture next(other.resource());
  gate.open();
  CHECK_EACH(out, i == 0 || i == 9 ? 77 : values[i - 1]);
}

TEST(images, stale_and_mistaken_handles_are_errors) {
  needSurfaces();
  cudaResourceDesc resource{};
  const cudaTextureDesc rules{};
  cudaTextureObject_t texture = 0;
  cudaArray_t& array = resource.res.array.array;
  CHECK_OK(cudaMallocArray(&array, &kWords, 4));
  CHECK_OK(cudaCreateTextureObject(&texture, &resource, &rules, nullptr));
  CHECK_FAILS(cudaDestroySurfaceObject(texture), cudaErrorInvalidValue);
  CHECK_FAILS(cudaFreeMipmappedArray(reinterpret_cast<cudaMipmappedArray_t>(array)),
              cudaErrorInvalidResourceHandle);
  CHECK_FAILS(cudaMemcpy2DToArray(array, 2, 0, &texture, 4, 4, 1, cudaMemcpyHostToDevice),
              cudaErrorInvalidValue);
  CHECK_FAILS(cudaMemcpyToArray(array, 0, 0, &texture, 4, cudaMemcpyDeviceToHost),
              cudaErrorInvalidMemcpyDirection);
  CHECK_OK(cudaFreeArray(array));
  CHECK_OK(cudaDestroyTextureObject(texture));
  CHECK_FAILS(cudaDestroyTextureObject(texture), cudaErrorInvalidValue);
  CHECK_FAILS(cudaFreeArray(array), cudaErrorInvalidResourceHandle);
  CHECK_FAILS(cudaCreateTextureObject(&texture, &resource, &rules, nullptr), cudaErrorInvalidResourceHandle);

  const Buffer<u32> memory(256);
  for (const cudaResourceDesc& bad :
       {linearResource(&texture, kWords, 4), linearResource(memory + 1, kWords, 16),
        pitchedResource(memory, kWords, {16, 4096, 0}, 64),
        pitchedResource(memory, kWords, {16, 2, 0}, 32)}) {
    CHECK_FAILS(cudaCreateTextureObject(&texture, &bad, &rules, nullptr), cudaErrorInvalidValue);
  }
}

TEST(images, running_out_of_objects_is_an_error_that_passes) {
  needSurfaces();
  const Buffer<u32> memory(64);
  const cudaResourceDesc resource = linearResource(memory, kWords, 256);
  const cudaTextureDesc rules{};
  std::vector<cudaTextureObject_t> textures(1);
  while (cudaCreateTextureObject(&textures.back(), &resource, &rules, nullptr) == cudaSuccess)
    textures.emplace_back();
  CHECK_EQ(cudaGetLastError(), cudaErrorMemoryAllocation);
  textures.pop_back();
  CHECK_OK(cudaDestroyTextureObject(textures.back()));
  CHECK_OK(cudaCreateTextureObject(&textures.back(), &resource, &rules, nullptr));
  for (const cudaTextureObject_t texture : textures) CHECK_OK(cudaDestroyTextureObject(texture));
}

TEST(images, are_copied_between_devices) {
  needTwoDevices();
  const std::vector<u32> values = noiseVector<u32>(32);
  const Array first(kWords, {8, 4, 0}, 0, values.data());
  CHECK_OK(cudaSetDevice(1));
  const Array second(cudaCreateChannelDesc<u16>(), {16, 4, 0});
  const Buffer<u32> memory(32);
  const cudaResourceDesc foreign = first.resource();
  cudaSurfaceObject_t surface = 0;
  CHECK_FAILS(cudaCreateSurfaceObject(&surface, &foreign), cudaErrorInvalidResourceHandle);
  CHECK_OK(cudaMemcpy2DArrayToArray(second, 0, 0, first, 0, 0, 32, 4));
  CHECK_OK(cudaMemcpy2DFromArray(memory, 32, first, 0, 0, 32, 4, cudaMemcpyDeviceToDevice));
  CHECK_EACH(memory, values[i]);
  CHECK_OK(cudaSetDevice(0));
  CHECK(second.read<u32>() == values);
}

TEST(images, graphs_copy_pageable_and_unaligned_memory) {
  std::vector<u32> values = noiseVector<u32>(8);
  const Array array(kWords, {4, 2, 0});
  const Buffer<u8> odd(33, 0);
  const Stream stream;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK_OK(cudaMemcpyToArrayAsync(array, 0, 0, values.data(), 32, cudaMemcpyHostToDevice, stream));
  CHECK_OK(cudaMemcpyFromArrayAsync(odd + 1, array, 0, 0, 32, cudaMemcpyDeviceToDevice, stream));
  CHECK_OK(cudaStreamEndCapture(stream, &graph));
  CHECK_OK(cudaGraphInstantiate(&executable, graph, 0));
  values[3] = 7;
  CHECK_OK(cudaGraphLaunch(executable, stream));
  CHECK_EACH(odd, i == 0 ? 0 : reinterpret_cast<const u8*>(values.data())[i - 1]);
  CHECK_OK(cudaGraphExecDestroy(executable));
  CHECK_OK(cudaGraphDestroy(graph));
}

// Each of these runs with its capability disabled.
CHILD(without_textures) {
  cudaArray_t array = nullptr;
  cudaTextureObject_t texture = 0;
  const Buffer<u32> out(64);
  const cudaResourceDesc resource = linearResource(out, kWords, 256);
  const cudaTextureDesc rules{};
  CHECK_FAILS(cudaMallocArray(&array, &kWords, 4), cudaErrorNotSupported);
  CHECK_FAILS(cudaCreateTextureObject(&texture, &resource, &rules, nullptr), cudaErrorNotSupported);
  readLine<<<1, 1>>>(out, 0);
  return cudaGetLastError() != cudaErrorNoKernelImageForDevice;
}

CHILD(without_surfaces) {
  const Array array(kWords, {4, 0, 0});
  const cudaResourceDesc resource = array.resource();
  cudaSurfaceObject_t surface = 0;
  CHECK_FAILS(cudaCreateSurfaceObject(&surface, &resource), cudaErrorNotSupported);
  writeHalf<<<1, 1>>>(0, 0);
  CHECK_EQ(cudaGetLastError(), cudaErrorNoKernelImageForDevice);
  const Buffer<u32> out(1);
  readLine<<<1, 1>>>(out, Texture(resource, bordered(1)));
  CHECK_EACH(out, 1);
  return 0;
}

// Pitched memory can still have any border, since kernels then sample it themselves.
CHILD(without_border_colors) {
  const Array array(kWords, {4, 0, 0});
  const cudaResourceDesc resource = array.resource();
  const cudaTextureDesc rules = bordered(77);
  cudaTextureObject_t texture = 0;
  CHECK_FAILS(cudaCreateTextureObject(&texture, &resource, &rules, nullptr), cudaErrorNotSupported);
  const Buffer<u32> memory(64, 5), out(2);
  readLine<<<1, 2>>>(out, Texture(pitchedResource(memory, kWords, {64, 1, 0}, 256), rules));
  CHECK_EACH(out, i == 0 ? 77 : 5);
  return 0;
}

__global__ void readEdge(float* out, cudaTextureObject_t cube) {
  *out = texCubemap<float>(cube, 1, 0, 0.999F);
}

// The face of +x holds 0 and the others 1, so only a seamless filter finds anything at its edge.
static float edgeOfCube(int seamless) {
  std::vector<float> faces(6 * 4, 1);
  std::fill_n(faces.begin(), 4, 0);
  const Array array(cudaCreateChannelDesc<float>(), {2, 2, 6}, cudaArrayCubemap, faces.data());
  cudaTextureDesc rules{{}, cudaFilterModeLinear};
  rules.seamlessCubemap = seamless;
  const Buffer<float> out(1);
  readEdge<<<1, 1>>>(out, Texture(array.resource(), rules));
  return out.read()[0];
}

CHILD(without_cube_edges) { return edgeOfCube(0) < 0.4F; }

TEST(images, cubemaps_are_seamless_when_asked) {
  CHECK_EQ(edgeOfCube(0), 0.0F);
  CHECK(edgeOfCube(1) > 0.4F);
}

__global__ void readRow(u8* out, cudaTextureObject_t texture, int row) {
  out[threadIdx.x] = tex2D<u8>(texture, threadIdx.x + 0.5F, row + 0.5F);
}

// It has more elements than a texel buffer can, so it needs an image, which dedicated memory would not take.
CHILD(large_pitched_texture) {
  constexpr size_t kSide = 16384;
  const std::vector<u8> bytes = noiseVector<u8>(64);
  u8* memory = nullptr;
  CHECK_OK(cudaMalloc(&memory, 2 * kSide * kSide));
  CHECK_OK(cudaMemcpy(memory + (kSide - 1) * kSide, bytes.data(), bytes.size(), cudaMemcpyDefault));
  const Buffer<u8> out(bytes.size());
  const Texture texture(pitchedResource(memory, cudaCreateChannelDesc<u8>(), {kSide, kSide, 0}, kSide));
  readRow<<<1, 64>>>(out, texture, kSide - 1);
  CHECK_EACH(out, bytes[i]);
  return cudaFree(memory);
}

// Nor would memory that a second device can import.
TEST(images, pitched_in_a_large_allocation) {
  needTextures();
  const bool seesAll = getenv("VULCU_VISIBLE_DEVICES") == nullptr;
  if (seesAll) setenv("VULCU_VISIBLE_DEVICES", "0", 1);
  const int status = runChild("large_pitched_texture");
  if (seesAll) unsetenv("VULCU_VISIBLE_DEVICES");
  CHECK_EQ(status, 0);
}

TEST(images, on_devices_that_lack_a_capability) {
  needSurfaces();
  for (const std::string capability : {"textures", "surfaces", "border_colors", "cube_edges"}) {
    setenv("VULCU_DISABLE", capability.c_str(), 1);
    const int status = runChild(("without_" + capability).c_str());
    unsetenv("VULCU_DISABLE");
    CHECK_EQ(status, 0);
  }
}
