#include "simweft/core/expression.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "simweft/core/error.hpp"

namespace simweft {
namespace {

void refuse_assignment(const std::string& text) {
  for (std::size_t i = text.find('='); i != std::string::npos; i = text.find('=', i + 1)) {
    if (text[i + 1] == '=') {
      ++i;
    } else if (i == 0 || std::string_view("<>!").find(text[i - 1]) == std::string_view::npos) {
      throw Error(fmt::format("the expression {} assigns with `=`", in_quotes(text)), "compare with `==`");
    }
  }
}

/// `1 < x < 4` would compare the 0 or 1 of `1 < x` with 4, and so always hold.
void refuse_chain(const std::string& text) {
  // For each open bracket, whether the operand at hand follows a comparison.
  std::vector<bool> follows{false};
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '(') {
      follows.push_back(false);
    } else if (c == ')' && follows.size() > 1) {
      follows.pop_back();
    } else if (std::string_view("&|?:,").find(c) != std::string_view::npos) {
      follows.back() = false;
    } else if (std::string_view("<>=!").find(c) != std::string_view::npos) {
      if (follows.back()) {
        throw Error(fmt::format("the expression {} chains comparisons", in_quotes(text)),
                    "join them with `&&`, as in 1 < x && x < 4, or put each in brackets");
      }
      follows.back() = true;
      if (text[i + 1] == '=') ++i;
    }
  }
}

std::string parser_hint(const mu::ParserError& error) {
  const std::string& word = error.GetToken();
  if (word == "and" || word == "AND") return "write `&&`";
  if (word == "or" || word == "OR") return "write `||`";
  if (error.GetCode() != mu::ecUNEXPECTED_VAR && error.GetCode() != mu::ecUNEXPECTED_FUN) return {};
  return "numbers here have no units, and a product needs its `*`";
}

void prepare(mu::Parser& parser, std::span<const std::string> variables) {
  std::string name_chars = "0123456789_.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  for (int c = 0x80; c <= 0xff; ++c) name_chars += static_cast<char>(c);
  parser.DefineNameChars(name_chars.c_str());
  parser.ClearConst();
  if (std::ranges::count(variables, "pi") == 0) parser.DefineConst("pi", std::numbers::pi);
  parser.DefineConst("true", 1);
  parser.DefineConst("false", 0);
  parser.DefineFun("floor", +[](double x) { return std::floor(x); });
  parser.DefineFun("ceil", +[](double x) { return std::ceil(x); });
  parser.DefineFun("round", +[](double x) { return std::round(x); });
  parser.DefineFun("hypot", +[](double x, double y) { return std::hypot(x, y); });
  parser.DefineFun("pow", +[](double x, double y) { return std::pow(x, y); });
  parser.DefineFun("mod", +[](double x, double y) { return x - y * std::floor(x / y); });
  // muParser's own versions of these lose digits, or overflow.
  parser.DefineFun("asinh", +[](double x) { return std::asinh(x); });
  parser.DefineFun("acosh", +[](double x) { return std::acosh(x); });
  parser.DefineFun("atanh", +[](double x) { return std::atanh(x); });
  parser.DefineFun("log2", +[](double x) { return std::log2(x); });
  // The optimiser reorders arithmetic, and folds `&&` of constants as integers.
  parser.EnableOptimizer(false);
}

/// All parsers share one locale, whose cache is filled without a lock when the first number is read.
void prepare_shared_locale() {
  [[maybe_unused]] static const double first = [] {
    mu::Parser parser;
    parser.SetExpr("0.5");
    return parser.Eval();
  }();
}

/// Calls `work` on a parser that holds `text`.
template <class Work>
auto parsing(std::unique_ptr<mu::Parser>& parser, const std::string& text,
             std::span<const std::string> variables, Work work) {
  refuse_assignment(text);
  prepare_shared_locale();
  try {
    parser = std::make_unique<mu::Parser>();
    prepare(*parser, variables);
    parser->SetExpr(text);
    return work();
  } catch (const mu::ParserError& error) {
    throw Error(fmt::format("cannot read the expression {}: {}", in_quotes(text), error.GetMsg()),
                parser_hint(error));
  }
}

std::vector<std::string> used_names(mu::Parser& parser) {
  std::vector<std::string> names;
  for (const auto& [name, address] : parser.GetUsedVar()) names.push_back(name);
  return names;
}

