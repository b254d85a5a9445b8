/* The keywords of the signal family. */
#ifndef LK_PYTHON_SIGNAL_KEYWORDS_H
#define LK_PYTHON_SIGNAL_KEYWORDS_H

#include "options.h"

/* An operation takes the keywords from its row on. */
enum {
    LK_PY_SPECTRUM_ROW = 0,
    LK_PY_FFT_ROW = 4,
    LK_PY_CONVERT_ROW = 7
};

extern const lk_py_option lk_py_signal_keywords[];

#endif
