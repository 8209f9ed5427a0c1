#include "core/names/short_names.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>

namespace warplens {
namespace {

// A base name past this length is cut, and its tail is treated like template arguments.
constexpr std::size_t kLongestBaseName = 64;
// Argument and parameter lists up to this length are shown whole.
constexpr std::size_t kLongestWholeList = 28;
constexpr std::size_t kMostNameDetails = 6;

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' || (c & 0x80) != 0;
}

std::string without_anonymous_scopes(std::string_view name) {
  std::string result(name);
  for (const std::string_view scope : {"(anonymous namespace)::", "<unnamed>::"}) {
    for (std::size_t at = 0; (at = result.find(scope, at)) != std::string::npos;) {
      result.erase(at, scope.size());
    }
  }
  return result;
}

struct SignatureParts {
  std::string scope;
  std::string base;
  std::string arguments;
  std::string parameters;
};

// The end of the bracketed text that opens at `open`; the end of the name if a file cut it short. Inside
// parentheses, < and > may be operators, so only parentheses count there.
std::size_t closing_bracket(std::string_view name, std::size_t open) {
  int angles = 0;
  int parentheses = 0;
  for (std::size_t at = open; at < name.size(); ++at) {
    parentheses += static_cast<int>(name[at] == '(') - static_cast<int>(name[at] == ')');
    if (parentheses == 0) angles += static_cast<int>(name[at] == '<') - static_cast<int>(name[at] == '>');
    if (angles <= 0 && parentheses <= 0) return at;
  }
  return name.size();
}

SignatureParts split_signature(std::string_view full_name) {
  const std::string name = without_anonymous_scopes(full_name);
  SignatureParts parts;
  bool after_template = false;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const char c = name[at];
    if (c == '<' || c == '(') {
      const std::size_t close = closing_bracket(name, at);
      (c == '<' ? parts.arguments : parts.parameters) = name.substr(at + 1, close - at - 1);
      at = close;
      after_template = true;
      if (c == '(' && name.compare(std::min(at + 1, name.size()), 2, "::") != 0) break;
    } else if (name.compare(at, 2, "::") == 0) {
      parts = {.scope = parts.scope + parts.base + "::"};
      ++at;
    } else if (c == ' ' && (parts.base == "void" || (after_template && !parts.scope.empty()))) {
      // What came so far was the return type.
      parts = {};
      after_template = false;
    } else {
      parts.base += c;
    }
  }
  while (parts.base.ends_with(' ')) parts.base.pop_back();
  if (parts.base.empty()) return {.base = std::string(full_name)};
  return parts;
}

// "Array<char*, 2>" from "at::detail::Array<char*, (int)2 >".
std::string without_scopes(std::string_view list) {
  std::string result;
  for (std::size_t at = 0; at < list.size(); ++at) {
    const std::string_view rest = list.substr(at);
    if (rest.starts_with("::") && !result.empty() && is_name_character(result.back())) {
      while (!result.empty() && is_name_character(result.back())) result.pop_back();
      ++at;
    } else if (rest.starts_with("(int)")) {
      at += 4;
    } else if (rest.starts_with(" const")) {
      result += rest.size() > 6 && is_name_character(rest[6]) ? " const" : "";
      at += 5;
    } else if (!rest.starts_with(" >") && rest != " ") {
      result += list[at];
    }
  }
  return result;
}

// In the order in which they are tried as a way to tell two names apart.
enum class NamePart { Scope, Tail, Argument, Parameter, Lambda };

struct NameDetail {
  NamePart part = NamePart::Argument;
  std::string text;
  bool operator==(const NameDetail&) const = default;
};

std::string cut_name(std::string_view name, std::size_t length) {
  if (name.size() <= length) return std::string(name);
  std::size_t end = name.rfind('_', length);
  if (end == std::string_view::npos || end < length / 2) end = length;
  while (end > 0 && (name[end] & 0xC0) == 0x80) --end;
  return std::string(name.substr(0, end));
}

void add_words(std::string_view list, NamePart part, std::vector<NameDetail>& details) {
  for (std::size_t at = 0; at < list.size(); ++at) {
    const bool lambda = list[at] == '#';
    if (!lambda && list[at] != '-' && !is_name_character(list[at])) continue;
    std::size_t end = at + 1;
    while (end < list.size() && (is_name_character(list[end]) || list[end] == '*')) ++end;
    const std::string word = cut_name(list.substr(at, end - at), 2 * kLongestBaseName);
    if (word != "lambda" && word != "operator") details.push_back({lambda ? NamePart::Lambda : part, word});
    at = end - 1;
  }
}

