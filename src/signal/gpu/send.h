/* Sending tables to a chain's device. Each gets a buffer that the chain's job owns. */
#ifndef LK_SIGNAL_GPU_SEND_H
#define LK_SIGNAL_GPU_SEND_H

#include "signal/gpu/chain.h"
#include "signal/tables.h"

/* Complex numbers, or just their `real` parts. Null `values` leave the buffer as it is. */
lk_status lk_signal_send_values(const lk_signal_chain *chain, const signal_complex *values,
                                int count, bool real, void **buffer);

/* As signal_load_twiddles() reads them. */
lk_status lk_signal_send_twiddles(const lk_signal_chain *chain, const lk_signal_roots *roots,
                                  const lk_signal_shape *shape, void **buffer);

/* As signal_root() reads them, with a shift of 0. */
lk_status lk_signal_send_roots(const lk_signal_chain *chain, const lk_signal_roots *roots,
                               void **buffer);

#endif
