/* Asks the queries of one KIND from a TRIAL that bench_collision wrote, as a Linux program with no
 * library. It fails unless it meets the triangles that the host met. */
#include "query.h"

#ifdef __mips__

__asm__(".data\n.balign 8\ntrial: .incbin \"" TRIAL "\"\n.text");
extern const query trial[];

void __start(void);

void __start(void)
{
    const pk_collision *collision = pk_find_collision(trial + KINDS * MIPS_QUERIES);
    for (int i = KIND * MIPS_QUERIES; i < (KIND + 1) * MIPS_QUERIES; i++)
        if ((float)ask(collision, KIND, &trial[i]).triangle != trial[i].triangle)
            __asm__ volatile("li $4, 1\nli $2, 4001\nsyscall"); /* exit(1) */
    __asm__ volatile("li $4, 0\nli $2, 4001\nsyscall");
}

#endif
