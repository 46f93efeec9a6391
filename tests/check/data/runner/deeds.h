/* What `act` in deeds.c can be asked to do. */
enum {
    NOTHING,
    ECHO,
    LOCATE,
    STORE,
    KNOWN_REGISTERS,
    STORE_LOCKED,
    COPY,
    POKE_IN_THREAD,
    OVERFLOW,
    OVERFLOW_IN_THREAD,
    JUMP,
    SPIN,
    EXIT,
    ASSERT,
    READ_STACK,
    ROUND_UP,
    CLOBBER
};
