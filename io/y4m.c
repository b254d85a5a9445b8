/* Y4M video: a line of parameters, and then for each frame a line and its planes. */
#include "core/base.h"
#include "formats.h"
#include "image.h"
#include "output.h"
#include "samples.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    LINE_BYTES = 4096,
    SKIP_BYTES = 64 << 10
};

static const char frame_mark[] = "FRAME\n";

/* The planes after the luma, and the pixels across and down that share a sample of them. A name
 * comes before any that it starts with. */
typedef struct sampling {
    const char *name;
    int planes, across, down;
} sampling;

static const sampling samplings[] = {
    {"420jpeg", 2, 2, 2},  {"420mpeg2", 2, 2, 2}, {"420paldv", 2, 2, 2},
    {"420", 2, 2, 2},      {"411", 2, 4, 1},      {"422", 2, 2, 1},
    {"444alpha", 3, 1, 1}, {"444", 2, 1, 1},      {"mono", 0, 1, 1},
};

/* The line ends in a space and is all printable. One that is too long starts with "?". */
static lk_status read_line(lk_input *input, char line[LINE_BYTES]) {
    const bool got = fgets(line, LINE_BYTES, input->stream);
    if (!got || feof(input->stream))
        return LK_FAIL(LK_ERROR_FILE, "%s", lk_input_shortfall(input));
    const bool whole = strchr(line, '\n');
    for (char *c = line; *c; c++)
        *c = (char)(*c == '\n' || *c == '\r' ? ' ' : *c >= ' ' && *c <= '~' ? *c : '?');
    line[0] = (char)(whole ? line[0] : '?');
    return LK_OK;
}

/* Each parser returns what follows the text that it took, or null. */
static const char *parse_number(const char *text, int *number) {
    const size_t digits = strspn(text, "0123456789");
    const long long value = digits > 0 && digits <= 10 ? strtoll(text, NULL, 10) : -1;
    *number = (int)lk_clamp(value, 0, INT32_MAX);
    return value == *number ? text + digits : NULL;
}

static const char *parse_ratio(const char *text, int ratio[2]) {
    text = parse_number(text, &ratio[0]);
    return text && *text == ':' ? parse_number(text + 1, &ratio[1]) : NULL;
}

/* As in "420jpeg", "422p10" and "mono16". */
static const char *parse_colours(const char *text, const sampling **found, int *bits) {
    for (const sampling *s = samplings; s < samplings + LK_COUNT(samplings); s++) {
        if (strncasecmp(text, s->name, strlen(s->name)) != 0)
            continue;
        *found = s;
        text += strlen(s->name);
        text = *text ? parse_number(text + (*text == 'p' || *text == 'P'), bits) : text;
        return *bits >= 8 && *bits <= 16 ? text : NULL;
    }
    return NULL;
}

static lk_status parse_parameter(const char *word, lk_video *video, const sampling **colours) {
    const char *rest = "";
    int side = 0;
    if (*word == 'W' || *word == 'H') {
        rest = parse_number(word + 1, &side);
        *(*word == 'W' ? &video->columns : &video->rows) = side;
    } else if (*word == 'F' || *word == 'A') {
        rest = parse_ratio(word + 1, *word == 'F' ? video->rate : video->aspect);
    } else if (*word == 'C') {
        rest = parse_colours(word + 1, colours, &video->bits);
    } else if (!*colours && strncmp(word, "XYSCSS=", 7) == 0) { /* what came before C */
        rest = parse_colours(word + 7, colours, &video->bits);
    } else if (*word == 'I' && strchr("ptb", word[1])) {
        video->interlacing = word[1];
    }
    if (!rest || *rest)
        return LK_FAIL(LK_ERROR_FILE, "the Y4M parameter \"%.32s\" is not understood", word);
    return LK_OK;
}

static int64_t luma_bytes(const lk_video *video) {
    return video->rows * video->columns * lk_divide_up(video->bits, 8);
}

lk_status lk_y4m_read_header(lk_input *input, lk_y4m *y4m) {
    char line[LINE_BYTES], *position = NULL;
    lk_video *video = &y4m->video;
    const sampling *colours = NULL;
    video->bits = 8;
    input->line = 1;
    LK_TRY(read_line(input, line));
    if (strncmp(line, "2 ", 2) != 0)
        return LK_FAIL(LK_ERROR_FILE, "the header is not a line that starts with YUV4MPEG2");
    for (char *word = strtok_r(line + 2, " ", &position); word;
         word = strtok_r(NULL, " ", &position))
        LK_TRY(parse_parameter(word, video, &colours));
    LK_TRY(lk_image_check_size(video->rows, video->columns));
    input->line = 0;
    colours = colours ? colours : &samplings[0];
    y4m->other_bytes = colours->planes * lk_divide_up(video->rows, colours->down) *
                       lk_divide_up(video->columns, colours->across) * lk_divide_up(video->bits, 8);
    struct stat file;
    if (fstat(fileno(input->stream), &file) == 0 && S_ISREG(file.st_mode))
        video->frames = (file.st_size - ftello(input->stream)) /
                        ((int64_t)strlen(frame_mark) + luma_bytes(video) + y4m->other_bytes);
    return LK_OK;
}

static lk_status read_planes(lk_input *input, const lk_y4m *y4m, const lk_array *frame) {
    char line[LINE_BYTES], skipped[SKIP_BYTES];
    LK_TRY(read_line(input, line));
    if (strncmp(line, "FRAME ", 6) != 0)
        return LK_FAIL(LK_ERROR_FILE, "it does not start with FRAME, so the header's size or "
                                      "colour space does not fit the data");
    LK_TRY(lk_input_read(input, frame->data, (size_t)luma_bytes(&y4m->video)));
    for (int64_t left = y4m->other_bytes; left > 0; left -= SKIP_BYTES)
        LK_TRY(lk_input_read(input, skipped, (size_t)lk_min(left, SKIP_BYTES)));
    const lk_samples stored = {LK_NUMBER_UNSIGNED, (int)lk_type_size(frame->type),
                               !LK_LITTLE_ENDIAN, UINT16_MAX};
    return lk_samples_decode(stored, frame->data, frame->shape[0] * frame->shape[1]);
}

lk_status lk_y4m_read_frame(lk_input *input, lk_y4m *y4m, const lk_array *frame, bool *ended) {
    *ended = ungetc(getc(input->stream), input->stream) == EOF && !ferror(input->stream);
    if (*ended)
        return y4m->frames_read ? LK_OK : LK_FAIL(LK_ERROR_FILE, "the video has no frames");
    y4m->frames_read++;
    const lk_status status = read_planes(input, y4m, frame);
    return status == LK_OK
               ? LK_OK
               : LK_FAIL(status, "frame %" PRId64 ": %s", y4m->frames_read, lk_error_message());
}

lk_status lk_y4m_put_header(FILE *stream, const lk_video *video, const lk_array *like) {
    return lk_output_print(
        stream,
        LK_Y4M_SIGNATURE "2 W%" PRId64 " H%" PRId64 " F%d:%d I%c A%d:%d Cmono XCOLORRANGE=FULL\n",
        like->shape[1], like->shape[0], video->rate[0], video->rate[1],
        video->interlacing ? video->interlacing : '?', video->aspect[0], video->aspect[1]);
}

lk_status lk_y4m_put_frame(FILE *stream, const lk_array *frame) {
    LK_TRY(lk_output_put(stream, frame_mark, strlen(frame_mark)));
    return lk_npy_put_values(stream, frame);
}
