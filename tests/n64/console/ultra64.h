/* Stands in for the SDK's header of this name, of which generated lists use only the GBI. */
#include "gbi.h"
