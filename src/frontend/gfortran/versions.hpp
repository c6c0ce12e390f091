// Which of our libraries serves a version of gfortran.
#pragma once

namespace cafetto {

constexpr int oldest_gfortran = 12;
constexpr int newest_gfortran = 16;

constexpr int gfortran_generation(int major) { return major < 15 ? 12 : major == 15 ? 15 : 16; }

}  // namespace cafetto
