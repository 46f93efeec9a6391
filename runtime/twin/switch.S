/* glassmm_twin_switch(void **from, void *to) leaves one fiber for another. A fiber is its stack pointer. */
    .text
    .globl glassmm_twin_switch
    .type glassmm_twin_switch, @function
glassmm_twin_switch:
    .irp saved, rbp, rbx, r12, r13, r14, r15
    push %\saved
    .endr
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    .irp saved, r15, r14, r13, r12, rbx, rbp
    pop %\saved
    .endr
    ret
    .size glassmm_twin_switch, . - glassmm_twin_switch

    .section .note.GNU-stack, "", @progbits
