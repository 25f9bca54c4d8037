#pragma once

namespace zermelo::server {

// What a server and a worker must have in common to work together: the release and a hash of the
// sources that decide answers, as in "0.1.0+3f9c2a71d0". version.cmake writes the definition.
const char* ClusterVersion();

}  // namespace zermelo::server
