/* Matrices and vectors in every wrapping, whole, cut short and damaged. */
#include "support.h"

#include "lockstep/matrix.h"

#include <archive.h>
#include <archive_entry.h>

static const char hermitian[] = "%%MatrixMarket matrix coordinate complex hermitian\n"
                                "% note\n3 3 3\n1 1 1.5 0\n\n3 1 2 -4\n2 3 1D2 .5\n";

static void pack(int filter, int format) {
    struct archive *a = archive_write_new();
    assert_int_equal(archive_write_add_filter(a, filter), ARCHIVE_OK);
    assert_int_equal(archive_write_set_format(a, format), ARCHIVE_OK);
    archive_write_set_bytes_in_last_block(a, 1);
    assert_int_equal(archive_write_open_filename(a, INPUT), ARCHIVE_OK);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, "a/a.mtx");
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, (int64_t)strlen(hermitian));
    assert_int_equal(archive_write_header(a, entry), ARCHIVE_OK);
    assert_int_equal(archive_write_data(a, hermitian, strlen(hermitian)), strlen(hermitian));
    archive_entry_free(entry);
    assert_int_equal(archive_write_free(a), ARCHIVE_OK);
}

/* Whether INPUT is read; if so, it must be as the matrix above. */
static bool reads(void) {
    lk_sparse csr;
    if (lk_matrix_read(INPUT, NULL, &csr) != LK_OK) {
        assert_null(csr.row_indices.data);
        return false;
    }
    const double values[] = {1.5, 0, 2, 4, 100, 0.5, 2, -4, 100, -0.5};
    assert_memory_equal(csr.row_indices.data, ((int64_t[]){0, 2, 3, 5}), 4 * sizeof(int64_t));
    assert_memory_equal(csr.column_indices.data, ((int32_t[]){0, 2, 2, 0, 1}), 5 * sizeof(int32_t));
    assert_memory_equal(csr.values.data, values, sizeof values);
    lk_sparse_destroy(&csr);
    return true;
}

static void a_packed_file_is_right_or_refused(void **) {
    static const int filters[] = {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_XZ,
                                  ARCHIVE_FILTER_ZSTD};
    for (int i = 0; i < 2 * LK_COUNT(filters); i++) {
        pack(filters[i / 2], i % 2 ? ARCHIVE_FORMAT_TAR_GNUTAR : ARCHIVE_FORMAT_RAW);
        assert_true(reads());
        size_t size;
        uint8_t *bytes = load(INPUT, &size);
        for (size_t place = 0; place < size; place++) {
            replace(bytes, place);
            assert_false(reads());
            bytes[place] ^= 4;
            replace(bytes, size);
            if (filters[i / 2] != ARCHIVE_FILTER_ZSTD) /* whose checksum is optional */
                (void)reads();
            bytes[place] ^= 4;
        }
    }
}

static void damaged_text_is_read_or_named(void **) {
    static const char *const texts[] = {
        hermitian, "%%MatrixMarket matrix array integer skew-symmetric\n3 3\n1\n0\n-3\n",
        "%%MatrixMarket matrix coordinate pattern general\n1 4 2\n1 2\n1 4\n",
        "\"\",\"x\"\n\"1\",\"1.5\"\n2,(1+2j)\n", "[1, 2.5e3, inf]"};
    static const char marks[] = "\n\r\"0 9.-e%,\xff"; /* and the NUL */
    for (int i = 0; i < LK_COUNT(texts); i++) {
        for (size_t trial = 0; trial < strlen(texts[i]) * sizeof marks; trial++) {
            char text[sizeof hermitian];
            memcpy(text, texts[i], strlen(texts[i]) + 1);
            text[trial / sizeof marks] = marks[trial % sizeof marks];
            replace(text, strlen(texts[i]));
            lk_sparse csr;
            lk_array vector;
            if (lk_matrix_read(INPUT, NULL, &csr) != LK_OK)
                assert_memory_equal(lk_error_message(), "input:", 6);
            if (lk_vector_read(INPUT, NULL, &vector) != LK_OK)
                assert_memory_equal(lk_error_message(), "input:", 6);
            lk_sparse_destroy(&csr);
            free(vector.data);
        }
    }
}

static void a_long_vector_reads_back(void **) {
    enum {
        LENGTH = 300001
    };
    static double values[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        values[i] = (i - 1000) / 7.0;
    const lk_array vector = lk_array_vector(values, LK_F64, LENGTH);
    lk_device *device;
    assert_int_equal(lk_device_open(&(lk_device_options){"cpu", .threads = 3}, &device), LK_OK);
    for (lk_vector_format format = LK_VECTOR_NPY; format <= LK_VECTOR_MARKET; format++) {
        lk_array found;
        assert_int_equal(lk_vector_write(INPUT, device, &vector, format), LK_OK);
        assert_int_equal(lk_vector_read(INPUT, device, &found), LK_OK);
        assert_int_equal(found.shape[0], LENGTH);
        assert_memory_equal(found.data, values, sizeof values);
        free(found.data);
    }
    lk_device_close(device);
    assert_failure(lk_vector_write(INPUT, NULL, &vector, LK_VECTOR_BY_NAME), LK_ERROR_ARGUMENT,
                   "input: the name must end in .npy");
}

static void pictures_refuse_the_wide_types(void **) {
    double values[2] = {0};
    const lk_array greys = lk_array_image((uint8_t[1]){0}, LK_U8, 1, 1);
    for (lk_type type = LK_S64; type <= LK_C128; type++) {
        const lk_array image = lk_array_image(values, type, 1, 1);
        assert_failure(lk_image_write(NULL, "a.tif", &image), LK_ERROR_ARGUMENT,
                       "a.tif: TIFF takes no");
        assert_int_equal(lk_image_shade(&image, 0, 1, &greys), LK_ERROR_ARGUMENT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_packed_file_is_right_or_refused), TEST(damaged_text_is_read_or_named),
        TEST(a_long_vector_reads_back), TEST(pictures_refuse_the_wide_types)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
