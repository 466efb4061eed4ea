#include "rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <limits>
#include <numeric>

#include "shares.hpp"

namespace simweft::resolution {
namespace {

/// Attributes that are no numbers keep their places under a name that no expression can spell.
std::vector<std::string> variables_of(const formal::Class& formal, const std::vector<std::string>& more) {
  std::vector<std::string> names;
  names.reserve(formal.attributes.size() + more.size());
  for (const formal::Attribute& attribute : formal.attributes) {
    names.push_back(attribute.type.is_number() ? attribute.name : attribute.name + " (not a number)");
  }
  names.insert(names.end(), more.begin(), more.end());
  return names;
}

double rank_of(const Value& value) {
  return value.kind() == Kind::integer || value.kind() == Kind::enumeration
             ? static_cast<double>(value.integer())
             : value.number();
}

/// A call with one argument, such as `sum(x * y)`, which ranges over the parts.
struct Reduction {
  std::string name;
  std::string argument;
  std::size_t end;
};

std::optional<Reduction> reduction_at(const std::string& text, std::size_t start) {
  const auto in_name = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '.' || c >= 0x80;
  };
  const std::size_t open = text.find('(', start);
  if (open == std::string::npos || (start > 0 && in_name(text[start - 1]))) return std::nullopt;
  const std::string name = text.substr(start, open - start);
  if (name != "sum" && name != "mean" && name != "min" && name != "max") return std::nullopt;
  int depth = 0;
  for (std::size_t i = open; i < text.size() && (text[i] != ',' || depth > 1); ++i) {
    depth += text[i] == '(' ? 1 : text[i] == ')' ? -1 : 0;
    if (depth == 0) return Reduction{name, text.substr(open + 1, i - open - 1), i + 1};
  }
  return std::nullopt;
}

double weighted_mean(const std::vector<Value>& values, std::span<const double> weights) {
  double sum = 0;
  for (std::size_t i = 0; i < values.size(); ++i) sum += weights[i] * values[i].number();
  return sum / std::accumulate(weights.begin(), weights.end(), 0.0);
}

/// Shares of a sum. Where signs are mixed there are no shares to keep, so only the change is split.
std::vector<Value> spread_sum(const Value& before, const Value& after, const std::vector<Value>& parts,
                              std::span<const double> leaves) {
  std::vector<double> sizes(parts.size());
  std::ranges::transform(parts, sizes.begin(), &Value::number);
  const auto [least, most] = std::ranges::minmax(sizes);
  if (least == 0 && most == 0) return split(after, leaves);
  if (least >= 0 || most <= 0) return split(after, sizes);
  const bool whole = after.kind() == Kind::integer;
  std::vector<Value> shares = split(
      whole ? Value(after.integer() - before.integer()) : Value(after.number() - before.number()), sizes);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    shares[i] =
        whole ? Value(parts[i].integer() + shares[i].integer()) : Value(sizes[i] + shares[i].number());
  }
  return shares;
}

/// The part that held the extreme takes the new one, and no other lies beyond it.
std::vector<Value> spread_extreme(const Value& after, std::vector<Value> parts, double sign) {
  const auto outward = [sign](const Value& value) { return sign * rank_of(value); };
  *std::ranges::max_element(parts, {}, outward) = after;
  std::ranges::replace_if(parts, [&](const Value& part) { return outward(part) > outward(after); }, after);
  return parts;
}

}  // namespace

StateExpression::StateExpression(const std::string& text, const formal::Class& formal,
                                 const std::vector<std::string>& more)
    : expression_(text, variables_of(formal, more)), numbers_(expression_.variables().size()) {
  for (std::size_t i = 0; i < formal.attributes.size(); ++i) {
    if (expression_.uses(i)) used_.push_back(i);
  }
}

double StateExpression::operator()(std::span<const Value> state, std::span<const double> more) {
  for (const std::size_t i : used_) numbers_[i] = state[i].number();
  std::ranges::copy(more, numbers_.end() - std::ssize(more));
  return expression_(numbers_);
}

Rules::Rules(const formal::Class& formal, Problems& problems)
    : formal_(&formal), rules_(formal.attributes.size()), columns_{{Up::min, place, one}} {
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    sound_ &= problems.attempt(formal.attributes[i].at, [&] { rules_[i] = read_rule(i); });
  }
}

std::size_t Rules::add_term(Term term) {
  terms_.push_back(std::move(term));
  term_values_.emplace_back();
  return term_values_.size() - 1;
}

std::size_t Rules::term_of(std::size_t attribute) {
  const auto found = std::ranges::find(terms_, attribute, &Term::attribute);
  return found == terms_.end() ? add_term({attribute}) : fixed_terms + (found - terms_.begin());
}

