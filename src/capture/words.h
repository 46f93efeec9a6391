/* Reads the words of a capture buffer, which may lie at any address. */
#ifndef GMM_CAPTURE_WORDS_H
#define GMM_CAPTURE_WORDS_H

#include <stdint.h>
#include <string.h>

static inline uint32_t gmm_word(const void *words, size_t index)
{
    uint32_t word;
    memcpy(&word, (const char *)words + 4 * index, sizeof word);
    return word;
}

static inline uint64_t gmm_word_pair(const void *words, size_t index)
{
    return gmm_word(words, index) | (uint64_t)gmm_word(words, index + 1) << 32;
}

#endif
