/* Reading a Matrix Market file into CSR. */
#include "market.h"

#include <inttypes.h>
#include <unistd.h>

/* A file of one line may declare any size, and Linux ends a process that touches too much. */
lk_status lk_market_check_memory(const lk_market *market) {
    const double needed = 8 * (2 * (double)market->rows + (double)market->columns);
    const double present = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (present > 0 && needed > present)
        return LK_FAIL(LK_ERROR_MEMORY,
                       "a product of size %" PRId64 "x%" PRId64
                       " takes %.1f GB without any entries, and this machine has %.1f",
                       market->rows, market->columns, needed / 1e9, present / 1e9);
    return LK_OK;
}

static lk_status read_matrix(lk_text *text, const lk_device *device, lk_market *market,
                             lk_sparse *csr) {
    if (!text->stream->head_bytes)
        return LK_FAIL(LK_ERROR_FILE, "the file is empty");
    bool found;
    LK_TRY(lk_market_find_banner(text, &found));
    if (!found)
        return LK_FAIL(LK_ERROR_FILE, "not Matrix Market, which starts with a banner such as "
                                      "\"%%%%MatrixMarket matrix coordinate real general\"");
    LK_TRY(lk_market_read_header(text, market));
    LK_TRY(lk_market_read_entries(text, device, market));
    LK_TRY(lk_market_check_memory(market));
    LK_TRY(lk_market_expand(device, market));
    const lk_sparse coo = lk_market_coordinates(market);
    return lk_sparse_compress(device, &coo, csr);
}

lk_status lk_market_read(const char *path, const lk_device *device, const lk_run *run,
                         lk_sparse *csr, bool *unended) {
    if (!csr)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the matrix to read into is missing");
    *csr = (lk_sparse){0};
    lk_text text;
    lk_market market = {0};
    lk_status status = lk_text_open(path, LK_MARKET_EXTENSIONS, &text);
    text.run = run;
    if (status == LK_OK)
        status = read_matrix(&text, device, &market, csr);
    lk_table_free(&market.entries);
    *unended = text.unended && market.entries.count;
    return lk_text_close(&text, status);
}

lk_status lk_matrix_read(const char *path, const lk_device *device, lk_sparse *csr) {
    bool unended;
    return lk_market_read(path, device, NULL, csr, &unended);
}
