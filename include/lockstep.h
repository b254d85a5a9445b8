/* Lockstep: accelerated kernels that give the same answer on every device.
 *
 * Open a device, plan once, run many times, destroy. The library never prints, exits or aborts,
 * and touches no GPU until it needs one. File formats are a second library: <lockstep/io.h>. */
#ifndef LOCKSTEP_H
#define LOCKSTEP_H

#include "lockstep/core.h"
#include "lockstep/depth.h"
#include "lockstep/device.h"
#include "lockstep/graph.h"
#include "lockstep/signal.h"
#include "lockstep/sobel.h"
#include "lockstep/spmv.h"
#include "lockstep/stereo.h"

#endif
