/* Tells the kinds of record apart, and reads those of instructions and memory. Tarmac has no one standard, so
 * each quirk names a producer that has it. */
#include "inspect/tarmac/scan.h"

enum { DIAGRAM_DIGITS = 32, A64_DIGITS = 8 };

static tarmac_word word_from(tarmac_word w, size_t start)
{
    start = MIN(start, w.length);
    return (tarmac_word){w.text + start, w.length - start};
}

/* Fast Models and gem5 add the physical address: 81000868:000081000868_NS. */
static bool read_address(tarmac_word w, uint64_t *address)
{
    size_t digits = word_hex(w, address);
    return digits && (digits == w.length || w.text[digits] == ':' || w.text[digits] == ')');
}

static bool is_state(tarmac_word w)
{
    return word_is(w, "O") || word_is(w, "A") || word_is(w, "T") || word_is(w, "T16") || word_is(w, "T32") ||
           word_is(w, "X") || word_is(w, "E");
}

/* EL3h uses SP_EL3, and EL3t uses SP_EL0. */
static int stack_of_mode(tarmac_word w)
{
    if (w.length < 4 || !(word_starts(w, "EL") || word_starts(w, "el")) || w.text[2] < '0' ||
        w.text[2] >= '0' + STACK_COUNT)
        return ANY_STACK;
    return w.text[3] == 'h' ? w.text[2] - '0' : 0;
}

/* From the encoding on: a540a1a0 O EL3h_s : LD1W {z0.S},p0/Z,[x13] */
static record_kind finish_instruction(scanner *s, tarmac_word encoding)
{
    tarmac_instruction *in = &s->record->instruction;
    tarmac_word state = scan_word(s);
    uint64_t bits;
    size_t digits = word_hex(encoding, &bits);
    in->encoding = (uint32_t)bits;
    in->is_aarch32 = !word_is(state, "O");
    in->is_fetched = !word_starts(encoding, "----"); /* several cores, after a fault in the fetch */
    if (in->is_fetched &&
        (digits != encoding.length || (digits != A64_DIGITS && !(in->is_aarch32 && digits == 4))))
        return scan_fault(s, encoding.text, "expected the instruction's 8 hexadecimal digits");
    if (!is_state(state))
        return scan_fault(s, state.text, "expected the instruction set: O, A or T");

    tarmac_word mode = scan_word(s); /* Cortex-R5 RTL has only the colon */
    in->stack = stack_of_mode(mode);
    skip_blanks(s);
    s->at += s->at < s->end && *s->at == ':';
    skip_blanks(s);
    in->text = (tarmac_word){s->at, (size_t)(s->end - s->at)};
    return RECORD_INSTRUCTION;
}

/* IT (92353) 80001b08 a540a1a0 O ...     Fast Models, gem5
 * IT (00022a7c:00000006) 00022a7c 48f6 T16 ...     Cortex-M4 and R5 RTL
 * IT (00000000004d6eb8) 54fffea1 O ...     the producer whose unit is `cs` */
static record_kind read_it(scanner *s)
{
    s->record->starts_instruction = true;
    tarmac_word address = scan_word(s), serial = {0};
    if (word_starts(address, "(")) {
        serial = word_from(address, 1);
        address = scan_word(s);
    }
    scanner rest = *s;
    tarmac_word encoding = scan_word(&rest);
    if (serial.length && is_state(encoding)) {
        encoding = address;
        address = serial;
        /* Otherwise a line that has lost its address would run at its serial number. */
        if (serial.length <= A64_DIGITS)
            return scan_fault(s, encoding.text, "expected the instruction's address, then its encoding");
    } else {
        *s = rest;
    }
    if (!read_address(address, &s->record->instruction.pc))
        return scan_fault(s, address.text, "expected the instruction's address");
    return finish_instruction(s, encoding);
}

/* ES (00000000002105d4:d2a00200) O el3h_s: MOV x0,#0x100000 */
static record_kind read_es(scanner *s)
{
    tarmac_word pair = scan_word(s);
    if (word_is(pair, "EXC") || word_is(pair, "Reset")) /* the second from Cortex-A53 RTL */
        return RECORD_ASIDE;
    s->record->starts_instruction = true;
    size_t digits = word_hex(word_from(pair, 1), &s->record->instruction.pc);
    if (!digits || pair.length < digits + 3 || pair.text[0] != '(' || pair.text[digits + 1] != ':' ||
        pair.text[pair.length - 1] != ')')
        return scan_fault(s, pair.text, "expected (address:encoding)");
    return finish_instruction(s, (tarmac_word){pair.text + digits + 2, pair.length - digits - 3});
}

static record_kind read_data(scanner *s, tarmac_word address, unsigned digits)
{
    if (!read_address(address, &s->record->address))
        return scan_fault(s, address.text, "expected the address of the access");
    skip_blanks(s);
    const char *value = s->at;
    if (word_starts((tarmac_word){value, (size_t)(s->end - value)}, "(ABORTED)")) /* Fast Models */
        return RECORD_ASIDE;
    unsigned found = scan_value(s, digits);
    if (found && found != digits)
        return scan_fault(s, value, "the value does not have the size of the access");
    return found ? RECORD_MEMORY : RECORD_BAD;
}

