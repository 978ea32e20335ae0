// Starting, validation and what devices say. A process starts once, so much of this is in children.
#include <cstdlib>
#include <mutex>

#include "native.h"

using harness::runChild;

namespace {

// In place of the tests' own validation, which would end the process at the first message.
struct Messages {
  std::mutex mutex;
  std::string all;

  void start(vulcu::StartOptions options) {
    setenv("VK_INSTANCE_LAYERS", "", 1);
    setenv("VK_KHRONOS_VALIDATION_DEBUG_ACTION", "VK_DBG_LAYER_ACTION_CALLBACK", 1);
    options.onMessage = [this](const vulcu::Message& message) {
      const std::lock_guard lock(mutex);
      all.append(message.isError ? "error: " : "warning: ").append(message.text).append("\n");
    };
    vulcu::start(options);
  }
  bool has(const char* words) {
    const std::lock_guard lock(mutex);
    return all.find(words) != std::string::npos;
  }
};
Messages& messages = *new Messages;

bool hasLayer() {
  try {
    messages.start({.validate = true});
  } catch (const vulcu::Failure& failure) {
    if (failure.code() != cudaErrorNotSupported) throw;
    return false;
  }
  return true;
}

__global__ void touch(float* numbers) { numbers[0] = 1; }

}  // namespace

CHILD(find_the_layer) { return hasLayer() ? 0 : 77; }

static void needLayer() {
  if (runChild("find_the_layer") == 77) harness::skip("the validation layer is not installed");
}

CHILD(image_usage) {
  messages.start({.validate = true});
  const vulcu::Image<float, 1> table({4}, {.usage = vulcu::Usage{.copyTarget = true}, .name = "table"});
  float four[4] = {};
  table.copyFrom({}, four);
  CHECK_THROWS(cudaErrorInvalidValue, "'table'", table.copyTo({}, four));
  CHECK_THROWS(cudaErrorInvalidValue, "'table'", vulcu::Texture<float, 1>{table});
  CHECK(messages.has("'table'"));
  return 0;
}

TEST(images, validation_holds_them_to_their_usage) {
  needLayer();
  need("textures");
  CHECK_EQ(runChild("image_usage"), 0);
}

CHILD(start_with_less) {
  CHECK_THROWS(cudaErrorInvalidValue, "'shaderFloat46' is not",
               vulcu::start({.optional = {"shaderFloat46"}}));
  CHECK_THROWS(cudaErrorNoDevice, "lacks Vulkan 1.99.0, VK_VULCU_none",
               vulcu::start({.required = {"shaderInt64", "VK_VULCU_none"}, .vulkan = {1, 99}}));
  vulcu::start({.required = {"robustBufferAccess", "shaderInt64"},
                .optional = {"VK_VULCU_none", "VK_KHR_push_descriptor", "logicOp"}});
  const auto device = vulcu::Device::current();
  CHECK(device.granted("robustBufferAccess") && !device.offers("VK_VULCU_none") &&
        !device.granted("VK_VULCU_none"));
  for (const char* name : {"VK_KHR_push_descriptor", "logicOp"})
    CHECK_EQ(device.granted(name), device.offers(name));
  const vulcu::Buffer<float> buffer(1);
  vulcu::StreamView().launch(touch, {1, 1}, buffer);
  device.wait();
  CHECK_THROWS(cudaErrorSetOnActiveProcess, "started already", vulcu::start({}));
  return 0;
}

TEST(start, can_be_tried_again_with_less) { CHECK_EQ(runChild("start_with_less"), 0); }

TEST(start, grants_nothing_that_was_not_asked_for) {
  const auto device = vulcu::Device::current();
  CHECK(device.offers("robustBufferAccess") && !device.granted("robustBufferAccess"));
  CHECK(device.granted("timelineSemaphore"));
  CHECK_EQ(device.granted("float64"), device.granted("shaderFloat64"));
  CHECK_THROWS(cudaErrorInvalidValue, "'doubles' is not", device.granted("doubles"));
}

CHILD(hear_advice) {
  setenv("VK_KHRONOS_VALIDATION_VALIDATE_BEST_PRACTICES", "true", 1);
  setenv("VK_KHRONOS_VALIDATION_REPORT_FLAGS", "error,warn,perf", 1);
  setenv("VULCU_VALIDATE", " 1 ", 1);
  messages.start({});
  // The layer advises against so small an allocation.
  const vulcu::Buffer<float> buffer(4, {.name = "particles %s"});
  CHECK(messages.has("warning: ") && messages.has("[particles %s]") && !messages.has("error: "));
  return 0;
}

