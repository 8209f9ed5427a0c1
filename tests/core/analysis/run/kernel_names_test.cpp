#include "core/analysis/run/kernel_names.h"

#include <numeric>
#include <set>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "core/names/collectives.h"
#include "core/report/document/plain_text.h"

namespace warplens {
namespace {

using ::testing::ElementsAre;
using Names = std::vector<std::string>;

std::string torch_elementwise(const std::string& functor) {
  return "void at::native::vectorized_elementwise_kernel<4, " + functor + ", std::array<char*, 2ul> >(int, " +
         functor + ", std::array<char*, 2ul>)";
}

std::string torch_copy(int lambda, const std::string& type) {
  return "void at::native::elementwise_kernel<128, 2, at::native::gpu_kernel_impl_nocast<at::native::"
         "direct_copy_kernel_cuda(at::TensorIteratorBase&)::{lambda()#3}::operator()() const::{lambda()#" +
         std::to_string(lambda) + "}::operator()() const::{lambda(" + type +
         ")#1}>(at::TensorIteratorBase&)::{lambda(int)#1}>(int)";
}

TEST(KernelNames, TheBaseNameHasNoTypeScopeOrArguments) {
  EXPECT_EQ(kernel_base_name("transpose(float*, float const*, int)"), "transpose");
  EXPECT_EQ(kernel_base_name("void a::(anonymous namespace)::scan<32, (b::Mode)1>(int)"), "scan");
  EXPECT_EQ(kernel_base_name("std::enable_if<!(false), void>::type internal::gemvx::kernel<int>(P<int>)"),
            "kernel");
  EXPECT_EQ(kernel_base_name("void <unnamed>::softmax<(int)8>(T1 *)"), "softmax");
  EXPECT_EQ(kernel_base_name("triton_poi_fused_add_0"), "triton_poi_fused_add_0");
  EXPECT_EQ(kernel_base_name("void cut_short<float, at::nat"), "cut_short");
}

TEST(KernelNames, ANameKeepsOnlyWhatTellsItApart) {
  EXPECT_THAT(short_kernel_names(Names{"void fill<float>(float*)", "void sum<256, float>(float*)",
                                       "void sum<128, float>(float*)", "v1::step(int)", "v2::step(int)",
                                       "load(float*)", "load(double*)"}),
              ElementsAre("fill", "sum<256, float>", "sum<128, float>", "v1::step", "v2::step",
                          "load(float*)", "load(double*)"));
}

TEST(KernelNames, ALibrarysWrapperShowsItsOperation) {
  EXPECT_THAT(
      short_kernel_names(
          {torch_elementwise("at::native::FillFunctor<float>"),
           torch_elementwise("at::native::FillFunctor<long>"),
           torch_elementwise(
               "at::native::BinaryFunctor<float, float, float, at::native::MulFunctor<float> >"),
           "void cutlass::Kernel2<cutlass_80_simt_sgemm_128x32>(cutlass_80_simt_sgemm_128x32::Params)"}),
      ElementsAre("vectorized_elementwise_kernel<FillFunctor, float>",
                  "vectorized_elementwise_kernel<FillFunctor, long>",
                  "vectorized_elementwise_kernel<MulFunctor>", "Kernel2<cutlass_80_simt_sgemm_128x32>"));
}

TEST(KernelNames, LambdasAreToldApartByTypeBeforeNumber) {
  EXPECT_THAT(short_kernel_names(Names{torch_copy(7, "float"), torch_copy(5, "double")}),
              ElementsAre("elementwise_kernel<direct_copy_kernel_cuda, float>",
                          "elementwise_kernel<direct_copy_kernel_cuda, double>"));
  EXPECT_THAT(short_kernel_names(
                  Names{"void run<main::{lambda(int)#1}>(int)", "void run<main::{lambda(int)#2}>(int)"}),
              ElementsAre("run lambda#1", "run lambda#2"));
}

TEST(KernelNames, ThousandsOfCharactersShrinkToTheDifference) {
  std::string shapes;
  for (int i = 0; i < 200; ++i) shapes += "cute::tuple<cute::C<64>, cute::C<8> >, ";
  EXPECT_THAT(short_kernel_names(Names{"void gemm<" + shapes + "cutlass::half_t>(P)",
                                       "void gemm<" + shapes + "cutlass::bfloat16_t>(P)"}),
              ElementsAre("gemm<half_t, …>", "gemm<bfloat16_t, …>"));
}

TEST(KernelNames, DifferentNamesStayDifferentWhateverTheyHold) {
  EXPECT_TRUE(rc::check([] {
    const auto piece = rc::gen::element<std::string>("k", "void ", "::", "<", ">", "(", ")", ", ", "#1",
                                                     " const", "kernel", "核", " ");
    std::vector<std::string> names;
    for (const auto& pieces : *rc::gen::container<std::vector<std::vector<std::string>>>(
             6, rc::gen::resize(12, rc::gen::container<std::vector<std::string>>(piece)))) {
      names.push_back(std::accumulate(pieces.begin(), pieces.end(), std::string()));
    }
    const auto brief = short_kernel_names(names);
    RC_ASSERT(std::set(brief.begin(), brief.end()).size() == std::set(names.begin(), names.end()).size());
  }));
}

TEST(KernelFilter, FindsAnExpressionInTheFullOrTheBaseName) {
  const std::string name = "void ns::sum<256>(float*)";
  for (const char* pattern : {"", "sum", "^sum$", R"(<\d+>)", "copy|sum", "^void", "sum<256>(float*)"}) {
    EXPECT_TRUE(KernelFilter::create(pattern)->matches(name)) << pattern;
  }
  for (const char* pattern : {"copy", "^um", "Sum", "float$"}) {
    EXPECT_FALSE(KernelFilter::create(pattern)->matches(name)) << pattern;
  }
}

TEST(KernelFilter, RefusesABrokenExpression) {
  for (const char* pattern :
       {"sum(", "a)(b", "[a-", "*", R"((a)\1)", "(?!sum)", "(?i)sum", "((a{999}){999}){999}"}) {
    const auto filter = KernelFilter::create(pattern);
    ASSERT_FALSE(filter) << pattern;
    EXPECT_EQ(filter.error().cause.id, "error.bad_pattern");
  }
}

TEST(KernelFilter, SurvivesAVeryLongNameAndAnExplosivePattern) {
  const std::string name = "k<" + std::string(60'000, 'a') + ">";
  EXPECT_FALSE(KernelFilter::create("(a|aa)*b")->matches(name));
  EXPECT_TRUE(KernelFilter::create("k.*>")->matches(name));
  EXPECT_TRUE(KernelFilter::create(name)->matches(name));
}

TEST(KernelFilter, ChoosesAKernelByItsShortName) {
  const Profile profile{.kernels = {{1, torch_elementwise("at::FillFunctor<float>")},
                                    {2, torch_elementwise("at::AbsFunctor<float>")}}};
  EXPECT_THAT(KernelFilter::create("vectorized_elementwise_kernel<AbsFunctor>")->select(profile),
              ElementsAre(&profile.kernels[1]));
  EXPECT_EQ(KernelFilter::create("")->select(profile).size(), 2);
}

// As the collector asks it, which knows nothing of the other kernels.
TEST(KernelFilter, EveryPrintedNameMatchesItsKernelAlone) {
  EXPECT_TRUE(rc::check([] {
    const auto type = rc::gen::element<std::string>(
        "float", "char**", "128", "-1", "(at::Mode)2", "at::native::FillFunctor<long>", "int const*",
        "main::{lambda(int)#1}", "main::{lambda(int)#2}", "step()::{lambda()#3}::operator()() const::Op");
    const auto list = [&] {
      std::string joined;
      for (const auto& each : *rc::gen::resize(4, rc::gen::container<Names>(type)))
        joined += (joined.empty() ? "" : ", ") + each;
      return joined;
    };
    Names names(12);
    for (std::string& name : names) {
      name = *rc::gen::element<std::string>("void ", "void v1::", "void (anonymous namespace)::");
      name += *rc::gen::element<std::string>("run", "elementwise_kernel", "kernel",
                                             "sm90_" + std::string(70, 'x') + "_nt_align1");
      name += "<" + list() + ">";
      name += "(" + list() + ")";
    }
    const Names brief = short_kernel_names(names);
    for (std::size_t i = 0; i < names.size(); ++i) {
      for (const std::string& printed : {names[i], brief[i]}) {
        RC_LOG() << printed << " for " << names[i] << "\n";
        const auto filter = KernelFilter::create(printed);
        RC_ASSERT(filter && filter->matches(names[i]));
      }
    }
  }));
}

TEST(KernelFilter, AShortNameLeavesOutTheKernelsThatItWasToldFrom) {
  EXPECT_FALSE(KernelFilter::create("run lambda#1")->matches("void run<main::{lambda(int)#2}>(int)"));
  EXPECT_FALSE(KernelFilter::create("sum<1>")->matches("void sum<1, 2>(int)"));
  EXPECT_FALSE(KernelFilter::create("elementwise_kernel<direct_copy_kernel_cuda, float>")
                   ->matches(torch_copy(5, "double")));
}

TEST(KernelFilter, TakesANameThatWasCutToFit) {
  const auto filter =
      KernelFilter::create("void at::native::elementwise_kernel<128, 2, at::nat…bda(float)#1}>(at");
  EXPECT_TRUE(filter->matches(torch_copy(7, "float")));
  EXPECT_FALSE(filter->matches(torch_copy(5, "double")));
}

TEST(KernelFilter, TakesANameThatWasWrappedAtAnyWidth) {
  const Profile profile{.kernels = {{1, torch_copy(7, "float")}, {2, torch_copy(5, "double")}}};
  for (int width = 30; width < 200; ++width) {
    for (const Kernel& kernel : profile.kernels) {
      std::string pasted;
      for (const std::string& line : doc::wrap(kernel.name, width))
        pasted += "  " + line + (width % 2 == 0 ? "\n" : "\r\n");
      const auto filter = KernelFilter::create(pasted);
      ASSERT_TRUE(filter) << pasted;
      EXPECT_THAT(filter->select(profile), ElementsAre(&kernel)) << pasted;
    }
  }
  EXPECT_EQ(KernelFilter::create("  void sum<1,\n  2>(int)")->text(), "void sum<1, 2>(int)");
  EXPECT_FALSE(KernelFilter::create(" \n")->matches("sum"));
}

TEST(CommunicationKernels, AreKnownByAWordOfTheirName) {
  for (const char* name : {"ncclDevKernel_AllGather_RING_LL(ncclDevComm*)", "_Z13ncclDevKernelP11ncclDevComm",
                           "void vllm::cross_device_reduce_1stage<half>()", "sendNcclChunk"}) {
    EXPECT_TRUE(is_communication_kernel(name)) << name;
  }
  for (const char* name : {"RunCclPass(int*)", "syncclear(int*)", "_Z9syncclearPi"})
    EXPECT_FALSE(is_communication_kernel(name)) << name;
}

}  // namespace
}  // namespace warplens
