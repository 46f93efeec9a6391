#pragma once
#include "deep/guarded.h"
#include <deep/guarded.h>

#define LOG(format, ...) printf("[%d] " format "\n", __LINE__, ##__VA_ARGS__)

static inline void from_header(int x) { printf("header %d at %d\n", x, __LINE__); }
