/* Writes an Arm event stream as Tarmac, in the style of Arm's Fast Models. */
#ifndef INSPECT_TARMAC_WRITE_H
#define INSPECT_TARMAC_WRITE_H

#include "inspect/event/event.h"

#include <stdio.h>

/* Takes the whole of a recording, or stops at a failed write, which is left in the stream's error flag. */
stream_state tarmac_write(FILE *stream, event_source *source, GError **error);

/* The options that give the trace's reader this scene: "--shape 2x3x4 --type f32 --at A=0x...". */
char *tarmac_scene_options(const scene *where);

#endif
