// The machines of a job, from --hosts or from a host file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cafetto::tools {

struct Host {
  std::string name;
  int slots = 0;  // 0: not stated
};

// "a,b:4"
std::vector<Host> parse_host_list(std::string_view list);

// Lines of "NAME", "NAME:N" or "NAME slots=N"; '#' starts a comment.
std::vector<Host> read_host_file(const std::string& path);

// Gives consecutive images to each host in turn: as many as its slots, and equal shares of the
// rest to hosts without. The result's slots add up to `images`, and none is 0.
std::vector<Host> place_images(const std::vector<Host>& hosts, int images);

}  // namespace cafetto::tools
