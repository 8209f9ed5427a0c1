// Kernels whose figures are known on paper: "managed", "prefetched", "matrices" or "columns".
#include "support.cuh"

constexpr int kManagedFloats = 1 << 25;
constexpr int kSide = 4096;

__global__ void add_managed(float* data) {
  data[blockIdx.x * blockDim.x + threadIdx.x] += 1;
}

// Each of 100 loads fetches four 8 × 8 matrices, in four wavefronts.
__global__ void load_matrices(unsigned* out) {
  __shared__ alignas(128) unsigned tile[128];
  const unsigned row = static_cast<unsigned>(__cvta_generic_to_shared(tile)) + threadIdx.x * 16;
  unsigned sum = 0;
  for (int i = 0; i < 100; ++i) {
    unsigned x, y, z, w;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                 : "r"(row ^ (sum & out[64]))
                 : "memory");
    sum += x + y + z + w;
  }
  out[threadIdx.x] = sum;
}

// Each thread stores to a sector of its own. Whether that hits in L1 depends on how the warps take turns.
__global__ void store_columns(float* out) {
  const int left = blockIdx.x * 32;
  const int top = blockIdx.y * 32;
  for (int y = threadIdx.y; y < 32; y += 8)
    out[(left + threadIdx.x) * kSide + top + y] = out[kSide * kSide + y];
}

// A warp touches four sectors of local memory with each store and each load, and they overflow L1.
__global__ void through_local(float* out, int turn) {
  constexpr int kOwnFloats = 64;
  volatile float own[kOwnFloats];
  for (int i = 0; i < kOwnFloats; ++i) own[(i + turn) % kOwnFloats] = static_cast<float>(i);
  float sum = 0;
  for (int i = 0; i < kOwnFloats; ++i) sum += own[(i * turn) % kOwnFloats];
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

__device__ __noinline__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

// The compiler cannot say how much stack it takes.
__global__ void recursing(int* out, int n) {
  out[threadIdx.x] = fibonacci(n);
}

void prefetch(const float* data) {
#if CUDART_VERSION >= 13000
  MUST(cudaMemPrefetchAsync(data, kManagedFloats * sizeof(float), {cudaMemLocationTypeDevice, 0}, 0));
#else
  MUST(cudaMemPrefetchAsync(data, kManagedFloats * sizeof(float), 0));
#endif
}

int main(int argc, char** argv) {
  if (wanted(argc, argv, "matrices")) {
    load_matrices<<<10, 32>>>(zeroed<unsigned>(128));
    finish();
    return 0;
  }
  if (wanted(argc, argv, "columns")) {
    store_columns<<<dim3(kSide / 32, kSide / 32), dim3(32, 8)>>>(zeroed<float>(kSide * kSide + 32));
    through_local<<<1024, 256>>>(zeroed<float>(1024 * 256), 7);
    recursing<<<1, 32>>>(zeroed<int>(32), 8);
    finish();
    return 0;
  }
  float* data = nullptr;
  MUST(cudaMallocManaged(&data, kManagedFloats * sizeof(float)));
  for (int round = 0; round < 4; ++round) {
    for (int i = 0; i < kManagedFloats; ++i) data[i] = static_cast<float>(round);
    if (wanted(argc, argv, "prefetched")) prefetch(data);
    add_managed<<<kManagedFloats / 256, 256>>>(data);
    finish();
  }
  std::printf("%.0f\n", data[0]);
}
