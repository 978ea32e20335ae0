#include "compiler/spirv/print_image.h"

#include "abi/launch.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;
using abi::ImageShape;

// The operands of a sample.
enum Operand : unsigned { kSlot, kX, kY, kZ, kLayer, kLevel, kByX = kLevel, kByY = kByX + 3 };

struct DescriptorKind {
  abi::ImageBinding binding;
  spv::Capability indexing;
  spv::Capability nonUniformIndexing;
};

DescriptorKind descriptorsOf(const ImageCall& call) {
  if (call.isOnSurface()) {
    return {abi::kStorageBinding, spv::CapabilityStorageImageArrayDynamicIndexing,
            spv::CapabilityStorageImageArrayNonUniformIndexing};
  }
  if (call.operation == ImageCall::kFetch) {
    return {abi::kTexelBinding, spv::CapabilityUniformTexelBufferArrayDynamicIndexing,
            spv::CapabilityUniformTexelBufferArrayNonUniformIndexing};
  }
  return {abi::kSampledBinding, spv::CapabilitySampledImageArrayDynamicIndexing,
          spv::CapabilitySampledImageArrayNonUniformIndexing};
}

bool isLayered(ImageShape shape) { return shape == ImageShape::kLayers || shape == ImageShape::kCubeLayers; }

spv::Dim dimensionsOf(ImageShape shape) {
  if (shape == ImageShape::kVolume) return spv::Dim3D;
  return shape == ImageShape::kCube || shape == ImageShape::kCubeLayers ? spv::DimCube : spv::Dim2D;
}

// A run of operands, one for each axis of the shape.
SmallVector<unsigned, 4> axesFrom(unsigned first, ImageShape shape) {
  return to_vector<4>(seq(first, first + (dimensionsOf(shape) == spv::Dim2D ? 2 : 3)));
}

}  // namespace

Id ImagePrinter::number(bool floats) {
  return floats ? writer_.type(spv::OpTypeFloat, {32}) : writer_.type(spv::OpTypeInt, {32, 0});
}

Id ImagePrinter::vector(bool floats, uint32_t lanes) {
  return writer_.type(spv::OpTypeVector, {number(floats), lanes});
}

Id ImagePrinter::join(const CallInst& at, ArrayRef<unsigned> operands) {
  const bool floats = at.getArgOperand(operands.front())->getType()->isFloatTy();
  return writer_.compute(
      spv::OpCompositeConstruct, vector(floats, operands.size()),
      map_to_vector<8>(operands, [&](unsigned index) { return values_[at.getArgOperand(index)]; }));
}

Id ImagePrinter::imageType(const ImageCall& call) {
  constexpr uint32_t kSampled = 1;
  constexpr uint32_t kStorage = 2;
  const bool buffer = call.operation == ImageCall::kFetch;
  if (buffer) writer_.require(spv::CapabilitySampledBuffer);
  if (call.shape == ImageShape::kCubeLayers) writer_.require(spv::CapabilitySampledCubeArray);
  const Id image =
      writer_.type(spv::OpTypeImage, {number(call.floats), buffer ? spv::DimBuffer : dimensionsOf(call.shape),
                                      0, isLayered(call.shape), 0, call.isOnSurface() ? kStorage : kSampled,
                                      spv::ImageFormatUnknown});
  return buffer || call.isOnSurface() ? image : writer_.type(spv::OpTypeSampledImage, {image});
}

Id ImagePrinter::descriptorVariable(spv::StorageClass storage, Id type, abi::ImageBinding binding) {
  const Id variable = writer_.variable(storage, type);
  writer_.decorate(variable, spv::DecorationDescriptorSet, {abi::kImageSet});
  writer_.decorate(variable, spv::DecorationBinding, {binding});
  return variable;
}

