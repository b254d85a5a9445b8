/* The closure's definition, for host code. */
#ifndef LK_GRAPH_BITS_H
#define LK_GRAPH_BITS_H

#include "gpu/prelude/host.h"

#include "graph/definition/team.h"

#include "graph/definition/bits.h"

#include "graph/definition/agenda.h"

#include "graph/definition/spread.h"

#endif
