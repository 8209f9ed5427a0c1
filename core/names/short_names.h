// Kernel names as people want to read them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warplens {

// Stands for whatever a printed name leaves out.
constexpr std::string_view kEllipsis = "…";

// The function's own name, without return type, scopes, template arguments and parameters.
std::string kernel_base_name(std::string_view name);

// For each name, the base name and as little else as tells it from the others: "transpose",
// "vectorized_elementwise_kernel<FillFunctor, float>". Different names stay different.
std::vector<std::string> short_kernel_names(const std::vector<std::string>& names);

// Whether the name could be printed so: shortened among some other kernels, or cut to fit with "…". The
// collector must decide this before it has met the others.
bool abbreviates(std::string_view printed, std::string_view name);

}  // namespace warplens