void add_numbers(const Type& type, const std::string& prefix, std::vector<std::string>& names) {
  if (type.is_number()) names.push_back(prefix.empty() ? "x" : prefix);
  if (type.kind != Kind::record) return;
  for (const Member& member : type.members) {
    add_numbers(member.type, prefix.empty() ? member.name : prefix + "." + member.name, names);
  }
}

std::vector<std::string> message_variables(const std::string& text, const Type& type) {
  std::vector<std::string> names;
  if (type.is_any()) {
    std::unique_ptr<mu::Parser> parser;
    return parsing(parser, text, {}, [&] { return used_names(*parser); });
  }
  add_numbers(type, "", names);
  if (std::ranges::count(names, "t") == 0) names.emplace_back("t");
  return names;
}

}  // namespace

struct Expression::Compiled {
  std::string text;
  std::vector<std::string> variables;
  /// The positions of the variables in use, and the slots from which the parser reads them.
  std::vector<std::size_t> used;
  std::vector<double> slots;
  std::unique_ptr<mu::Parser> parser;
};

Expression::Expression(std::string text, std::vector<std::string> variables)
    : compiled_(std::make_unique<Compiled>()) {
  Compiled& c = *compiled_;
  c.text = std::move(text);
  c.variables = std::move(variables);
  parsing(c.parser, c.text, c.variables, [&] {
    const std::vector<std::string> names = used_names(*c.parser);
    c.slots.resize(names.size());
    for (const std::string& name : names) {
      const auto found = std::ranges::find(c.variables, name);
      if (found == c.variables.end()) {
        throw Error(fmt::format("the expression {} uses the unknown name `{}`", in_quotes(c.text), name),
                    suggest(name, c.variables, "names"));
      }
      c.parser->DefineVar(name, &c.slots[c.used.size()]);
      c.used.push_back(static_cast<std::size_t>(found - c.variables.begin()));
    }
    c.parser->Eval();
    if (c.parser->GetNumResults() != 1) {
      throw Error(fmt::format("the expression {} has a comma outside a function", in_quotes(c.text)),
                  "write decimals with a point");
    }
    refuse_chain(c.text);
  });
}

Expression::Expression(const Expression& other) : Expression(other.text(), other.variables()) {}
Expression::Expression(Expression&&) noexcept = default;
Expression::~Expression() = default;

Expression& Expression::operator=(Expression other) noexcept {
  compiled_.swap(other.compiled_);
  return *this;
}

double Expression::operator()(std::span<const double> values) {
  Compiled& c = *compiled_;
  for (std::size_t i = 0; i < c.used.size(); ++i) c.slots[i] = values[c.used[i]];
  return c.parser->Eval();
}

bool Expression::uses(std::size_t variable) const {
  return std::ranges::count(compiled_->used, variable) > 0;
}
const std::string& Expression::text() const { return compiled_->text; }
const std::vector<std::string>& Expression::variables() const { return compiled_->variables; }

MessageExpression::MessageExpression(const std::string& text, const Type& type)
    : expression_(text, message_variables(text, type)), values_(expression_.variables().size()) {
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (!expression_.uses(i)) continue;
    std::vector<std::string> path(1);
    for (const char c : expression_.variables()[i])
      c == '.' ? void(path.emplace_back()) : void(path.back() += c);
    paths_.emplace_back(i, std::move(path));
  }
}

std::vector<std::string> MessageExpression::fields() const {
  std::vector<std::string> names(paths_.size());
  std::ranges::transform(paths_, names.begin(), [](const auto& used) { return used.second.front(); });
  return names;
}

double MessageExpression::operator()(const Value& message, Time time) {
  for (const auto& [position, path] : paths_) {
    const Value* value = &message;
    for (const std::string& name : path) {
      value = value != nullptr && value->kind() == Kind::record ? value->find(name) : nullptr;
    }
    const std::string& name = expression_.variables()[position];
    if (value == nullptr && name == "x") value = &message;
    if (value == nullptr && name == "t") {
      values_[position] = time.seconds();
    } else if (value != nullptr && value->is_number()) {
      values_[position] = value->number();
    } else {
      throw Error(fmt::format("the expression {} needs the number `{}`, which the message lacks",
                              in_quotes(expression_.text()), name));
    }
  }
  const double result = expression_(values_);
  if (!std::isfinite(result)) {
    throw Error(fmt::format("the expression {} gives {}", in_quotes(expression_.text()), result));
  }
  return result;
}

}  // namespace simweft
