/* Binding a driver's functions at run time. */
#include "gpu/library.h"

#include <dlfcn.h>
#include <string.h>

lk_status lk_library_load(const char *file, const char *const *symbols, void *table) {
    /* There, dlopen() would succeed, and the driver then crash on a second copy of libc. */
    if (!dlsym(RTLD_DEFAULT, "dlopen"))
        return LK_FAIL(LK_ERROR_UNAVAILABLE, "a program linked with -static cannot load %s", file);
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return LK_FAIL(LK_ERROR_UNAVAILABLE, "%s", dlerror());
    for (size_t i = 0; symbols[i]; i++) {
        void *address = dlsym(library, symbols[i]);
        if (!address)
            return LK_FAIL(LK_ERROR_UNAVAILABLE, "%s lacks %s: it is too old", file, symbols[i]);
        memcpy((char *)table + i * sizeof address, (const void *)&address, sizeof address);
    }
    return LK_OK;
}
