#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "trace/action.h"

namespace mpr {

/// Bytes on 64-bit Linux, by id + 1.
inline constexpr std::array<std::uint8_t, 61> datatype_sizes = {0,                                     // -1
                                                                8,  4,  1,  2,  8,  4, 1,  8,  1, 1,   // 0
                                                                2,  4,  8,  8,  16, 4, 1,  1,  2, 4,   // 10
                                                                8,  1,  2,  4,  8,  8, 16, 32, 8, 8,   // 20
                                                                8,  16, 16, 8,  8,  8, 16, 16, 4, 4,   // 30
                                                                8,  16, 8,  16, 16, 4, 2,  4,  8, 16,  // 40
                                                                32, 1,  8,  16, 32, 0, 0,  1,  8, 8};  // 50

constexpr bool is_datatype_id(std::int64_t id) { return id >= -1 && id < std::ssize(datatype_sizes) - 1; }
/// The ids that SimGrid had before tags.
constexpr bool is_early_datatype_id(std::int64_t id) { return id >= 0 && id <= 6; }

constexpr Datatype datatype_of(std::int64_t id) {
  return {static_cast<std::int8_t>(id), datatype_sizes[static_cast<std::size_t>(id + 1)]};
}

inline constexpr Datatype double_datatype = datatype_of(0);

}  // namespace mpr
