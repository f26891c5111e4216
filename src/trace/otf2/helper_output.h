#pragma once

namespace mpr::otf2 {

// The helper writes the trace to its standard output, then its diagnostics. Each of those is three fields: a letter
// for the severity, the message and the remedy. Each field starts with the separator, which OTF2's strings cannot hold.

inline constexpr char field_separator = '\0';
inline constexpr char notice_letter = 'n';
inline constexpr char warning_letter = 'w';
inline constexpr char error_letter = 'e';

}  // namespace mpr::otf2