// Libraries launch many different operations through these, so the name alone says nothing.
bool is_wrapper_kernel(std::string_view base) {
  static constexpr auto kWrappers = std::to_array<std::string_view>(
      {"kernel", "Kernel", "Kernel2", "device_kernel", "reduce_kernel", "multi_tensor_apply_kernel",
       "_kernel_agent", "static_kernel", "for_each_kernel", "transform_kernel"});
  return base.find("elementwise") != std::string_view::npos || std::ranges::count(kWrappers, base) > 0;
}

// Whether a template argument says what the kernel does, and is no number, plain type or library plumbing.
bool names_an_operation(std::string_view word) {
  static constexpr auto kPlumbing = std::to_array<std::string_view>({"gpu_kernel",
                                                                     "gpu_index_kernel",
                                                                     "AUnaryFunctor",
                                                                     "BUnaryFunctor",
                                                                     "BinaryFunctor",
                                                                     "ReduceOp",
                                                                     "func_wrapper",
                                                                     "TensorIterator",
                                                                     "TensorListMetadata",
                                                                     "TensorListScalarListMetadata",
                                                                     "FusedOptimizerTensorListMetadata",
                                                                     "OffsetCalculator",
                                                                     "TrivialOffsetCalculator",
                                                                     "LoadWith",
                                                                     "StoreWith",
                                                                     "Array",
                                                                     "array",
                                                                     "unsigned",
                                                                     "signed",
                                                                     "double",
                                                                     "float",
                                                                     "false",
                                                                     "short",
                                                                     "const",
                                                                     "complex",
                                                                     "BFloat16",
                                                                     "policy",
                                                                     "__half",
                                                                     "__nv_"});
  return word.size() > 4 && std::isdigit(static_cast<unsigned char>(word[0])) == 0 && word[0] != '-' &&
         !word.ends_with('*') &&
         std::ranges::none_of(kPlumbing, [&](std::string_view known) { return word.starts_with(known); });
}

struct ShortName {
  SignatureParts parts;
  std::string head;
  std::vector<NameDetail> details;
  // Indexes into `details`.
  std::set<std::size_t> shown;

  explicit ShortName(std::string_view name) : parts(split_signature(name)) {
    parts.arguments = without_scopes(parts.arguments);
    parts.parameters = without_scopes(parts.parameters);
    head = cut_name(parts.base, kLongestBaseName);
    details.push_back({NamePart::Scope, parts.scope});
    std::string tail = parts.base.substr(head.size());
    std::ranges::replace(tail, '_', ' ');
    add_words(tail, NamePart::Tail, details);
    add_words(parts.arguments, NamePart::Argument, details);
    add_words(parts.parameters, NamePart::Parameter, details);
    std::ranges::stable_sort(details, {}, &NameDetail::part);
    if (is_wrapper_kernel(head)) show_operation();
  }

  void show_operation() {
    const auto operation = std::ranges::find_if(details, [](const NameDetail& detail) {
      return detail.part == NamePart::Argument && names_an_operation(detail.text);
    });
    if (operation != details.end()) {
      shown.insert(static_cast<std::size_t>(operation - details.begin()));
    } else if (head == "kernel") {
      shown.insert(0);
    }
  }

  std::string joined(NamePart part, std::string_view separator) const {
    std::string result;
    for (const std::size_t index : shown) {
      if (details[index].part != part) continue;
      if (!result.empty()) result += separator;
      result += details[index].text;
    }
    return result;
  }

  std::string list(NamePart part, const std::string& whole) const {
    std::string words = joined(part, ", ");
    if (words.empty()) return words;
    if (whole.size() <= kLongestWholeList) return whole;
    return is_wrapper_kernel(head) || words == whole ? words : words + ", …";
  }

  std::string text() const {
    std::string result = cut_name(joined(NamePart::Scope, ""), kLongestBaseName) + head;
    if (head.size() < parts.base.size()) result += "…" + joined(NamePart::Tail, "…");
    const std::string arguments = list(NamePart::Argument, parts.arguments);
    const std::string parameters = list(NamePart::Parameter, parts.parameters);
    const std::string lambdas = joined(NamePart::Lambda, "");
    if (!arguments.empty()) result += "<" + arguments + ">";
    if (!parameters.empty()) result += "(" + parameters + ")";
    return lambdas.empty() ? result : result + " lambda" + lambdas;
  }
};

