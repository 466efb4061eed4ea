#pragma once

#include <functional>
#include <iosfwd>
#include <string>

namespace simweft {

/// Makes the file at `path` from what `write` puts out. Whatever befalls the process or the machine, the path
/// holds either all of that or what it held before. A link is followed, a replaced file keeps its
/// permissions, and a device or a pipe is written through. Throws an InputError if the file cannot be made,
/// and an Error if it cannot be finished.
void write_whole_file(const std::string& path, const std::function<void(std::ostream&)>& write);

}  // namespace simweft
