/* Every target gives the reference's answer on every case of a family. */
#include "bench/check.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: agree FAMILY [TARGET...] [CASE...] [--random N SEED] [--verbose]\n"
    "  TARGET  whole parts of a target's name: cpu, cpu:avx2, cuda, opencl:0:tuned, basic\n"
    "  CASE    any part of a case's name: window-31, 16-bit, random-7\n"
    "  --random adds N invented cases, named random-SEED and upwards\n";

enum {
    MAX_WORDS = 64
};

typedef struct session {
    lk_targets targets; /* those to check */
    const char *case_words[MAX_WORDS];
    int case_word_count;
    uint32_t random_count, random_seed;
    bool verbose;
    int passed, failed;
} session;

static const lk_family *family;

static bool parse_number(const char *text, uint32_t *number) {
    char *end = NULL;
    errno = 0;
    const long long value = strtoll(text, &end, 10);
    *number = (uint32_t)value;
    return errno == 0 && end != text && *end == '\0' && value == *number;
}

static bool mark_targets(const lk_targets *targets, const char *word, bool *named) {
    bool any = false;
    for (int i = 0; i < targets->count; i++)
        if (lk_target_matches(&targets->list[i], word))
            any = named[i] = true;
    return any;
}

/* The reference is what the others are compared with, so it is checked only when it is named. */
static void keep_targets(lk_targets *targets, const bool *named, bool any_named) {
    int kept = 0;
    for (int i = 0; i < targets->count; i++) {
        const lk_target *target = &targets->list[i];
        if (any_named ? !named[i] : lk_target_matches(target, "reference"))
            continue;
        if (target->info.available)
            printf("checking %s\n", target->name);
        else
            printf("skipped  %s: %s\n", target->name, target->info.description);
        if (target->info.available)
            targets->list[kept++] = *target;
    }
    targets->count = kept;
}

static bool parse(int argc, char **argv, session *s) {
    bool named[LK_MAX_TARGETS] = {false};
    bool any_named = false;
    for (int i = 2; i < argc; i++) {
        if (strcmp(argv[i], "--random") == 0) {
            if (i + 2 >= argc || !parse_number(argv[i + 1], &s->random_count) ||
                !parse_number(argv[i + 2], &s->random_seed))
                return false;
            i += 2;
        } else if (strcmp(argv[i], "--verbose") == 0) {
            s->verbose = true;
        } else if (argv[i][0] == '-' || s->case_word_count == MAX_WORDS) {
            return false;
        } else if (mark_targets(&s->targets, argv[i], named)) {
            any_named = true;
        } else {
            s->case_words[s->case_word_count++] = argv[i];
        }
    }
    keep_targets(&s->targets, named, any_named);
    return true;
}

static bool is_wanted(const session *s, const lk_case *c) {
    for (int i = 0; i < s->case_word_count; i++)
        if (strstr(c->name, s->case_words[i]))
            return true;
    return s->case_word_count == 0;
}

static void report_failure(session *s, const lk_case *c, const char *target) {
    char text[LK_CASE_TEXT];
    family->describe(c, text);
    printf("FAILED %s on %s\n  %s\n  %s\n", c->name, target, text, lk_error_message());
    s->failed++;
}

static void check_case(session *s, const lk_case *c, uint32_t seed) {
    if (!is_wanted(s, c) || s->targets.count == 0)
        return;
    lk_case unlike = *c;
    unlike.pattern = c->pattern == 0 ? 1 : 0;
    lk_sample sample = {0};
    lk_sample decoy = {0};
    const bool ready = lk_sample_create(family, c, seed, "reference", &sample) == LK_OK &&
                       lk_sample_create(family, &unlike, ~seed, NULL, &decoy) == LK_OK;
    if (!ready)
        report_failure(s, c, "reference");
    for (int i = 0; ready && i < s->targets.count; i++) {
        const lk_target *target = &s->targets.list[i];
        if (s->verbose)
            printf("%s on %s\n", c->name, target->name);
        if (lk_check_target(target, &sample, &decoy, seed))
            s->passed++;
        else
            report_failure(s, c, target->name);
    }
    lk_sample_destroy(&sample);
    lk_sample_destroy(&decoy);
}

int main(int argc, char **argv) {
    static session s;
    setvbuf(stdout, NULL, _IOLBF, 0); /* so that a fault loses no line */
    if (lk_targets_list(false, 0, &s.targets) != LK_OK) {
        fprintf(stderr, "agree: %s\n", lk_error_message());
        return 1;
    }
    family = argc > 1 ? lk_family_find(argv[1]) : NULL;
    if (!family || !parse(argc, argv, &s)) {
        fputs(usage, stderr);
        return 2;
    }
    for (uint32_t i = 0; family->checks[i].name; i++)
        check_case(&s, &family->checks[i], i);
    for (uint32_t i = 0; i < s.random_count; i++) {
        const uint32_t seed = s.random_seed + i;
        char name[32];
        snprintf(name, sizeof name, "random-%u", seed);
        lk_case c;
        family->invent(&(lk_random){.seed = seed}, &c);
        c.name = name;
        check_case(&s, &c, seed);
    }
    printf("%d passed, %d failed\n", s.passed, s.failed);
    return s.failed > 0 || s.passed == 0;
}