// Shows the first detail in which the names differ, and goes on within each set that agrees on it.
void tell_apart(const std::vector<ShortName*>& group, std::size_t from, std::size_t depth) {
  if (group.size() < 2 || depth == kMostNameDetails) return;
  for (std::size_t at = from;; ++at) {
    std::map<std::string, std::vector<ShortName*>> by_detail;
    bool any_left = false;
    for (ShortName* name : group) {
      any_left = any_left || at < name->details.size();
      by_detail[at < name->details.size() ? name->details[at].text : ""].push_back(name);
    }
    if (!any_left) return;
    if (by_detail.size() == 1) continue;
    for (const auto& [text, names] : by_detail) {
      for (ShortName* name : names) {
        if (at < name->details.size()) name->shown.insert(at);
      }
      tell_apart(names, at + 1, depth + 1);
    }
    return;
  }
}

// Whether it has an ellipsis other than one that ends a list.
bool is_cut(std::string_view printed) {
  for (auto at = printed.find(kEllipsis); at != std::string_view::npos;
       at = printed.find(kEllipsis, at + 1)) {
    const std::string_view after = printed.substr(at + kEllipsis.size());
    if (!printed.substr(0, at).ends_with(", ") || !(after.starts_with('>') || after.starts_with(')')))
      return true;
  }
  return false;
}

// An ellipsis may stand for anything, part of a word too, so only the words around it can be looked for.
bool has_words_in_order(std::string_view name, std::string_view printed) {
  std::string spaced(printed);
  for (std::size_t at = 0; (at = spaced.find(kEllipsis, at)) != std::string::npos;)
    spaced.replace(at, kEllipsis.size(), " ");
  // A short name leaves out the "const" between a type and its star.
  std::ranges::replace(spaced, '*', ' ');
  std::vector<NameDetail> words;
  add_words(spaced, NamePart::Argument, words);
  std::size_t from = 0;
  for (const NameDetail& word : words) {
    from = name.find(word.text, from);
    if (from == std::string_view::npos) return false;
    from += word.text.size();
  }
  return !words.empty();
}

}  // namespace

std::string kernel_base_name(std::string_view name) {
  return split_signature(name).base;
}

std::vector<std::string> short_kernel_names(const std::vector<std::string>& names) {
  std::map<std::string_view, ShortName> distinct;
  for (const std::string& name : names) distinct.try_emplace(name, name);
  std::map<std::string, std::vector<ShortName*>> alike;
  for (auto& [name, brief] : distinct) alike[brief.text()].push_back(&brief);
  for (const auto& [text, group] : alike) tell_apart(group, 0, 0);

  // What still looks alike is numbered.
  std::map<std::string_view, std::string> texts;
  std::set<std::string> taken;
  std::map<std::string, int> numbers;
  for (const auto& [name, brief] : distinct) {
    const std::string plain = brief.text();
    std::string text = plain;
    while (!taken.insert(text).second) text = plain + " [" + std::to_string(++numbers[plain] + 1) + "]";
    texts[name] = text;
  }
  std::vector<std::string> result;
  result.reserve(names.size());
  for (const std::string& name : names) result.push_back(texts[name]);
  return result;
}

bool abbreviates(std::string_view printed, std::string_view name) {
  if (printed.ends_with(']')) printed = printed.substr(0, printed.rfind(" ["));
  const std::string_view signature = printed.substr(0, printed.rfind(" lambda#"));
  if (is_cut(signature)) return has_words_in_order(name, signature);
  const SignatureParts parts = split_signature(signature);
  if (name.find(parts.base) == std::string_view::npos) return false;

  std::vector<NameDetail> wanted;
  add_words(parts.arguments, NamePart::Argument, wanted);
  add_words(parts.parameters, NamePart::Parameter, wanted);
  std::erase_if(wanted, [](const NameDetail& detail) {
    return detail.part == NamePart::Lambda || detail.text == kEllipsis;
  });
  add_words(printed.substr(signature.size()), NamePart::Lambda, wanted);
  ShortName brief(name);
  brief.shown.clear();
  if (!parts.scope.empty()) brief.shown.insert(0);
  auto next = brief.details.begin();
  for (const NameDetail& detail : wanted) {
    next = std::find(next, brief.details.end(), detail);
    if (next == brief.details.end()) return false;
    brief.shown.insert(static_cast<std::size_t>(next++ - brief.details.begin()));
  }
  return brief.text() == printed;
}

}  // namespace warplens
