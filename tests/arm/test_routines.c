/* runtime/sme_abi.S against libc and the kernel's word, on a CPU with SME or without. */
#include "abi.h"

#include <string.h>
#include <sys/prctl.h>

enum { SIZE = 48 };

static void fill(unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)(200 + i % 251);
}

static bool match_libc(size_t to, size_t from, size_t size)
{
    _Alignas(16) unsigned char ours[2 * SIZE], libcs[2 * SIZE];
    fill(ours, sizeof ours), fill(libcs, sizeof libcs);
    const int sought = 0x100 + ours[to];
    memmove(libcs + to, libcs + from, size);
    memcpy(libcs + SIZE + to, libcs + from, size);
    memset(libcs + from, 0xab, size / 2);
    return EXPECT(__arm_sc_memchr(ours + from, sought, size) == memchr(ours + from, sought, size)) &&
           EXPECT(__arm_sc_memmove(ours + to, ours + from, size) == ours + to) &&
           EXPECT(__arm_sc_memcpy(ours + SIZE + to, ours + from, size) == ours + SIZE + to) &&
           EXPECT(__arm_sc_memset(ours + from, 0x1ab, size / 2) == ours + from) &&
           EXPECT(!memcmp(ours, libcs, sizeof ours));
}

/* All rows but the last are asked for. */
static bool za_goes_in_and_comes_out(size_t bytes)
{
    static _Alignas(16) unsigned char contents[MOST_ZA_BYTES], buffer[MOST_ZA_BYTES];
    const tpidr2_block save = {buffer, bytes - 1};
    const uint64_t has_sme = (uint64_t)3 << 62;
    fill(contents, sizeof contents);
    leave_za_dormant(&(tpidr2_block){contents, bytes}, &save);
    __arm_tpidr2_save();
    const sme_state dormant = __arm_sme_state();
    const bool saved = !memcmp(buffer, contents, save.rows * bytes) && !buffer[save.rows * bytes];
    __arm_za_disable();
    const sme_state off = __arm_sme_state();
    return EXPECT(saved) && EXPECT(dormant.flags == (has_sme | ZA_IS_ON) && dormant.pending == &save) &&
           EXPECT(off.flags == has_sme && !off.pending);
}

static bool do_nothing_without_sme(void)
{
    __arm_tpidr2_save();
    __arm_za_disable();
    const sme_state state = __arm_sme_state();
    return EXPECT(!state.flags && !state.pending);
}

static size_t vector_bytes(int question)
{
    const int answer = prctl(question);
    return answer < 0 ? 0 : answer & PR_SME_VL_LEN_MASK;
}

int main(void)
{
    const size_t streaming_bytes = vector_bytes(PR_SME_GET_VL);
    bool right = streaming_bytes ? za_goes_in_and_comes_out(streaming_bytes) : do_nothing_without_sme();
    right &= EXPECT(__arm_get_current_vg() == vector_bytes(PR_SVE_GET_VL) / 8);
    for (size_t to = 0; to <= 16; to++)
        for (size_t from = 0; from <= 16; from++)
            for (size_t size = 0; size <= SIZE - 16 && right; size++)
                right = match_libc(to, from, size);
    return !right;
}
