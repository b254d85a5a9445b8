/* The strokes of each character, for text.c. */
#ifndef LK_IO_PLOT_FONT_H
#define LK_IO_PLOT_FONT_H

/* From the space on. A point is two characters: x from '0', and y from 'a' at the top of a capital
 * to 'm' on the baseline. A capital y makes it the control point of a parabola, and between two of
 * those the curve passes halfway. A space lifts the pen. */
static const char *const glyphs[] = {
    "",                               /* space */
    "0a0i 0l0m",                      /* ! */
    "0a0d 3a3d",                      /* " */
    "3a1m 7a5m 0e8e 0i8i",            /* # */
    "6c5B0B0G6G6L1L0k 3a3n",          /* $ */
    "0c0A4A4F0F0c 6j6H:H:M6M6j 9a1m", /* % */
    "9m2e0A6A6D0G0M7M8g",             /* & */
    "0a0d",                           /* ' */
    "3a0D0L3o",                       /* ( */
    "0a3D3L0o",                       /* ) */
    "3a3g 0b6f 6b0f",                 /* * */
    "0h8h 4d4l",                      /* + */
    "1l1m0o",                         /* , */
    "0h5h",                           /* - */
    "0l1l1m0m0l",                     /* . */
    "5a0n",                           /* / */
    "0f0A7A7f7h7M0M0h0f",             /* 0 */
    "1c4a4m 1m7m",                    /* 1 */
    "0c1A7A7d7F4i0m7m",               /* 2 */
    "0b2A7A7F3f7F7M1M0k",             /* 3 */
    "5m5a0j7j",                       /* 4 */
    "6a1a0g2E7F7M1M0k",               /* 5 */
    "6a0A0h0M7M7F1F0h",               /* 6 */
    "0a7a2m",                         /* 7 */
    "3f0F0A7A7F4f0F0M7M7F3f",         /* 8 */
    "1m7M7f7A0A0H6H7f",               /* 9 */
    "0e0f 0l0m",                      /* : */
    "1e1f 1l1m0o",                    /* ; */
    "7d0h7l",                         /* < */
    "0f7f 0j7j",                      /* = */
    "0d7h0l",                         /* > */
    "0b1A6A6E3G3i 3l3m",              /* ? */
    "8e3E3K8K8e8K;K;A0A0O8o",         /* @ */
    "0m5a:m 2i8i",                    /* A */
    "0m0a3a7A7F3f0f4f8F8M4m0m",       /* B */
    "9c8A0A0M8M9k",                   /* C */
    "0a0m3m9M9A3a0a",                 /* D */
    "7a0a0m7m 0g6g",                  /* E */
    "7a0a0m 0g6g",                    /* F */
    "9c8A0A0M8M9k9g5g",               /* G */
    "0a0m 8a8m 0g8g",                 /* H */
    "0a0m",                           /* I */
    "5a5i5M0M0j",                     /* J */
    "0a0m 7a0h 3f8m",                 /* K */
    "0a0m7m",                         /* L */
    "0m0a5k:a:m",                     /* M */
    "0m0a8m8a",                       /* N */
    "0g0A:A:M0M0g",                   /* O */
    "0m0a3a8A8H3h0h",                 /* P */
    "0g0A:A:M0M0g 6j:n",              /* Q */
    "0m0a3a8A8G3g0g 4g8m",            /* R */
    "7b6A0A0F8G8M1M0k",               /* S */
    "0a8a 4a4m",                      /* T */
    "0a0h0M8M8h8a",                   /* U */
    "0a5m:a",                         /* V */
    "0a3m6c9m<a",                     /* W */
    "0a8m 8a0m",                      /* X */
    "0a4h8a 4h4m",                    /* Y */
    "0a8a0m8m",                       /* Z */
    "3a0a0o3o",                       /* [ */
    "0a5n",                           /* backslash */
    "0a3a3o0o",                       /* ] */
    "0e3a6e",                         /* ^ */
    "0o7o",                           /* _ */
    "0a2c",                           /* ` */
    "1e2D6D6g6m 6h0G0M5M6k",          /* a */
    "0a0m 0g1D7D7M1M0j",              /* b */
    "6e5D0D0M5M6l",                   /* c */
    "7a7m 7g6D0D0M6M7j",              /* d */
    "0h7h7D0D0M5M7l",                 /* e */
    "5a2A2d2m 0d5d",                  /* f */
    "7d7l7Q2Q1p 7g6D0D0M6M7j",        /* g */
    "0a0m 0g1D6D6g6m",                /* h */
    "0d0m 0a0a",                      /* i */
    "2d2n2Q0q 2a2a",                  /* j */
    "0a0m 6d0j 2h6m",                 /* k */
    "0a0k0M2m",                       /* l */
    "0d0m 0g1D5D5g5m 5g6D:D:g:m",     /* m */
    "0d0m 0g1D6D6g6m",                /* n */
    "0h0D7D7M0M0h",                   /* o */
    "0d0q 0g1D7D7M1M0j",              /* p */
    "7d7q 7g6D0D0M6M7j",              /* q */
    "0d0m 0h1D4d",                    /* r */
    "6e5D0D0H6H6M1M0l",               /* s */
    "2a2j2M5m 0d5d",                  /* t */
    "6d6m 6j5M0M0j0d",                /* u */
    "0d3m4m7d",                       /* v */
    "0d2m5e8m:d",                     /* w */
    "0d6m 6d0m",                      /* x */
    "0d4m 7d3o2Q0q",                  /* y */
    "0d6d0m6m",                       /* z */
    "4a2A2H0h2H2O4o",                 /* { */
    "0a0p",                           /* | */
    "0a2A2H4h2H2O0o",                 /* } */
    "0h2E5K7h",                       /* ~ */
    "0b7b7m0m0b",                     /* box */
    "0d0q 6d6m 6j5M0M0j",             /* micro */
};

#endif
