/* Each thread's latest error message. */
#include "core/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static thread_local char message[LK_MESSAGE_BYTES];

const char *lk_error_message(void) {
    return message;
}

void lk_error_set(const char *format, ...) {
    char text[LK_MESSAGE_BYTES]; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
}
