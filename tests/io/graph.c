/* Graph files that are large, damaged, or written and read back. */
#include "support.h"

#include "lockstep/graph_file.h"

#include <unistd.h>

/* A graph that is read has every end in range, and a different name for each node. */
static void assert_sound(lk_graph_file *file) {
    const lk_graph_contents *c = lk_graph_file_contents(file);
    const lk_sparse *edges = &c->graph.edges;
    for (int64_t i = 0; i < edges->row_indices.shape[0]; i++) {
        assert_in_range(((int32_t *)edges->row_indices.data)[i], 0, c->nodes - 1);
        assert_in_range(((int32_t *)edges->column_indices.data)[i], 0, c->nodes - 1);
    }
    for (int64_t node = 0; node < lk_min(c->nodes, 100); node++)
        assert_int_equal(lk_graph_file_find(file, lk_graph_file_name(file, node)), node);
    assert_null(lk_graph_file_name(file, c->nodes));
}

static void damaged_text_is_read_or_named(void **) {
    static const char *const samples[] = {
        "Roads\n\nfrom,to,km\r\n\"a \"\"b\"\", c\",7,1.5\r\n7,\"'=d\",2 # note\n,,\n007,-3,1e2",
        "# list\n1\t2\t3\n20\t123456789012345678901\t4\n3 1 5\n",
        "c roads\np sp 3 2\na 1 2 -7\nc more\na 3 1 9\n",
        "%%MatrixMarket matrix array integer skew-symmetric\n3 3\n1\n2\n3\n",
        "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 0\n3 3 .5\n"};
    static const char marks[] = "\n\r\t ,\"'#-9\0";
    for (int i = 0; i < LK_COUNT(samples); i++) {
        const size_t size = strlen(samples[i]);
        for (size_t change = 0; change < size * sizeof marks; change++) {
            const size_t at = change / sizeof marks, mark = change % sizeof marks;
            char text[128];
            memcpy(text, samples[i], size);
            text[at] = marks[mark];
            replace(text, mark == sizeof marks - 1 ? at : size);
            lk_graph_file *file;
            if (lk_graph_file_read(INPUT, NULL, NULL, NULL, &file) == LK_OK)
                assert_sound(file);
            else
                assert_memory_equal(lk_error_message(), INPUT ":", strlen(INPUT ":"));
            lk_graph_file_close(file);
        }
    }
}

/* Over two blocks of text, so that the table of names grows between threads' turns. */
static void threads_agree_on_many_names(void **) {
    enum {
        EDGES = 250000
    };
    static const char *const styles[] = {"%u", "%u000000000", "node number %u"};
    lk_device *device;
    assert_int_equal(lk_device_open(&(lk_device_options){"cpu", .threads = 4}, &device), LK_OK);
    for (int style = 0; style < LK_COUNT(styles); style++) {
        FILE *text = fopen(INPUT, "w");
        assert_non_null(text);
        for (int i = 0; i < 2 * EDGES; i++) {
            fprintf(text, styles[style], 1 + i * 7919U % 100003 * 3);
            fputc(i % 2 ? '\n' : ',', text);
        }
        assert_int_equal(fclose(text), 0);
        lk_graph_file *file;
        assert_int_equal(lk_graph_file_read(INPUT, device, NULL, NULL, &file), LK_OK);
        const lk_graph_contents *c = lk_graph_file_contents(file);
        const int32_t *ends[] = {c->graph.edges.row_indices.data,
                                 c->graph.edges.column_indices.data};
        assert_int_equal(c->nodes, 100003);
        for (int i = 0; i < 2 * EDGES; i++) {
            char name[32];
            const unsigned rank = i * 7919U % 100003;
            snprintf(name, sizeof name, styles[style], 1 + rank * 3);
            assert_int_equal(ends[i % 2][i / 2], style < 2 ? rank : i % 100003U);
            assert_string_equal(lk_graph_file_name(file, ends[i % 2][i / 2]), name);
        }
        lk_graph_file_close(file);
    }
    lk_device_close(device);
}

static void a_writer_takes_each_row_once(void **) {
    SAVE("a,\"b, c\"\n");
    lk_graph_file *file;
    lk_result_writer *writer;
    assert_int_equal(lk_graph_file_read(INPUT, NULL, NULL, NULL, &file), LK_OK);
    const lk_result_layout layout = {.type = LK_F64};
    const lk_sparse first = {LK_SPARSE_CSR,
                             1,
                             2,
                             lk_array_vector((int64_t[]){0, 1}, LK_S64, 2),
                             lk_array_vector((int32_t[]){1}, LK_S32, 1),
                             lk_array_vector((double[]){12345678901}, LK_F64, 1)};
    lk_sparse second = first, narrow = first;
    second.column_indices.data = (int32_t[]){0};
    second.values.data = (double[]){0.1};
    narrow.columns = 1;
    assert_failure(lk_result_writer_open("d.pbm", NULL, file, &layout, &writer), LK_ERROR_ARGUMENT,
                   "d.pbm: its format cannot hold float64");
    for (int rows = 1; rows <= 2; rows++) {
        assert_int_equal(lk_result_writer_open("d.csv", NULL, file, &layout, &writer), LK_OK);
        assert_int_equal(lk_result_writer_put(writer, 0, NULL, &narrow), LK_ERROR_ARGUMENT);
        assert_int_equal(lk_result_writer_put(writer, 1, NULL, &second), LK_ERROR_ARGUMENT);
        for (int i = 0; i < rows; i++)
            assert_int_equal(lk_result_writer_put(writer, i, NULL, i ? &second : &first), LK_OK);
        assert_int_equal(lk_result_writer_close(writer, true),
                         rows == 2 ? LK_OK : LK_ERROR_ARGUMENT);
        assert_int_equal(access("d.csv", F_OK), rows == 2 ? 0 : -1);
    }
    static const char expected[] = "from,to,distance\na,\"b, c\",12345678901\n\"b, c\",a,0.1\n";
    size_t size;
    assert_memory_equal(load("d.csv", &size), expected, strlen(expected));
    assert_int_equal(size, strlen(expected));
    lk_graph_file_close(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(damaged_text_is_read_or_named),
                                       TEST(threads_agree_on_many_names),
                                       TEST(a_writer_takes_each_row_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
