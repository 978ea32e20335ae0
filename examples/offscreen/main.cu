// A simulation's kernel writes the vertex buffer that the application's renderer draws.
#include <cstdio>

#include "renderer.h"

constexpr int kSide = Renderer::kSide, kFrames = 5;
constexpr float kPixel = 2.0F / kSide;

// There is a particle for each column, and each falls at a speed of its own.
__host__ __device__ int speedOf(int column) { return column % 7; }

__global__ void place(float2* particles) {
  particles[threadIdx.x] = {(threadIdx.x + 0.5F) * kPixel - 1, 0.5F * kPixel - 1};
}
__global__ void fall(float2* particles) { particles[threadIdx.x].y += speedOf(threadIdx.x) * kPixel; }

int main() {
  Application app;
  const Renderer renderer(app);
  const vulcu::vulkan::Adoption adoption({app.adapter, app.device, app.createInfo}, app.queueLock);

  const vulcu::Buffer<float2> particles(kSide);
  const VkDescriptorBufferInfo vertices = vulcu::vulkan::bufferOf(particles);
  const vulcu::vulkan::Semaphore drawn(app.submissions);
  const auto picture = vulcu::vulkan::borrow<uchar4, 2>(renderer.target, Renderer::kTarget);
  const vulcu::Stream stream;
  stream.launch(place, {1, kSide}, particles);
  for (int frame = 0; frame < kFrames; ++frame) {
    stream.launch(fall, {1, kSide}, particles);
    const auto draw = [&](VkCommandBuffer commands) {
      renderer.draw(commands, vertices.buffer, vertices.offset, kSide);
    };
    drawn.followIn(stream, app.submit(draw, vulcu::vulkan::signalsOf(stream)));
  }
  std::vector<uchar4> pixels(picture.texels());
  picture.copyTo(stream, pixels);
  stream.wait();

  int wrong = 0;
  for (int i = 0; i < kSide * kSide; ++i)
    wrong += pixels[i].x != (i / kSide == kFrames * speedOf(i % kSide) ? 255 : 0);
  std::printf("%d of %d pixels are wrong after %d frames\n", wrong, kSide * kSide, kFrames);
  std::fflush(stdout);
  return wrong != 0;
}
