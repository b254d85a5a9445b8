/* Steps that a group of work-items shares on a GPU, and that one thread takes alone on the host. */
#ifndef LK_GRAPH_DEFINITION_TEAM_H
#define LK_GRAPH_DEFINITION_TEAM_H

#define GRAPH_NONE 0xFFFFFFFFU /* no node: -1 to a caller, and above all others in a minimum */

#ifdef LK_HOST
#define LK_LOCAL
#define GRAPH_SHARED
#define team_member() 0
#define team_size() 1
#define team_wait()
#define team_read(address) (*(address))
#define lk_count_bits(word) __builtin_popcountll(word)
#define lowest_bit(word) __builtin_ctz(word)

/* Both return the old value. */
LK_INLINE uint team_add(uint *address, uint value) {
    return (*address += value) - value;
}

LK_INLINE uint team_lower(uint *address, uint value) {
    const uint old = *address;
    *address = min(old, value);
    return old;
}
#else
#define GRAPH_SHARED volatile
#define team_member() lk_item_x()
#define team_size() lk_items_x()
#define team_wait() lk_global_barrier()
#define team_read(address) lk_atomic_load(address)
#define team_add(address, value) lk_atomic_add(address, value)
#define team_lower(address, value) lk_atomic_min(address, value)
#define lowest_bit(word) lk_highest_bit((word) & (0 - (word)))
#endif

/* The team's members share the numbers below `count`. */
#define TEAM_FOR(index, count) \
    for (lk_long index = team_member(); (index) < (count); (index) += team_size())

#endif