TEST(validation, reaches_the_callback_and_names_objects) {
  needLayer();
  CHECK_EQ(runChild("hear_advice"), 0);
}

CHILD(misuse_buffers) {
  messages.start({.validate = true});
  const vulcu::Buffer<float> input(
      64, {.usage = vulcu::Usage{.copyTarget = true, .kernel = true}, .name = "input"});
  const vulcu::Buffer<float> output(64, {.usage = vulcu::Usage{.copySource = true}, .name = "output"});
  std::vector<float> host(64);
  const vulcu::Stream stream;
  stream.copy(input, host);
  stream.launch(touch, {1, 1}, input);
  stream.copy(host, output);
  CHECK(!messages.has("error: "));
  CHECK_THROWS(cudaErrorInvalidValue, "'input' does not let it be the source", stream.copy(host, input));
  CHECK_THROWS(cudaErrorInvalidValue, "'output' does not let it be the target", stream.clear(output));
  CHECK_THROWS(cudaErrorInvalidValue, "read or written by a kernel",
               stream.launch(touch, {1, 1}, output.data() + 3));
  CHECK_THROWS(cudaErrorInvalidValue, "the source",
               vulcu::check(cudaMemcpy2D(host.data(), 8, input, 16, 8, 2, cudaMemcpyDefault)));
  CHECK_THROWS(cudaErrorInvalidValue, "the target",
               vulcu::CommandBuffer([&](vulcu::StreamView in) { in.copy(output, host); }));
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {input, cudaCreateChannelDesc<float>(), 256};
  const cudaTextureDesc rules{};
  cudaTextureObject_t texture = 0;
  CHECK_THROWS(cudaErrorInvalidValue, "a texture",
               vulcu::check(cudaCreateTextureObject(&texture, &resource, &rules, nullptr)));
  CHECK(messages.has("error: the usage of 'input'"));
  return 0;
}

TEST(validation, refuses_other_uses_of_a_buffer) {
  needLayer();
  need("textures");
  CHECK_EQ(runChild("misuse_buffers"), 0);
}

CHILD(validate_badly) {
  setenv("VK_INSTANCE_LAYERS", "", 1);
  setenv("VULCU_VALIDATE", "maybe", 1);
  CHECK_THROWS(cudaErrorInvalidValue, "must be 1 or 0", vulcu::start({}));
  setenv("VULCU_VALIDATE", "1", 1);
  setenv("VK_LAYER_PATH", "/dev/null", 1);
  CHECK_THROWS(cudaErrorNotSupported, "VK_LAYER_KHRONOS_validation", vulcu::start({}));
  return 0;
}

TEST(validation, that_cannot_be_had_is_an_error) { CHECK_EQ(runChild("validate_badly"), 0); }

TEST(properties, agree_with_cudas) {
  for (const vulcu::Device device : vulcu::devices()) {
    cudaDeviceProp cuda{};
    CHECK_OK(cudaGetDeviceProperties(&cuda, device.ordinal()));
    const vulcu::Properties own = device.properties();
    CHECK(own.name == cuda.name && own.vulkan >= vulcu::Version({1, 2}) && !own.driver.empty());
    CHECK_EQ(own.memoryBytes, cuda.totalGlobalMem);
    CHECK_EQ(own.limits.threadsPerBlock, cuda.maxThreadsPerBlock);
    CHECK(own.limits.leastSubgroup >= 1 && own.limits.leastSubgroup <= own.limits.mostSubgroup);
    CHECK(std::ranges::any_of(own.queueFamilies,
                              [](auto family) { return family.compute && family.transfer; }));
    for (const vulcu::MemoryType& type : own.memoryTypes) {
      const vulcu::Heap& heap = own.heaps.at(type.heap);
      CHECK_EQ(type.memory.deviceLocal, heap.deviceLocal);
      CHECK_EQ(heap.budget.has_value(), device.granted("memory_budget"));
    }
  }
}

TEST(properties, choose_a_device) {
  const std::vector<vulcu::Device> all = vulcu::devices();
  CHECK(vulcu::bestDevice([](vulcu::Device each) { return each.ordinal(); }) == all.back());
  CHECK(vulcu::bestDevice([](vulcu::Device) { return 0.5; }) == all.front());
  CHECK(vulcu::findDevice([&](vulcu::Device each) { return each == all.back(); }) == all.back());
  CHECK(!vulcu::findDevice([](vulcu::Device each) { return each.properties().limits.sharedBytes == 0; }));
}
