#ifndef GUARDED_H
#define GUARDED_H
#include "beside.h"
#endif
