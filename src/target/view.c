#include "target/view.h"

#include "base/bytes.h"

#include <stdlib.h>

bool pk_choose_clip(pk_job *job, const pk_clip_list *clips, const char *name, pk_view *view)
{
    if (!name) {
        if (view->time_seconds > 0 && view->clip == PK_NO_CLIP && clips->count)
            view->clip = 0;
        return true;
    }
    view->clip = pk_find_name(name, clips->names, clips->count);
    for (uint32_t i = clips->count; i-- > 0;)
        if (strcmp(clips->names[i], name) == 0)
            view->clip = (int)i;
    if (view->clip < 0 && *name && !name[strspn(name, "0123456789")] &&
        strtoul(name, NULL, 10) < clips->count)
        view->clip = (int)strtoul(name, NULL, 10);
    if (view->clip >= 0)
        return true;
    pk_writer known = {.arena = &job->arena};
    for (uint32_t i = 0; i < clips->count; i++)
        pk_print(&known, "%s'%s'", i ? ", " : ", counting from 0: ", clips->names[i]);
    return pk_fail(job, "there is no clip '%s'; the model has %u%s", name, clips->count,
                   pk_written_text(&known));
}
