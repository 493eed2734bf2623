// Checks that libraries load, and that this user may open the GPU.
#include "utils/info/Installation.h"

#include <cstring>
#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <set>
#include <unistd.h>

namespace gfx::info {
namespace {

namespace fs = std::filesystem;
using Notes = std::vector<std::string>;

bool loads(const std::string &Library, const std::string &Role, Notes &Found) {
  if (dlopen(Library.c_str(), RTLD_LAZY | RTLD_LOCAL))
    return true;
  Found.push_back(Role + " does not load: " + dlerror());
  return false;
}

std::set<fs::path> filesIn(const fs::path &Folder) {
  std::error_code Absent;
  return {fs::directory_iterator(Folder, Absent), fs::directory_iterator()};
}

void checkRenderNodes(Notes &Found) {
  bool Any = false;
  for (const fs::path &Node : filesIn("/dev/dri")) {
    if (!Node.filename().string().starts_with("renderD"))
      continue;
    Any = true;
    if (access(Node.c_str(), R_OK | W_OK) != 0)
      Found.push_back("cannot open " + Node.string() + ": " +
                      std::strerror(errno) +
                      "; join its group, usually 'render'");
  }
  if (!Any)
    Found.emplace_back("there is no /dev/dri/renderD*: the kernel drives no "
                       "GPU, or this container was not given one");
}

void examineLevelZero(Notes &Found) {
  bool HasLoader = loads("libze_loader.so.1", "the loader (libze1)", Found);
  bool HasDriver = loads("libze_intel_gpu.so.1", "Intel's driver", Found);
  if (HasLoader || HasDriver)
    checkRenderNodes(Found);
}

/// Each of these files names a driver's library.
std::set<fs::path> listIcdFiles() {
  const char *Setting = std::getenv("OCL_ICD_VENDORS");
  fs::path Vendors = Setting && *Setting ? Setting : "/etc/OpenCL/vendors";
  std::set<fs::path> Files = filesIn(Vendors);
  Files.insert(Vendors);
  std::erase_if(Files, [](auto &Each) { return Each.extension() != ".icd"; });
  return Files;
}

void examineOpenCL(bool HasDevices, Notes &Found) {
  if (!loads("libOpenCL.so.1", "the loader (ocl-icd-libopencl1)", Found))
    return;
  std::set<fs::path> Files = listIcdFiles();
  for (const fs::path &Icd : Files) {
    std::string Library;
    if (!std::getline(std::ifstream(Icd), Library) || Library.empty())
      Found.push_back(Icd.string() + " is empty or cannot be read");
    else if (loads(Library, "the driver in " + Icd.string(), Found) &&
             !HasDevices)
      Found.push_back(Library + " loads, but offers no usable device");
  }
  if (Files.empty() && !HasDevices)
    Found.emplace_back("no driver is installed: there is no .icd file");
}

} // namespace

std::vector<std::string> examineInstallation(std::string_view Backend,
                                             bool HasDevices) {
  Notes Found;
  if (Backend == "opencl")
    examineOpenCL(HasDevices, Found);
  else if (Backend == "level_zero" && !HasDevices)
    examineLevelZero(Found);
  else if (Backend == "cuda" && !HasDevices)
    loads("libcuda.so.1", "NVIDIA's driver", Found);
  return Found;
}

} // namespace gfx::info
