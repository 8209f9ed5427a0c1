// A program for the fake driver, whose kernels do nothing and take the times that they are told to. The first
// argument names a function below, and the second is the status to end with.
#include <cstdlib>
#include <map>

#include "tests/collectors/inject/fake/fake.h"

namespace fake = warplens::fake;

namespace {

void launch(const std::string& name, unsigned int blocks, std::uint64_t microseconds) {
  static std::map<std::string, fake::Kernel> kernels;
  const auto [entry, added] = kernels.try_emplace(name);
  if (added) {
    entry->second = {entry->first.c_str(), 0, [](const std::uint64_t* /*arguments*/) {}};
    fake::load_module({{&entry->second}, {}, {}, ""});
  }
  entry->second.duration_ns = 1000 * microseconds;
  fake::launch(entry->second, {}, nullptr, blocks);
}

// Ten kernels start it up. In a step, "product" runs at two sizes in one grid, and 30 lesser kernels follow.
void training() {
  for (int kernel = 0; kernel < 10; ++kernel) {
    for (int again = 0; again < 2; ++again) launch("start" + std::to_string(kernel), 1 + again, 900);
  }
  for (int step = 0; step < 8; ++step) {
    for (int layer = 0; layer < 3; ++layer) {
      launch("product", 132, 40);
      launch("norm", 8, 1);
      launch("product", 132, 400);
      launch("norm", 64, 100);
    }
    for (int kernel = 0; kernel < 30; ++kernel)
      launch("lesser" + std::to_string(kernel), 1, 100 - 3 * kernel);
  }
}

// The losers take longer in all than the winner, which is tried second.
void tuning() {
  for (const unsigned int blocks : {100, 200, 300, 400}) {
    for (int trial = 0; trial < 5; ++trial) launch("tuned", blocks, blocks == 200 ? 10 : 500);
  }
  for (int use = 0; use < 20; ++use) launch("tuned", 200, 10);
}

// Two kernels of synthetic_training().
void products() {
  launch("gemm_nt", 132, 300);
  launch("gemm_tn", 132, 100);
}

}  // namespace

int main(int count, char** words) {
  const std::map<std::string, void (*)()> scenarios = {
      {"training", training}, {"tuning", tuning}, {"products", products}};
  if (count != 3) return 2;
  cuInit(0);
  scenarios.at(words[1])();
  cuCtxSynchronize();
  return std::atoi(words[2]);
}
