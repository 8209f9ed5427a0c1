// A fake driver and CUPTI in one library. Host memory stands for the GPU's, and kernels are C++ functions.
//   FAKE_FAIL      names a function that returns FAKE_ERROR
//   FAKE_FULL      leaves no device memory free
//   FAKE_STACK     makes kernels use local memory that their attributes do not show
//   FAKE_WSL       makes CUPTI's own clock count from boot
//   FAKE_PAGEABLE  lets kernels reach all host memory
#pragma once

#include <cuda.h>
#include <cupti.h>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace warplens::fake {

// A CUfunction is the address of one of these.
struct Kernel {
  const char* symbol;
  // How many 64-bit words it takes. Each is a parameter, unless it takes them all as one struct.
  std::size_t words;
  void (*body)(const std::uint64_t* arguments);
  bool takes_struct = false;
  // It runs on a thread of its own, beside the program, and the trace shows how long it took. Any other runs
  // at once if its stream is idle, and is traced with this duration.
  bool runs_beside = false;
  std::uint64_t duration_ns = 1000;
};

// What a module's cubin declares. It has no code.
struct ModuleContents {
  std::vector<Kernel*> kernels;
  std::vector<std::string> imports;
  // Names and sizes of its `__device__` variables.
  std::vector<std::pair<std::string, std::size_t>> variables;
  // If not empty, the module has PTX as after -lineinfo, and this line is in each kernel.
  std::string ptx_line;
};

template <typename Handle>
Handle handle(std::uintptr_t number) {
  return reinterpret_cast<Handle>(number);
}

// For programs.
CUmodule load_module(const ModuleContents& contents);
void launch(Kernel& kernel, std::vector<std::uint64_t> arguments, CUstream stream = nullptr,
            unsigned int blocks = 1, unsigned int threads = 1);
// Device memory that no call announces, like the driver's own.
CUdeviceptr unannounced_memory(std::size_t size);
// With no call that CUPTI reports.
void await_all_streams();
// Returns once another thread is inside a flush, which then takes a tenth of a second.
void await_slow_flush();
// CUPTI reports this and shuts down.
void fail_fatally(const char* message);
// Later launches are traced in this context, and with this stream id if one is given.
void trace_as(std::uint32_t context_id, std::optional<std::uint32_t> stream_id);
std::uint32_t stream_id_last_asked_for();
void paged(CUpti_ActivityUnifiedMemoryCounterKind kind, std::uint32_t flags, std::uint64_t value,
           std::uint64_t start, std::uint64_t end);

// The rest is for the fake's own files.

template <typename Value, typename Given>
CUresult give(Value* place, Given value) {
  *place = value;
  return CUDA_SUCCESS;
}

inline const Kernel& kernel_of(CUfunction function) {
  return *reinterpret_cast<const Kernel*>(function);
}

// What the function of this name is to return.
CUptiResult outcome(std::string_view function);

void run_kernel(const CUlaunchConfig& config, CUfunction function, void** parameters, bool in_graph = false);
// The collector's own kernel of this name, or null.
Kernel* collector_kernel(std::string_view name);
// The work follows what its stream holds already.
void enqueue(CUstream stream, std::function<void()> work, bool beside = false);

// Each file names the calls that it reports, in a variable: `const CallNames names = {FAKE_CALL(cuInit)}`.
struct CallNames {
  CallNames(std::initializer_list<std::pair<CUpti_CallbackId, const char*>> calls);
};
#define FAKE_CALL(call) \
  { CUPTI_DRIVER_TRACE_CBID_##call, #call }

// The driver tells CUPTI what it does through these.
CUresult watched_call(CUpti_CallbackId id, const void* parameters, const char* symbol,
                      const std::function<void()>& work);
void module_loaded(std::string_view cubin);
// At the launch call. The result is called with the start and the end once the kernel has run.
std::function<void(std::uint64_t, std::uint64_t)> kernel_launched(const Kernel& kernel,
                                                                  const CUlaunchConfig& config,
                                                                  bool in_graph);
void copied(CUpti_ActivityMemcpyKind kind, std::size_t bytes);
std::uint64_t timestamp();
// As with the real counters, a launch under them returns only when its kernel has ended.
bool launches_block();
// Tells the stall sampler and the instruction counts, if they are on.
void note_for_samplers(const Kernel& kernel, std::uint64_t threads);

}  // namespace warplens::fake
