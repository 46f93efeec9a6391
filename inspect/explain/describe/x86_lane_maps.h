/* The maps that x86_shuffles.c names. Each is given a map with the count and size of the form's lanes. */
#ifndef INSPECT_EXPLAIN_DESCRIBE_X86_LANE_MAPS_H
#define INSPECT_EXPLAIN_DESCRIBE_X86_LANE_MAPS_H

#include "inspect/explain/describe/x86.h"

void x86_map_fours(const x86_form *f, x86_lane_map *m);
void x86_map_low_words(const x86_form *f, x86_lane_map *m);
void x86_map_high_words(const x86_form *f, x86_lane_map *m);
void x86_map_twos(const x86_form *f, x86_lane_map *m);
void x86_map_in_turn(const x86_form *f, x86_lane_map *m);
void x86_map_two_and_two(const x86_form *f, x86_lane_map *m);
void x86_map_blocks(const x86_form *f, x86_lane_map *m);
void x86_map_halves(const x86_form *f, x86_lane_map *m);
void x86_map_blend(const x86_form *f, x86_lane_map *m);
void x86_map_unpack_low(const x86_form *f, x86_lane_map *m);
void x86_map_unpack_high(const x86_form *f, x86_lane_map *m);
void x86_map_even(const x86_form *f, x86_lane_map *m);
void x86_map_odd(const x86_form *f, x86_lane_map *m);
void x86_map_align(const x86_form *f, x86_lane_map *m);
void x86_map_align_bytes(const x86_form *f, x86_lane_map *m);
void x86_map_bytes_down(const x86_form *f, x86_lane_map *m);
void x86_map_bytes_up(const x86_form *f, x86_lane_map *m);
void x86_map_low_halves(const x86_form *f, x86_lane_map *m);
void x86_map_high_halves(const x86_form *f, x86_lane_map *m);
void x86_map_new_low_half(const x86_form *f, x86_lane_map *m);
void x86_map_insert(const x86_form *f, x86_lane_map *m);
void x86_map_insert_float(const x86_form *f, x86_lane_map *m);
void x86_map_insert_block(const x86_form *f, x86_lane_map *m);
void x86_map_extract(const x86_form *f, x86_lane_map *m);
void x86_map_extract_block(const x86_form *f, x86_lane_map *m);

#endif
