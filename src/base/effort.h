#pragma once

/* How hard an optimiser searches. Each level is a fixed amount of work, never of time, so that
 * the output does not depend on the machine. */
typedef enum pk_effort { PK_EFFORT_FAST, PK_EFFORT_NORMAL, PK_EFFORT_BEST } pk_effort;
