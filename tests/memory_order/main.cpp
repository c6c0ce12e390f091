#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>
#include <iostream>
#include <thread>
#include <vector>

#include "support/settings.hpp"
#include "support/text.hpp"
#include "threaded_job.hpp"

#ifndef IMAGE_LIBRARY
#define IMAGE_LIBRARY ""
#endif

namespace cafetto::memory_order {
namespace {

constexpr std::size_t region_bytes = 16 * mib;

node::Node shared_node(int images, bool spins) {
  const int object = os::create_shared_object();
  node::ControlBlock& control = node::ControlBlock::create(object, images);
  control.oversubscribed = !spins;
  const std::size_t bytes = 2 * region_bytes * static_cast<std::size_t>(images);
  void* memory = mmap(nullptr, bytes + os::huge_page, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {&control,     0,           images, {round_up(address_of(memory), os::huge_page), bytes},
          region_bytes, region_bytes};
}

// The loader gives each file its own static data.
RunImage* load_image(int index) {
  const std::string copy = text("./image-", index, ".so");
  std::filesystem::copy_file(IMAGE_LIBRARY, copy, std::filesystem::copy_options::update_existing);
  void* library = dlopen(copy.c_str(), RTLD_NOW);
  if (library == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<RunImage*>(dlsym(library, "run_image"));
}

void run(const std::vector<std::string>& words) {
  if (words.size() < 3) {
    throw std::runtime_error("Usage: cafetto-threaded-job PROTOCOL IMAGES spin|sleep [relaxed]");
  }
  const auto images = static_cast<int>(parse_number(words[1], "IMAGES", 2, 64));
  const ThreadedJob job{shared_node(images, words[2] == "spin"), words[0], words.size() > 3};
  std::vector<RunImage*> entries;
  entries.reserve(static_cast<std::size_t>(images));
  for (int index = 0; index < images; ++index) entries.push_back(load_image(index));
  std::vector<std::jthread> threads;
  threads.reserve(entries.size());
  for (int index = 0; RunImage * entry : entries) {
    threads.emplace_back([&job, entry, own = index++] {
      if (!entry(job, own)) _exit(2);
    });
  }
}

}  // namespace
}  // namespace cafetto::memory_order

int main(int argc, char** argv) {
  try {
    cafetto::memory_order::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
  std::cout << "PASS\n";
}
