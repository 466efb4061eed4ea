#pragma once

#include <string>

namespace simweft {

/// A new folder under TMPDIR that only this user can enter. It goes away with everything in it.
class TemporaryFolder {
 public:
  /// Throws an Error if the folder cannot be made.
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  /// Absolute.
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace simweft
