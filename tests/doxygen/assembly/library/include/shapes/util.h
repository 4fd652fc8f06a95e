/// @file
#include <stddef.h>

/// @defgroup memory Memory
/// Getting and giving back.
/// @{
/// Get some.
void* util_alloc(size_t size);
/// How much at most.
#define UTIL_MOST 64
/// A result.
typedef enum { UTIL_OK = 0, /**< Fine. */ UTIL_FAILED = -1 /**< Not fine. */ } util_status;
/// A span.
typedef struct { void* start; /**< Where. */ size_t size; union { int i; float f; } tag; } util_span;
/// @}

/// Give back.
static inline void util_free(void* memory) {}
/// Errors so far.
extern int util_errors;

namespace geo {
/// Reserve.
/// @ingroup memory
void reserve(size_t size);
}
