/* The part of QEMU's plugin interface that the stepper uses. QEMU's user-mode packages bring no header. */
#ifndef RUNTIME_STEPPER_QEMU_PLUGIN_H
#define RUNTIME_STEPPER_QEMU_PLUGIN_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* That of QEMU 10.1 and 10.2. A QEMU that has broken with it refuses to load the plugin. */
enum { PLUGIN_INTERFACE_VERSION = 5 };

typedef uint64_t plugin_id;
typedef struct plugin_block plugin_block;
typedef struct plugin_instruction plugin_instruction;
typedef struct plugin_register plugin_register;
typedef struct plugin_scoreboard plugin_scoreboard;

/* A number of which each thread has its own, and which translated code can test without a call. */
typedef struct {
    plugin_scoreboard *board;
    size_t offset;
} plugin_score;

/* Later versions add members, so ask the array for the size of one. */
typedef struct {
    plugin_register *handle;
    const char *name;
} plugin_register_name;

typedef enum { PLUGIN_READS_NOTHING, PLUGIN_READS_REGISTERS } plugin_access;
typedef enum { PLUGIN_IF_EQUAL = 2, PLUGIN_IF_AT_LEAST = 7 } plugin_condition;

#define PLUGIN_EXPORT __attribute__((visibility("default")))
PLUGIN_EXPORT extern int qemu_plugin_version;
PLUGIN_EXPORT int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv);

void qemu_plugin_register_vcpu_init_cb(plugin_id id, void (*callback)(plugin_id, unsigned thread));
void qemu_plugin_register_vcpu_tb_trans_cb(plugin_id id, void (*callback)(plugin_id, plugin_block *));
void qemu_plugin_register_vcpu_syscall_cb(plugin_id id,
                                          void (*callback)(plugin_id, unsigned thread, int64_t number,
                                                           uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                                                           uint64_t, uint64_t, uint64_t));
void qemu_plugin_register_vcpu_insn_exec_cond_cb(plugin_instruction *in,
                                                 void (*callback)(unsigned thread, void *data),
                                                 plugin_access access, plugin_condition condition,
                                                 plugin_score score, uint64_t value, void *data);

size_t qemu_plugin_tb_n_insns(const plugin_block *block);
plugin_instruction *qemu_plugin_tb_get_insn(const plugin_block *block, size_t index);
size_t qemu_plugin_insn_data(const plugin_instruction *in, void *bytes, size_t room);
uint64_t qemu_plugin_insn_vaddr(const plugin_instruction *in);
void *qemu_plugin_insn_haddr(const plugin_instruction *in);
uint64_t qemu_plugin_start_code(void);

GArray *qemu_plugin_get_registers(void);
int qemu_plugin_read_register(plugin_register *handle, GByteArray *appended_to);
bool qemu_plugin_read_memory_vaddr(uint64_t address, GByteArray *to, size_t bytes);

plugin_scoreboard *qemu_plugin_scoreboard_new(size_t bytes);
void qemu_plugin_u64_set(plugin_score score, unsigned thread, uint64_t value);

#endif
