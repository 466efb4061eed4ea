#include "simweft/results/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <utility>

#include "footprint.hpp"
#include "simweft/core/codec.hpp"
#include "simweft/core/json.hpp"
#include "simweft/core/pattern.hpp"
#include "simweft/results/reader.hpp"

namespace simweft {

using namespace results;

namespace {

/// A batch leaves when it is this large or, in a slow run, with the first message after this long.
constexpr std::size_t batch_bytes = 256 << 10;
constexpr auto batch_age = 100ms;

/// Precise to a few milliseconds, and cheap enough for every message.
std::chrono::nanoseconds coarse_now() {
  timespec now{};
  ::clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

/// Appends the text that stands for a string, a record or a list in the file, and returns its size. For other
/// values, and for one too large for a row's count, it appends nothing.
std::uint32_t append_text(std::string& texts, const Value& value) {
  const std::size_t start = texts.size();
  if (value.kind() == Kind::string) texts += value.text();
  if (value.kind() == Kind::record || value.kind() == Kind::list) append_json(texts, value);
  if (!std::in_range<std::uint32_t>(texts.size() - start)) texts.resize(start);
  return static_cast<std::uint32_t>(texts.size() - start);
}

std::optional<RecordPlan::Pattern> read_pattern(const Setting& item, Duration every, Problems& problems) {
  if (item.form != Setting::Form::table) {
    const auto text = read_setting(item, {Kind::string}, problems);
    return text ? std::optional(RecordPlan::Pattern{text->text(), every, item.at}) : std::nullopt;
  }
  Section section(item, problems);
  const auto text = section.text("port", Section::Need::required);
  every = section.duration("every").value_or(every);
  section.finish();
  return text ? std::optional(RecordPlan::Pattern{*text, every, section.at("port")}) : std::nullopt;
}

}  // namespace

RecordPlan read_record_plan(Section& section, std::string_view ports_key) {
  RecordPlan plan{.every = section.duration("every").value_or(Duration{})};
  const Setting* ports = section.get(ports_key);
  if (ports == nullptr) return plan;
  plan.patterns.emplace();
  for (const Setting& item :
       ports->form == Setting::Form::list ? std::span(ports->children) : std::span(ports, 1)) {
    if (auto pattern = read_pattern(item, plan.every, section.problems())) {
      plan.patterns->push_back(std::move(*pattern));
    }
  }
  return plan;
}

Recorder::Recorder(const RecordPlan& plan, const CouplingScheme& scheme, Problems& problems) {
  std::vector<RecordPlan::Pattern> patterns = plan.patterns.value_or(std::vector<RecordPlan::Pattern>{});
  // One port may be named in any spelling that a link takes.
  for (RecordPlan::Pattern& pattern : patterns) {
    Problems().attempt({}, [&] {
      const Endpoint output = scheme.output(pattern.text);
      pattern.text = scheme.participants()[output.simulator].name + "." + scheme.output_port(output).name;
    });
  }
  std::vector<bool> matched(patterns.size());
  std::multimap<std::string_view, std::size_t> exact;
  std::vector<std::size_t> starred;
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    const std::string& text = patterns[i].text;
    text.find('*') == std::string::npos ? void(exact.emplace(text, i)) : starred.push_back(i);
  }
  std::vector<std::string> paths;
  std::vector<Trace::Port> ports;
  for (const Participant& participant : scheme.participants()) {
    std::vector<Output>& outputs = outputs_.emplace_back();
    for (const Port& port : participant.simulator->ports().outputs) {
      Output& output = outputs.emplace_back();
      if (participant.hidden) continue;
      const std::string& path = paths.emplace_back(participant.name + "." + port.name);
      std::vector<std::size_t> fitting;
      for (auto [at, end] = exact.equal_range(path); at != end; ++at) fitting.push_back(at->second);
      for (const std::size_t i : starred) {
        if (matches(patterns[i].text, path)) fitting.push_back(i);
      }
      for (const std::size_t i : fitting) matched[i] = true;
      output.named = !fitting.empty();
      output.every = output.named ? patterns[std::ranges::max(fitting)].every : plan.every;
      output.recorded = output.named || !plan.patterns;
      output.position = static_cast<std::uint32_t>(ports.size());
      if (output.recorded) ports.push_back({participant.name, port.name, output.every});
    }
  }
  ports_ = std::make_shared<const std::vector<Trace::Port>>(std::move(ports));
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    if (matched[i]) continue;
    problems.add(patterns[i].at, fmt::format("{} matches no output port", in_quotes(patterns[i].text)),
                 suggest(patterns[i].text, paths, "output ports"));
  }
}

