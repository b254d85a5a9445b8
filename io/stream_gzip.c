/* gzip, of any number of members, through ISA-L. libarchive would not verify its checksums. */
#include "stream.h"

#include "core/base.h"
#include "image.h"
#include "isal.h"

typedef struct gzip {
    struct inflate_state inflater;
    struct isal_gzip_header header; /* isal_inflate() would forget one that spans two feeds */
    enum {
        BETWEEN_MEMBERS,
        IN_HEADER,
        IN_DATA
    } place;
    uint8_t feed[LK_STREAM_FEED_BYTES];
} gzip;

/* Zeros may pad a file, as they do a tape's last block. */
static lk_status find_member(gzip *g) {
    struct inflate_state *z = &g->inflater;
    for (; z->avail_in && !*z->next_in; z->avail_in--)
        z->next_in++;
    if (!z->avail_in)
        return LK_OK;
    if (*z->next_in != 0x1f)
        return LK_FAIL(LK_ERROR_FILE, "something else follows the gzip data");
    isal_inflate_reset(z);
    z->crc_flag = ISAL_GZIP_NO_HDR_VER;
    g->header = (struct isal_gzip_header){0};
    g->place = IN_HEADER;
    return LK_OK;
}

static lk_status advance(gzip *g) {
    struct inflate_state *z = &g->inflater;
    if (g->place == BETWEEN_MEMBERS)
        return find_member(g);
    const int result =
        g->place == IN_HEADER ? isal_read_gzip_header(z, &g->header) : isal_inflate(z);
    lk_isal_leave();
    if (result < 0)
        return LK_FAIL(LK_ERROR_FILE, "the gzip data is damaged%s",
                       result == ISAL_INCORRECT_CHECKSUM ? ": its checksum is wrong" : "");
    if (g->place == IN_HEADER && result == ISAL_DECOMP_OK)
        g->place = IN_DATA;
    else if (z->block_state == ISAL_BLOCK_FINISH)
        g->place = BETWEEN_MEMBERS;
    return LK_OK;
}

static lk_status pull(lk_stream *stream, char *data, int64_t size, int64_t *got) {
    gzip *g = stream->state;
    struct inflate_state *z = &g->inflater;
    z->next_out = (uint8_t *)data;
    z->avail_out = (uint32_t)lk_min(size, INT32_MAX);
    for (bool fed = true; !*got && fed;) {
        if (!z->avail_in) {
            int64_t more = 0;
            const lk_status status =
                lk_stream_read(stream->below, (char *)g->feed, sizeof g->feed, &more);
            LK_TRY(more ? LK_OK : status);
            z->next_in = g->feed;
            z->avail_in = (uint32_t)more;
            fed = more > 0;
        }
        const lk_status status = advance(g); /* without input too, for output that it holds */
        *got = (char *)z->next_out - data;
        LK_TRY(status);
    }
    return *got || g->place == BETWEEN_MEMBERS
               ? LK_OK
               : LK_FAIL(LK_ERROR_FILE, "the gzip data is cut short");
}

lk_status lk_stream_start_gzip(lk_stream *stream) {
    gzip *g = stream->state = lk_buffer_allocate(sizeof *g);
    if (!g)
        return LK_ERROR_MEMORY;
    isal_inflate_init(&g->inflater);
    g->place = BETWEEN_MEMBERS;
    stream->pull = pull;
    return LK_OK;
}
