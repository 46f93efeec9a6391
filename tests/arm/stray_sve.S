/* A program that would trap on a CPU with SME but no SVE: its second cntd runs outside streaming mode. */
    .arch armv8-a+sme+sve
    .text
    .globl _start
_start:
product_begins:
    smstart
    cntd x1
    smstop
    cntd x2
product_ends:
    mov x0, #0
    mov x8, #93 /* exit */
    svc #0