Rules::Rule Rules::read_rule(std::size_t position) {
  const formal::Attribute& attribute = formal_->attributes[position];
  const auto& [name, type, initial, up_word, down_word, weight, split, at] = attribute;
  if (up_word.empty()) {
    throw Error(fmt::format("`{}` needs a rule for aggregation", name),
                R"(add aggregate = "sum", "mean", "min", "max", "first", "own" or a function of your own)");
  }
  const auto& words = formal::aggregation_rules;
  Rule rule{.up = static_cast<Up>(std::ranges::find(words, up_word) - words.begin()),
            .column = columns_.size()};
  const bool whole = type.kind == Kind::integer || type.kind == Kind::unsigned_integer;
  const bool ordered = type.is_number() || type.kind == Kind::enumeration;
  const std::array suits{whole || type.kind == Kind::real,
                         type.kind == Kind::real,
                         ordered,
                         ordered,
                         true,
                         true,
                         type.is_number()};
  if (!suits.at(static_cast<std::size_t>(rule.up))) {
    throw Error(
        fmt::format("the rule {} does not suit `{}`, which is {}", in_quotes(up_word), name, to_string(type)),
        whole ? "declare it as a float" : R"("first" and "own" suit every type)");
  }
  constexpr std::array downs{Down::shares, Down::shift, Down::clamp, Down::clamp,
                             Down::copy,   Down::keep,  Down::keep};
  rule.down = downs.at(static_cast<std::size_t>(rule.up));

  if (!weight.empty()) {
    if (rule.up != Up::mean) throw Error(fmt::format("`{}` has a `weight`, which only a mean takes", name));
    rule.weight = formal_->position(weight);
    if (formal_->attributes[rule.weight].aggregate != "sum") {
      throw Error(fmt::format("the weight `{}` of `{}` must aggregate as a sum", weight, name));
    }
  }
  if (!down_word.empty()) {
    const std::vector<std::string> choices{"shift", "scale", "copy"};
    if (rule.up != Up::mean && rule.up != Up::function) {
      throw Error(fmt::format("`{}` takes no `disaggregate`, as its rule settles that", name));
    }
    rule.down = static_cast<Down>(std::ranges::find(choices, down_word) - choices.begin());
    if (rule.down > Down::copy)
      throw Error("unknown way to disaggregate: " + in_quotes(down_word),
                  suggest(down_word, choices, "ways"));
  }

  if (rule.up == Up::function) {
    read_function(attribute, rule);
  } else if (rule.up == Up::mean) {
    // Where there are no weights, or all are zero, each leaf counts once.
    const std::size_t term = term_of(position);
    columns_.insert(columns_.end(), {{Up::sum, term, leaf_count}, {Up::sum, leaf_count, one}});
    if (rule.weight != none) {
      const std::size_t by = term_of(rule.weight);
      columns_.insert(columns_.end(), {{Up::sum, term, by}, {Up::sum, by, one}});
    }
  } else if (rule.up <= Up::max) {
    columns_.push_back({rule.up, term_of(position), one});
  }
  rule.columns = columns_.size() - rule.column;
  computes_from_parts_ |= attribute.is_computed() && rule.columns > 0;
  return rule;
}

/// Each reduction becomes a column, and a variable of the expression around it.
void Rules::read_function(const formal::Attribute& attribute, Rule& rule) {
  const std::string& text = attribute.aggregate;
  if (std::ranges::all_of(text, [](unsigned char c) { return std::isalpha(c) != 0; }) &&
      std::ranges::count(formal_->names(), text) == 0) {
    const std::vector<std::string> words(formal::aggregation_rules.begin(), formal::aggregation_rules.end());
    throw Error("unknown rule " + in_quotes(text), suggest(text, words, "rules"));
  }
  std::string outer;
  std::vector<std::string> variables;
  const auto reduce = [&](const std::string& name, const std::string& argument) {
    const Up up = name == "min" ? Up::min : name == "max" ? Up::max : Up::sum;
    columns_.push_back({up, add_term({.expression = StateExpression(argument, *formal_)}), one});
    return variables.emplace_back(fmt::format("{}__{}", name, variables.size() + 1));
  };
  for (std::size_t i = 0; i < text.size();) {
    const std::optional<Reduction> reduction = reduction_at(text, i);
    if (!reduction) {
      outer += text[i++];
      continue;
    }
    const std::string variable = reduce(reduction->name, reduction->argument);
    outer += reduction->name == "mean" ? fmt::format("({} / {})", variable, reduce("count", "1")) : variable;
    i = reduction->end;
  }
  rule.function.emplace(outer, *formal_, variables);
  for (std::size_t i = 0; i < formal_->attributes.size(); ++i) {
    if (!rule.function->uses(i) || !formal_->attributes[i].has_function()) continue;
    throw Error(fmt::format("the function of `{}` uses `{}`, which is itself the result of a function",
                            attribute.name, formal_->attributes[i].name),
                "use it inside sum(…), mean(…), min(…) or max(…), where it is the parts' value");
  }
  if (variables.empty() && !attribute.is_computed()) {
    throw Error(fmt::format("`{}` follows from the entity's other attributes, so it takes no `disaggregate`",
                            attribute.name));
  }
}

void Rules::clear(std::span<double> tally) const {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    tally[i] = columns_[i].up == Up::sum ? 0 : columns_[i].up == Up::min ? infinity : -infinity;
  }
}

