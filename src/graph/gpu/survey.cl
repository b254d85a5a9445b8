/* Looks through a matrix of weights or distances, a group for each row. */

/* Past this, whole numbers are no longer all there. */
#define EXACT_BELOW (sizeof(real) == 8 ? 0x1p53F : 0x1p24F)

/* Numbers from `far` on count as none, unless that is 0. Row i is `rows[i]`, if `listed`. */
LK_KERNEL graph_survey(DENSE_ARGUMENTS, lk_long nodes, lk_long far, LK_GLOBAL const int *rows,
                       lk_long listed, LK_GLOBAL row_survey *surveys) {
    LK_SHARED row_survey parts[ROW_ITEMS];
    const dense m = DENSE;
    const lk_long row = listed ? rows[lk_group_x()] : lk_group_x();
    const real limit = far ? (real)far : NO_EDGE;
    row_survey own = {0, 0, 0, 0, 0};
    real highest = 0;
    TEAM_FOR (column, nodes) {
        const real number = given_weight(m, row, column);
        const bool present = number < limit;
        own.present += present;
        own.zeros += number == 0;
        own.fractions += number != rint(number);
        own.doubts += !(number >= 0) || (present && number >= EXACT_BELOW);
        highest = present && number > highest ? number : highest;
    }
    own.highest = (lk_ulong)ceil(fmin(highest, (real)0x1p62F));
    for (int apart = team_size() / 2; apart > 0; apart /= 2) {
        parts[team_member()] = own;
        lk_barrier();
        const row_survey other = parts[team_member() ^ apart];
        own.highest = max(own.highest, other.highest);
        own.present += other.present;
        own.zeros += other.zeros;
        own.fractions += other.fractions;
        own.doubts += other.doubts;
        lk_barrier();
    }
    if (team_member() == 0)
        surveys[lk_group_x()] = own;
}
