/* The A64 decoder: LLVM turns bytes into text, and the rest of this folder reads the text. */
#include "inspect/decode/backend.h"
#include "inspect/decode/a64/resolve.h"

#include <dlfcn.h>
#include <string.h>

/* Loaded when first needed: linking 120 MB of library would slow the start of every command. */
#define LLVM_LIBRARY "libLLVM.so.19.1"

enum { INSTRUCTION_BYTES = 4 };

typedef struct {
    /* As in llvm-c/Disassembler.h. */
    void *(*create)(const char *triple, const char *cpu, const char *features, void *info, int tag_type,
                    void *operand_callback, void *symbol_callback);
    size_t (*disassemble)(void *context, const uint8_t *bytes, uint64_t available, uint64_t pc, char *text,
                          size_t size);
    void (*dispose)(void *context);

    void *context;
    a64_scratch scratch;
} disassembler;

/* ISO C has no cast from an object pointer to a function pointer. */
static bool find(void *library, const char *name, void *function)
{
    void *found = dlsym(library, name);
    memcpy(function, &found, sizeof found);
    return found != NULL;
}

static bool start_llvm(disassembler *d)
{
    static const char *const initialisers[] = {
        "LLVMInitializeAArch64TargetInfo",
        "LLVMInitializeAArch64TargetMC",
        "LLVMInitializeAArch64Disassembler",
    };
    void *library = dlopen(LLVM_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (!library || !find(library, "LLVMCreateDisasmCPUFeatures", &d->create) ||
        !find(library, "LLVMDisasmInstruction", &d->disassemble) ||
        !find(library, "LLVMDisasmDispose", &d->dispose))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(initialisers); i++) {
        void (*initialise)(void);
        if (!find(library, initialisers[i], &initialise))
            return false;
        initialise();
    }
    d->context = d->create("aarch64-linux-gnu", "", "+all", NULL, 0, NULL, NULL);
    return d->context != NULL;
}

static void *open_a64(GError **error)
{
    g_autofree disassembler *d = g_new0(disassembler, 1);
    if (start_llvm(d))
        return g_steal_pointer(&d);
    const char *reason = dlerror();
    (void)fail(error, "cannot decode Arm instructions without LLVM 19 (%s): install the package libllvm19",
               reason ? reason : LLVM_LIBRARY " has no AArch64 disassembler");
    return NULL;
}

static void close_a64(void *state)
{
    disassembler *d = state;
    d->dispose(d->context);
    g_free(d);
}

static bool read_a64(void *state, instruction *in, const uint8_t *bytes, size_t available)
{
    disassembler *d = state;
    char text[160];
    if (available < INSTRUCTION_BYTES ||
        !d->disassemble(d->context, bytes, INSTRUCTION_BYTES, in->pc, text, sizeof text))
        return false;
    g_strstrip(g_strdelimit(text, "\t", ' '));

    a64_meaning *m = g_new(a64_meaning, 1);
    a64_interpret(text, m);
    in->length = INSTRUCTION_BYTES;
    in->mnemonic = m->statement.mnemonic;
    in->flow = m->flow;
    in->operands = m;
    if (m->flow == FLOW_JUMP || m->flow == FLOW_BRANCH || m->flow == FLOW_CALL)
        in->destination = a64_target(m, in->pc);

    /* LLVM shows a branch's distance, but a reader wants to know where it leads. */
    char *distance = in->destination ? strrchr(text, '#') : NULL;
    in->text = distance ? g_strdup_printf("%.*s0x%" G_GINT64_MODIFIER "x", (int)(distance - text), text,
                                          in->destination)
                        : g_strdup(text);
    return true;
}

static bool effects_a64(void *state, const instruction *in, const registers *before, GArray *operands)
{
    disassembler *d = state;
    return a64_resolve(in->operands, in->pc, before, &d->scratch, operands);
}

const decoder_backend a64_backend = {open_a64, close_a64, read_a64, effects_a64};