double Rules::Column::join(double a, double b) const {
  return up == Up::sum ? a + b : up == Up::min ? std::min(a, b) : std::max(a, b);
}

void Rules::count(std::span<double> tally, std::span<const Value> part, double leaves, double position) {
  double* const values = term_values_.data();
  values[leaf_count] = leaves;
  values[place] = position;
  for (double* value = values + fixed_terms; Term & term : terms_)
    *value++ = term.expression ? (*term.expression)(part) : rank_of(part[term.attribute]);
  for (auto total = tally.begin(); const Column& column : columns_) {
    *total = column.join(*total, values[column.first] * values[column.second]);
    ++total;
  }
}

void Rules::merge(std::span<double> tally, std::span<const double> other) const {
  for (std::size_t i = 0; i < columns_.size(); ++i) tally[i] = columns_[i].join(tally[i], other[i]);
}

Value Rules::as_attribute(std::size_t position, double number) const {
  const formal::Attribute& attribute = formal_->attributes[position];
  if (!std::isfinite(number)) {
    throw Error(
        fmt::format("the rule {} gives {} for `{}`", in_quotes(attribute.aggregate), number, attribute.name),
        "guard a division, as in \"n > 0 ? a / n : 0\"");
  }
  const Kind kind = attribute.type.kind;
  if (kind == Kind::real) return number;
  if (kind == Kind::boolean) return number != 0;
  if (kind == Kind::duration) return seconds(number);
  check_exact(number);
  const Value whole = std::llround(number);
  if (kind == Kind::enumeration)
    return Value::enumeration(attribute.type.members.at(whole.unsigned_integer()).name, whole.integer());
  return kind == Kind::integer ? whole : Value(whole.unsigned_integer());
}

void Rules::apply_function(std::size_t position, std::span<const double> tally, std::span<Value> state) {
  Rule& rule = rules_[position];
  const std::span<const double> reductions =
      rule.columns == 0 ? std::span<const double>() : tally.subspan(rule.column, rule.columns);
  state[position] = as_attribute(position, (*rule.function)(state, reductions));
}

void Rules::aggregate(std::span<const double> tally, std::span<const Value> first, std::span<Value> whole) {
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    const Rule& rule = rules_[i];
    const double* own = tally.data() + rule.column;
    if (rule.up == Up::first) {
      whole[i] = first[i];
    } else if (rule.up == Up::mean) {
      whole[i] = rule.weight != none && own[3] > 0 ? own[2] / own[3] : own[0] / own[1];
    } else if (rule.up <= Up::max) {
      whole[i] = as_attribute(i, own[0]);
    }
  }
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    if (rules_[i].function) apply_function(i, tally, whole);
  }
}

void Rules::compute(std::span<Value> state, std::span<const double> tally) {
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    const Rule& rule = rules_[i];
    if (rule.function && rule.down == Down::keep && (rule.columns == 0 || !tally.empty()))
      apply_function(i, tally, state);
  }
}

std::vector<Value> Rules::spread(std::size_t position, const Value& before, const Value& after,
                                 const std::vector<Value>& parts, std::span<const double> weights) const {
  const Rule& rule = rules_[position];
  if (rule.down == Down::shares) return spread_sum(before, after, parts, weights);
  if (rule.down == Down::clamp) return spread_extreme(after, parts, rule.up == Up::max ? 1 : -1);
  std::vector<Value> result(parts.size(), after);
  if (rule.down == Down::copy) return result;
  const double centre = rule.up == Up::mean ? weighted_mean(parts, weights) : before.number();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    result[i] = as_attribute(position, rule.down == Down::scale && centre != 0
                                           ? parts[i].number() * (after.number() / centre)
                                           : parts[i].number() + (after.number() - centre));
  }
  return result;
}

void Rules::disaggregate(std::span<const Value> before, std::span<const Value> after, std::span<Value> parts,
                         std::span<const double> leaves) const {
  const auto column_of = [&](std::size_t position) {
    std::vector<Value> values(leaves.size());
    for (std::size_t part = 0; part < values.size(); ++part)
      values[part] = parts[part * rules_.size() + position];
    return values;
  };
  // Sums come first, because a mean is kept under the new weights.
  for (const bool sums : {true, false}) {
    for (std::size_t i = 0; i < rules_.size(); ++i) {
      const Rule& rule = rules_[i];
      const bool reweighted = rule.weight != none && before[rule.weight] != after[rule.weight];
      if ((rule.up == Up::sum) != sums || rule.down == Down::keep || (before[i] == after[i] && !reweighted))
        continue;
      std::vector<double> weights(leaves.begin(), leaves.end());
      if (rule.weight != none && after[rule.weight].number() > 0) {
        std::ranges::transform(column_of(rule.weight), weights.begin(), &Value::number);
      }
      std::vector<Value> values = spread(i, before[i], after[i], column_of(i), weights);
      for (std::size_t part = 0; part < values.size(); ++part)
        parts[part * rules_.size() + i] = std::move(values[part]);
    }
  }
}

}  // namespace simweft::resolution