bool Recorder::names(Endpoint output) const { return outputs_[output.simulator][output.port].named; }

void Recorder::stream_to(ResultsWriter& writer, std::int64_t run) {
  writer_ = &writer;
  run_ = run;
}

void Recorder::sent(Tag tag, Endpoint from, const Value& value) {
  Output& output = outputs_[from.simulator][from.port];
  if (!output.recorded) return;
  if (const std::int64_t every = output.every.ns(); every > 0 && output.kept != tag.time) {
    if (output.kept && output.kept->ns() / every == tag.time.ns() / every) return;
    output.kept = tag.time;
  }
  keep(tag, output.position, value);
}

void Recorder::keep(Tag tag, std::uint32_t port, const Value& value) {
  ++count_;
  const std::uint32_t text_size = writer_ == nullptr ? 0 : append_text(texts_, value);
  const Trace::Row& row = rows_.emplace_back(tag, port, text_size, text_size == 0 ? value : Value());
  if (writer_ == nullptr) return;
  bytes_ += sizeof row + text_size + footprint(row.value);
  const std::chrono::nanoseconds now = coarse_now();
  if (bytes_ < batch_bytes && now < due_) return;
  const std::size_t rows = rows_.size();
  const std::size_t texts = std::min(texts_.size(), batch_bytes);
  writer_->append(run_, take());
  rows_.reserve(rows + rows / 8);
  texts_.reserve(texts + texts / 8);
  due_ = now + batch_age;
}

std::uint32_t Recorder::position_of(const Trace::Port& port) {
  const auto position = std::ranges::find(*ports_, port.path(), &Trace::Port::path) - ports_->begin();
  if (position == std::ssize(*ports_)) {
    auto more = std::make_shared<std::vector<Trace::Port>>(*ports_);
    more->push_back(port);
    ports_ = std::move(more);
  }
  return static_cast<std::uint32_t>(position);
}

void Recorder::note(const Trace::Port& port, Tag tag, const Value& value) {
  due_ = {};
  keep(tag, position_of(port), value);
}

void Recorder::flush() {
  if (writer_ == nullptr) return;
  writer_->append(run_, take());
  writer_->flush();
}

Value Recorder::save() const {
  std::map<std::string, Time> kept;
  for (const std::vector<Output>& outputs : outputs_) {
    for (const Output& output : outputs) {
      if (output.kept) kept[(*ports_)[output.position].path()] = *output.kept;
    }
  }
  return Value::record({{"rows", count_}, {"kept", to_value(kept)}});
}

void Recorder::restore(const Value& state) {
  inherited_ = state.at("rows").unsigned_integer();
  const auto kept = from_value<std::map<std::string, Time>>(state.at("kept"));
  for (std::vector<Output>& outputs : outputs_) {
    for (Output& output : outputs) {
      const auto found = output.recorded ? kept.find((*ports_)[output.position].path()) : kept.end();
      if (found != kept.end()) output.kept = found->second;
    }
  }
}

void Recorder::inherit(const ResultsReader& results, std::int64_t run) {
  const std::vector<Trace::Port> stored = results.ports();
  std::vector<std::optional<std::uint32_t>> positions(stored.size());
  for (auto cursor = results.trace(run); count_ < inherited_ && cursor.next();) {
    std::optional<std::uint32_t>& position = positions[cursor.port()];
    if (!position) position = position_of(stored[cursor.port()]);
    keep(cursor.tag(), *position, cursor.value());
  }
}

Trace Recorder::take() {
  bytes_ = 0;
  return {ports_, std::exchange(rows_, {}), std::exchange(texts_, {})};
}

Outcome Recorder::end(const RunResult& result) {
  try {
    writer_->append(run_, take());
  } catch (const Error&) {
    // Ending the run stores this failure as its outcome.
    return writer_->end(run_, result);
  }
  return writer_->end(run_, result);
}

}  // namespace simweft
