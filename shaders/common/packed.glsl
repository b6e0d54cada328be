// Comes first in each shader that is also compiled with PACKED: see sums.glsl.
#ifdef PACKED
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#endif
