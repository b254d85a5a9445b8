/* The scratch folder and the assertions of the file format tests. */
#include "support.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

static char scratch[PATH_MAX];

int enter_scratch(void **) {
    const char *parent = getenv("TMPDIR");
    (void)snprintf(scratch, sizeof scratch, "%s/lockstep-io-XXXXXX", parent ? parent : "/tmp");
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

int leave_scratch(void **) {
    return nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void save(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

/* Some file systems write a file through to the disk if it was truncated. */
void replace(const void *data, size_t size) {
    (void)remove(INPUT);
    save(INPUT, data, size);
}

uint8_t *load(const char *path, size_t *size) {
    static uint8_t bytes[1 << 18];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    *size = fread(bytes, 1, sizeof bytes, file);
    assert_true(feof(file));
    assert_int_equal(fclose(file), 0);
    return bytes;
}

unsigned noise(int x, int y, int channel, int bits) {
    uint32_t hash = (uint32_t)(x + 1009 * y + 100003 * channel + 1) * 2654435761U;
    hash = (hash ^ hash >> 15) * 2654435761U;
    return hash >> (32 - bits);
}

unsigned grey(unsigned red, unsigned green, unsigned blue) {
    const double one = 65536;
    return (unsigned)lround(
        (round(0.299 * one) * red + round(0.587 * one) * green + round(0.114 * one) * blue) / one);
}

unsigned noise_grey(int x, int y, int channels, int bits) {
    const unsigned first = noise(x, y, 0, bits);
    return channels < 3 ? first : grey(first, noise(x, y, 1, bits), noise(x, y, 2, bits));
}

double pixel(const lk_array *image, int64_t x, int64_t y) {
    const void *row = lk_array_row(image, y);
    if (image->type == LK_F32)
        return ((const float *)row)[x];
    return image->type == LK_U8 ? ((const uint8_t *)row)[x] : ((const uint16_t *)row)[x];
}

/* Read in colour, the file has the pixels whose greys are these. */
static void assert_colours_agree(const char *path, const lk_array *image) {
    lk_array colours, greys = *image;
    const size_t bytes = (size_t)(image->shape[0] * lk_array_stride(image, 0));
    greys.data = malloc(bytes);
    assert_int_equal(lk_image_read_colour(path, &colours), LK_OK);
    assert_int_equal(lk_array_repack(NULL, &greys, &colours, NULL), LK_OK);
    assert_memory_equal(greys.data, image->data, bytes);
    free(greys.data);
    free(colours.data);
}

lk_array read_image(const char *path, lk_type type, int rows, int columns) {
    lk_array image;
    if (lk_image_read(path, &image) != LK_OK)
        fail_msg("%s", lk_error_message());
    assert_int_equal(image.type, type);
    assert_int_equal(image.rank, 2);
    assert_int_equal(image.shape[0], rows);
    assert_int_equal(image.shape[1], columns);
    struct stat file;
    if (stat(path, &file) == 0 && S_ISREG(file.st_mode)) /* a pipe can be read only once */
        assert_colours_agree(path, &image);
    return image;
}

void assert_pixels(const char *path, lk_type type, int rows, int columns, const double *pixels) {
    const lk_array image = read_image(path, type, rows, columns);
    for (int i = 0; i < rows * columns; i++) {
        const double found = pixel(&image, i % columns, i / columns);
        if (found != pixels[i] && !(isnan(found) && isnan(pixels[i])))
            fail_msg("%s: (%d, %d) is %g, not %g", path, i % columns, i / columns, found,
                     pixels[i]);
    }
    free(image.data);
}

void assert_upright(int orientation, int rows, int columns, const double *stored) {
    /* The sides on which the stored first row and first column belong, as TIFF lists them. */
    static const char sides[][3] = {"", "TL", "TR", "BR", "BL", "LT", "RT", "RB", "LB"};
    const char *side = sides[orientation];
    const bool turned = side[0] == 'L' || side[0] == 'R';
    const int height = turned ? columns : rows;
    const int width = turned ? rows : columns;
    const lk_array image = read_image(INPUT, LK_U8, height, width);
    for (int i = 0; i < rows * columns; i++) {
        const int x = turned ? i / columns : i % columns;
        const int y = turned ? i % columns : i / columns;
        assert_int_equal(pixel(&image, strchr(side, 'R') ? width - 1 - x : x,
                               strchr(side, 'B') ? height - 1 - y : y),
                         stored[i]);
    }
    free(image.data);
}

void assert_failure(lk_status status, lk_status expected, const char *message) {
    assert_int_equal(status, expected);
    if (strncmp(lk_error_message(), message, strlen(message)) != 0)
        fail_msg("\"%s\" does not start with \"%s\"", lk_error_message(), message);
}

void assert_refused(const char *message) {
    const int errors = dup(STDERR_FILENO);
    const int log = open("printed", O_WRONLY | O_CREAT, 0600);
    assert_int_equal(dup2(log, STDERR_FILENO), STDERR_FILENO);
    lk_array image;
    const lk_status status = lk_image_read(INPUT, &image);
    assert_int_equal(dup2(errors, STDERR_FILENO), STDERR_FILENO);
    assert_int_equal(lseek(log, 0, SEEK_END), 0);
    close(errors);
    close(log);
    assert_failure(status, LK_ERROR_FILE, message);
    assert_null(image.data);
}

void assert_truncations_refused(size_t spare) {
    size_t size;
    load(INPUT, &size);
    for (size -= spare; size-- > 0;) {
        assert_int_equal(truncate(INPUT, (off_t)size), 0);
        assert_refused(INPUT ":");
    }
}
