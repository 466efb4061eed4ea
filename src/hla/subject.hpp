#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simweft/fom/codec.hpp"
#include "simweft/hla/link.hpp"

namespace simweft::hla {

/// The encoded attributes or parameters of one message, by their positions in its class.
using Fields = std::vector<std::optional<std::string>>;

/// A class of a generated FOM, as one link knows it.
class Subject {
 public:
  /// The link must outlive it.
  Subject(RtiLink& link, const fom::Fom& fom, std::string_view name);

  Handle handle() const { return handle_; }
  bool is_object() const { return is_object_; }
  std::size_t size() const { return fields_.size(); }
  std::optional<std::size_t> position(std::string_view attribute) const;
  const fom::Codec& codec(std::size_t position) const { return codecs_[position]; }

  void publish() const;
  void subscribe() const;

  /// What the class does not have is left out.
  Fields fields(std::vector<Datum> data) const;
  std::vector<Datum> data(Fields fields) const;
  /// The same for all of the class's attributes as values. One that is missing is none.
  std::vector<Value> decode(std::vector<Datum> data) const;
  std::vector<Datum> encode(std::initializer_list<Value> values) const;

  /// A hash of the class and the content, which is the same at every federate.
  std::uint64_t hash(const Fields& fields) const;

 private:
  RtiLink* link_;
  bool is_object_;
  std::uint64_t name_hash_;
  Handle handle_;
  std::vector<std::string> names_;
  std::vector<Handle> fields_;
  std::vector<fom::Codec> codecs_;
};

}  // namespace simweft::hla
