/* Partial loads and stores for an ISA that has no masks. */
#ifndef GLASSMM_KERNELS_TEMPLATE_LANEWISE_H
#define GLASSMM_KERNELS_TEMPLATE_LANEWISE_H

GMM_INLINE vector load_first(const element *from, size_t count)
{
    if (count == LANES)
        return load(from);
    vector value = {from[0]};
    GMM_UNROLL
    for (size_t i = 1; i + 1 < LANES; i++)
        if (i < count)
            value[i] = from[i];
    return value;
}

GMM_INLINE void store_first(element *to, vector value, size_t count)
{
    if (count == LANES) {
        store(to, value);
        return;
    }
    GMM_UNROLL
    for (size_t i = 0; i + 1 < LANES; i++)
        if (i < count)
            to[i] = value[i];
}

#endif
