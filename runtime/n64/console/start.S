/* The entry point. The linker script gives the stack and the memory that starts as zeros. */
    .set noreorder
    .section .text.start, "ax"

    .equ FPU_USABLE, 1 << 29
    .equ WIDE_FPU_REGISTERS, 1 << 26
    .equ FLUSH_DENORMALS, 1 << 24

    .globl pk_console_start
pk_console_start:
    mfc0 $t0, $12
    li $t1, FPU_USABLE | WIDE_FPU_REGISTERS
    or $t0, $t0, $t1
    li $t1, WIDE_FPU_REGISTERS
    xor $t0, $t0, $t1
    mtc0 $t0, $12

    la $t0, pk_zeros_start
    la $t1, pk_zeros_end
1:  beq $t0, $t1, 2f
    addiu $t0, $t0, 4
    b 1b
    sw $zero, -4($t0)

2:  li $t0, FLUSH_DENORMALS
    ctc1 $t0, $31
    la $sp, pk_stack_top - 16       /* a callee may store its four arguments there */
    jal main
    nop
3:  b 3b
    nop
