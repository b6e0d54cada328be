/* Linux promises more memory than it has, and kills whoever then uses it. A scene is lent only what
 * exists, so that one too large gets a message. */
#ifndef APP_MEMORY_H
#define APP_MEMORY_H

#include <kiseki/core.h>

/* The machine's memory in bytes, or a container's share if that is less. */
size_t app_memory_limit(void);

/* `host` with an allocator that lends at most that much, to all its users and threads together. */
ks_host app_with_memory_limit(ks_host host);

#endif
