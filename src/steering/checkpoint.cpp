#include "simweft/steering/checkpoint.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "simweft/core/encoding.hpp"
#include "simweft/core/whole_file.hpp"

namespace simweft {
namespace {

// The file is a line with the format, a line with the hash of the rest, and one encoded Value.
constexpr std::string_view checkpoint_name = "Simweft checkpoint ";
constexpr std::string_view checkpoint_format = "1";
constexpr std::uintmax_t max_checkpoint_bytes = std::uintmax_t{4} << 30;

std::string first_line(std::istream& file) {
  std::string line(64, '\0');
  file.getline(line.data(), std::ssize(line));
  return line.substr(0, line.find('\0'));
}

std::string system_message() { return std::generic_category().message(errno); }

}  // namespace

Checkpoint read_checkpoint(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  // To open a named pipe would wait for a writer.
  std::ifstream file;
  if (!error) file.open(path, std::ios::binary);
  if (error || !file)
    throw InputError({{path}, "cannot read the file: " + (error ? error.message() : system_message())});
  const std::string head = first_line(file);
  if (!head.starts_with(checkpoint_name)) {
    throw InputError({{path}, "this is not a checkpoint", "`simweft run --checkpoint FILE` writes one"});
  }
  if (const std::string format = head.substr(checkpoint_name.size()); format != checkpoint_format) {
    throw InputError({{path},
                      fmt::format("the checkpoint has format {}, and this version reads {}",
                                  in_quotes(format), checkpoint_format),
                      "use a newer Simweft"});
  }
  if (size > max_checkpoint_bytes)
    throw InputError({{path}, "the checkpoint is larger than the limit of 4 GiB"});
  const std::string hash = first_line(file);
  std::string body(file ? size - std::min<std::uintmax_t>(size, file.tellg()) : 0, '\0');
  if (!file.read(body.data(), std::ssize(body)) || to_hex(hash_bytes(body)) != hash) {
    throw InputError({{path}, "the checkpoint is damaged"});
  }
  Checkpoint checkpoint;
  Problems problems;
  std::string_view bytes = body;
  problems.attempt({path}, [&] { assign(checkpoint, decode(bytes)); });
  problems.throw_if_any();
  return checkpoint;
}

void check_checkpoint_path(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::exists(path, ignored)) {
    std::ifstream file;
    if (std::filesystem::is_regular_file(path, ignored)) file.open(path, std::ios::binary);
    if (!first_line(file).starts_with(checkpoint_name)) {
      throw InputError(
          {{path}, "this is not a checkpoint, and would be replaced by one", "give another name"});
    }
  }
  if (::access(std::filesystem::absolute(path).parent_path().c_str(), W_OK) != 0) {
    throw InputError({{path}, "cannot write the file: " + system_message()});
  }
}

void write_checkpoint(const std::string& path, const Checkpoint& checkpoint) {
  check_checkpoint_path(path);
  std::string body;
  encode(body, to_value(checkpoint));
  const std::string head =
      fmt::format("{}{}\n{}\n", checkpoint_name, checkpoint_format, to_hex(hash_bytes(body)));

  if (head.size() + body.size() > max_checkpoint_bytes)
    throw Error(fmt::format("cannot write {}: it would be larger than the limit of 4 GiB", path));

  write_whole_file(path, [&](std::ostream& file) { file << head << body; });
}

}  // namespace simweft