/* LD 00000000000ffab0 00000000 00000400 ........ ........     the byte at the address is on the right */
static record_kind read_diagram(scanner *s, bool is_store)
{
    s->record->is_store = is_store;
    s->record->is_diagram = true;
    return read_data(s, scan_word(s), DIAGRAM_DIGITS);
}

/* MR4 and MW8X (Fast Models, gem5); R08 and W04 (the producer whose unit is `cs`); MNW4___D (Cortex-M and R
 * RTL). Unknown if the type is none of those. */
static record_kind read_access(scanner *s, tarmac_word type)
{
    bool is_bus = word_starts(type, "MN") || word_starts(type, "MS") || word_starts(type, "MC");
    size_t direction = is_bus ? 2 : type.text[0] == 'M', at = direction + 1;
    unsigned bytes = 0;
    for (; at < type.length && is_decimal(type.text[at]) && bytes <= MAX_VECTOR_BYTES; at++)
        bytes = bytes * 10 + (unsigned)(type.text[at] - '0');
    if (at == direction + 1 || (type.text[direction] != 'R' && type.text[direction] != 'W'))
        return RECORD_UNKNOWN;
    if (is_bus) /* only AArch32 cores write these */
        return RECORD_ASIDE;
    if (!bytes || bytes > MAX_VECTOR_BYTES)
        return scan_fault(s, type.text, "an access has 1 to 256 bytes");
    s->record->is_store = type.text[direction] == 'W';
    tarmac_word address = scan_word(s);
    return read_data(s, word_is(address, "X") ? scan_word(s) : address, 2 * bytes);
}

static bool is_aside(tarmac_word type)
{
    /* Branches, exceptions and events; then Fast Models' signals, translations and caches; then the header.
     */
    static const char *const types[] = {"BR",      "E",   "EXC", "FD",  "FI",    "FR",
                                        "SIGNAL:", "TTW", "TTU", "TLB", "CACHE", "Tarmac"};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (type.text[0] == types[i][0] && word_is(type, types[i]))
            return true;
    }
    return false;
}

static record_kind read_type(scanner *s, tarmac_word type)
{
    if (!type.length)
        return RECORD_UNKNOWN;
    if (word_is(type, "R"))
        return scan_register(s);
    if (word_is(type, "IT") || word_is(type, "IS") || word_is(type, "IF"))
        return read_it(s);
    if (word_is(type, "ES"))
        return read_es(s);
    if (word_is(type, "LD") || word_is(type, "ST"))
        return read_diagram(s, type.text[0] == 'S');
    return is_aside(type) ? RECORD_ASIDE : read_access(s, type);
}

static bool is_unit(tarmac_word w)
{
    return word_is(w, "clk") || word_is(w, "ps") || word_is(w, "ns") || word_is(w, "tic") ||
           word_is(w, "cyc") || word_is(w, "cs") || word_is(w, "us") || word_is(w, "ms") ||
           word_is(w, "fs") || word_is(w, "s");
}

/* Returns the word after the time and its unit, which Cortex-M0 RTL joins: 271ns. */
static tarmac_word pass_time(scanner *s, tarmac_word first)
{
    size_t digits = 0;
    while (digits < first.length && (is_decimal(first.text[digits]) || (digits && first.text[digits] == '.')))
        digits++;
    s->record->has_time = digits && (digits == first.length || is_unit(word_from(first, digits)));
    if (!s->record->has_time)
        return first;
    tarmac_word next = scan_word(s);
    return digits == first.length && is_unit(next) ? scan_word(s) : next;
}

/* Neoverse and Cortex-M33 RTL leave LD or ST out of an access's later lines. */
static bool continues_diagram(scanner s, tarmac_word first)
{
    uint64_t address;
    return first.length >= 8 && word_hex(first, &address) == first.length && scan_word(&s).length == 8;
}

static record_kind read_line(scanner *s, bool follows_diagram)
{
    tarmac_record *r = s->record;
    tarmac_word first = scan_word(s);
    if (!first.length || first.text[0] == '#')
        return RECORD_BLANK;
    if (follows_diagram && continues_diagram(*s, first)) {
        r->is_diagram = true;
        return read_data(s, first, DIAGRAM_DIGITS);
    }

    tarmac_word type = pass_time(s, first);
    r->fault = "unknown kind of record";
    r->fault_at = type.text;
    record_kind kind = read_type(s, type);
    if (kind != RECORD_UNKNOWN || r->fault_at != type.text || !r->has_time)
        return kind;

    /* Fast Models with several cores, and gem5, name the processor first. */
    tarmac_word second = scan_word(s);
    kind = read_type(s, second);
    if (kind != RECORD_UNKNOWN)
        r->cpu = type;
    else if (r->fault_at == type.text && g_strstr_len(type.text, (gssize)type.length, "cpu"))
        r->fault_at = second.text;
    return kind;
}

void tarmac_parse(const char *text, const char *end, tarmac_record *r)
{
    bool follows_diagram = r->is_diagram;
    r->is_diagram = r->has_time = r->starts_instruction = r->was_extended = false;
    r->cpu = (tarmac_word){text, 0};
    r->kind = read_line(&(scanner){text, end, r}, follows_diagram);
    if (r->kind == RECORD_BLANK)
        r->is_diagram = follows_diagram;
}