// Each type of image has a variable, and those of one kind share a binding.
Id ImagePrinter::loadImage(const CallInst& at, const ImageCall& call) {
  constexpr spv::StorageClass kStorage = spv::StorageClassUniformConstant;
  const DescriptorKind kind = descriptorsOf(call);
  const Id type = imageType(call);
  Id& array = arrays_[type];
  if (array == 0) {
    writer_.require(spv::CapabilityRuntimeDescriptorArray);
    writer_.require(kind.indexing);
    array = descriptorVariable(kStorage, writer_.type(spv::OpTypeRuntimeArray, {type}), kind.binding);
  }
  const Id slot = writer_.compute(spv::OpCopyObject, number(false), {values_[at.getArgOperand(kSlot)]});
  const Id pointer = writer_.compute(spv::OpAccessChain, writer_.pointerType(kStorage, type), {array, slot});
  const Id image = writer_.compute(spv::OpLoad, type, {pointer});
  if (!hasUniformSlot(at)) {
    writer_.require(spv::CapabilityShaderNonUniform);
    writer_.require(kind.nonUniformIndexing);
    for (const Id each : {slot, pointer, image}) writer_.decorate(each, spv::DecorationNonUniform);
  }
  return image;
}

Id ImagePrinter::sample(const CallInst& at, const ImageCall& call, Id texel) {
  const Id image = loadImage(at, call);
  if (call.operation == ImageCall::kFetch)
    return writer_.compute(spv::OpImageFetch, texel, {image, values_[at.getArgOperand(kX)]});
  SmallVector<unsigned, 4> coordinates = axesFrom(kX, call.shape);
  if (isLayered(call.shape)) coordinates.push_back(kLayer);
  const Id place = join(at, coordinates);
  if (call.operation == ImageCall::kGather)
    return writer_.compute(spv::OpImageGather, texel, {image, place, writer_.word(call.component)});
  if (call.operation == ImageCall::kLod) {
    return writer_.compute(spv::OpImageSampleExplicitLod, texel,
                           {image, place, spv::ImageOperandsLodMask, values_[at.getArgOperand(kLevel)]});
  }
  return writer_.compute(spv::OpImageSampleExplicitLod, texel,
                         {image, place, spv::ImageOperandsGradMask, join(at, axesFrom(kByX, call.shape)),
                          join(at, axesFrom(kByY, call.shape))});
}

void ImagePrinter::printSurfaceAccess(const CallInst& at, const ImageCall& call) {
  const bool reads = call.operation == ImageCall::kRead;
  writer_.require(reads ? spv::CapabilityStorageImageReadWithoutFormat
                        : spv::CapabilityStorageImageWriteWithoutFormat);
  Words operands{loadImage(at, call), join(at, {kX, kY, kZ})};
  if (!reads) operands.push_back(join(at, to_vector<4>(seq<unsigned>(kZ + 1, at.arg_size()))));
  if (synchronizes_) operands.push_back(spv::ImageOperandsNonPrivateTexelMask);
  if (!reads) return writer_.statement(spv::OpImageWrite, operands);
  writer_.compute(spv::OpImageRead, vector(false, 4), operands, values_[&at]);
}

void ImagePrinter::printRecordRow(const CallInst& at) {
  constexpr spv::StorageClass kStorage = spv::StorageClassStorageBuffer;
  const Id row = vector(false, 4);
  if (records_ == 0) {
    const Id rows = writer_.declare(spv::OpTypeRuntimeArray, 0, {row});
    writer_.decorate(rows, spv::DecorationArrayStride, {sizeof(abi::ImageRecord) / abi::kRecordRows});
    records_ = descriptorVariable(kStorage, writer_.blockType(rows, /*readOnly=*/true), abi::kRecordBinding);
  }
  const Id pointer = writer_.compute(spv::OpAccessChain, writer_.pointerType(kStorage, row),
                                     {records_, writer_.word(0), values_[at.getArgOperand(0)]});
  writer_.compute(spv::OpLoad, row, {pointer}, values_[&at]);
}

bool ImagePrinter::print(Instruction& instruction) {
  const std::optional<ImageCall> call = asImageCall(instruction);
  if (!call || call->operation == ImageCall::kRoutine) return false;
  const auto& at = cast<CallInst>(instruction);
  if (call->operation == ImageCall::kMayBePitched) {
    writer_.compute(spv::OpCopyObject, number(false), {interface_.specConstant(abi::kSpecPitchedTextures, 1)},
                    values_[&at]);
  } else if (call->operation == ImageCall::kRecord) {
    printRecordRow(at);
  } else if (call->isOnSurface()) {
    printSurfaceAccess(at, *call);
  } else {
    writer_.compute(call->floats ? spv::OpBitcast : spv::OpCopyObject, vector(false, 4),
                    {sample(at, *call, vector(call->floats, 4))}, values_[&at]);
  }
  return true;
}

}  // namespace vulcu::compiler
