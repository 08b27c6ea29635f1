/* Plays the first clip of BLOCK for FRAMES frames, as a Linux program with no library, so that an
 * emulator can count its instructions. */
#include "../../runtime/common/polykiln_animation.h"

#ifdef __mips__

__asm__(".data\n.balign 8\nblock: .incbin \"" BLOCK "\"\n.text");
extern const char block[];

enum { MOST_BONES = 64 };

void __start(void);

void __start(void)
{
    static pk_animator_bone memory[MOST_BONES];
    static pk_matrix matrices[MOST_BONES];
    pk_animator animator;
    pk_start_animator(&animator, pk_find_skeleton(block), memory);
    pk_play(&animator, pk_clip_at(block, 0), PK_LOOP, 0);
    for (int frame = 0; frame < FRAMES; frame++) {
        pk_advance(&animator, 1.0f / 60);
        if (MAKES_MATRICES)
            pk_skinning_matrices(animator.skeleton, animator.pose, matrices);
    }
    __asm__ volatile("li $4, 0\nli $2, 4001\nsyscall"); /* exit(0) */
}

#endif
