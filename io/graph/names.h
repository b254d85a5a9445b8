/* The names of a graph's nodes. While a file is read, each name becomes a 32-bit key: a plain
 * number of up to 8 digits is its own, and any other name gets a negative one from a hash table. */
#ifndef LK_IO_GRAPH_NAMES_H
#define LK_IO_GRAPH_NAMES_H

#include "../number.h"
#include "core/status.h"
#include "lockstep/device.h"

#include <stdatomic.h>

enum {
    LK_PLAIN_DIGITS = 8, /* so that a bit for each such number takes 12 MB at most */
    LK_NUMBER_BYTES = 32 /* a number's text, and what printing it may write past that */
};

typedef struct lk_node_name {
    int32_t node; /* -1 until it is numbered */
    int32_t length;
    char text[]; /* ends in a zero */
} lk_node_name;

typedef struct lk_nodes {
    int64_t nodes;
    int32_t *keys; /* of each node; null if the names are the numbers from `first` on */
    int first;

    uint64_t *words; /* the lk_nodes; the key of each is the complement of its first word's index */
    _Atomic uint64_t *slots; /* a hash above a key; 0 is free */
    int64_t room, slot_count;
    uint64_t seed;
    alignas(64) _Atomic int64_t used; /* apart from what every search reads */
    _Atomic int64_t count;
} lk_nodes;

static inline lk_node_name *lk_nodes_name(const lk_nodes *names, int32_t key) {
    return (lk_node_name *)(names->words + ~key);
}

static inline int32_t lk_nodes_key(const lk_nodes *names, int64_t node) {
    return names->keys ? names->keys[node] : (int32_t)(names->first + node);
}

/* The end of the plain number that `text` starts with, or null. */
static inline const char *lk_plain_read(const char *text, int32_t *key) {
    uint64_t number = 0;
    const char *end = lk_digits_read(text, &number);
    *key = (int32_t)number;
    return end > text && end - text <= (*text == '0' ? 1 : LK_PLAIN_DIGITS) ? end : NULL;
}

/* Makes room for `more` names of `bytes` in all, which threads may then add at once. */
lk_status lk_nodes_reserve(lk_nodes *names, int64_t more, int64_t bytes);

/* A name that is no plain number, and has no zero byte. The 8 bytes after it can be loaded. */
typedef struct lk_new_name {
    const char *text;
    int32_t length;
    uint32_t hash;
} lk_new_name;

lk_new_name lk_nodes_hash(const lk_nodes *names, const char *text, int64_t length);

/* Gives the key of each of these names but those of length 0. Many at once are far quicker, since
 * their waits for memory overlap. */
void lk_nodes_add(lk_nodes *names, const lk_new_name *added, int64_t count, int32_t *keys);

/* Turns the keys of the edges' ends into nodes: in order of value if all names are integers, and
 * else of first appearance. */
lk_status lk_nodes_number(lk_nodes *names, const lk_device *device, int32_t *from, int32_t *to,
                          int64_t edges);

/* Puts `keys` in order of value, and gives each node's new place. */
bool lk_nodes_are_integers(const lk_nodes *names);
lk_status lk_nodes_sort(lk_nodes *names, int32_t *places);

const char *lk_nodes_text(const lk_nodes *names, int64_t node, char buffer[LK_NUMBER_BYTES]);
int64_t lk_nodes_find(const lk_nodes *names, const char *text); /* -1 if there is none */
void lk_nodes_free(lk_nodes *names);

#endif
