/* The one scene that every importer fills and every compiler reads. It knows no console.
 *
 * Lengths are metres and Y is up. Front faces run anticlockwise. UV (0, 0) is the top left corner
 * of an image and (1, 1) its bottom right. Colours are linear. Names are printable UTF-8 and never
 * NULL, numbers are finite, and each index is valid or PK_NONE. All lives in the job's arena. */
#pragma once

#include "base/bytes.h"
#include "base/color.h"
#include "base/index.h"
#include "base/tree.h"

typedef struct pk_image {
    const char *name;      /* the file name where there is one, as in "wall.ci4.png" */
    const char *reference; /* the path as the model gives it, or NULL if the image is embedded */
    pk_bytes encoded;      /* an embedded image file */
    pk_pixels pixels;      /* empty until loaded, which happens only to images in use */
} pk_image;

typedef enum pk_wrap { PK_WRAP_REPEAT, PK_WRAP_CLAMP, PK_WRAP_MIRROR } pk_wrap;

/* An image and how it is sampled. */
typedef struct pk_map {
    uint32_t image;
    pk_wrap wrap_u, wrap_v;
    bool nearest;
} pk_map;

typedef enum pk_map_role {
    PK_MAP_COLOR,       /* multiplies `color`, alpha included */
    PK_MAP_OPACITY,     /* folded into the colour map's alpha when images are loaded */
    PK_MAP_SPECULAR,    /* multiplies `specular` */
    PK_MAP_EMISSION,    /* multiplies `emission` */
    PK_MAP_ENVIRONMENT, /* a sphere map, looked up by the normal and added */
    PK_MAP_SECOND,      /* TEXEL1, which only a Fast64 combiner reads */
    PK_MAP_ROLE_COUNT,
} pk_map_role;

typedef enum pk_alpha_mode {
    PK_ALPHA_OPAQUE, /* every alpha is ignored */
    PK_ALPHA_CUTOUT,
    PK_ALPHA_BLEND,
    PK_ALPHA_ADDITIVE,
    /* The file's format cannot say. Loading the images replaces this by what the alphas show. */
    PK_ALPHA_UNSTATED,
} pk_alpha_mode;

/* What the artist meant; each target keeps what it can. */
typedef struct pk_material {
    const char *name;
    pk_color color; /* multiplies the vertex colours */
    pk_map maps[PK_MAP_ROLE_COUNT];
    pk_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool lit, two_sided;
    pk_color specular, emission; /* black for none; their alpha is unused */
    float shininess;             /* a Blinn-Phong exponent */

    /* A live material is one that the game scrolls or recolours. Lowering numbers those in use from
     * 1, and moves what the game can replace of `color` to `live_color`. */
    bool scrolls, recolors;
    uint32_t live_number;
    pk_rgba live_color;

    const char *texture_format;     /* a console's name for it, or NULL to have it chosen */
    int texture_loads;              /* replaces --texture-loads if not 0 */
    const pk_tree *tev_stages;      /* for GX, in place of those that the rest implies; or NULL */
    const struct pk_fast64 *fast64; /* for the N64 and GX, in place of the colours; or NULL */
    const pk_tree *properties;      /* the file's custom properties, or NULL */
} pk_material;

typedef struct pk_influence {
    uint32_t joint; /* an index into the joints of the node's skin, or once lowered a bone */
    float weight;
} pk_influence;

typedef struct pk_mesh {
    const char *name;
    uint32_t vertex_count, triangle_count;
    pk_vec3 *positions;
    pk_vec3 *normals; /* of any length; NULL, or zero at a vertex, where the file has none */
    pk_vec2 *uvs;     /* the set that the material samples, transformed; NULL for none */
    pk_color *colors; /* NULL for white */

    /* `influences_per_vertex` for each vertex. Their weights add up to 1, or are all 0. */
    pk_influence *influences;
    uint32_t influences_per_vertex;

    uint32_t *indices;   /* three for each triangle */
    uint32_t *materials; /* one for each triangle, never PK_NONE */
    uint32_t *nodes;     /* once meshes are merged, the node that each triangle came from */
    uint32_t *subsets;   /* which of the scene's each triangle is in; NULL if it has none */

    /* The angle within which missing normals are smoothed, unless --crease gives one. */
    float crease_degrees;
} pk_mesh;

typedef struct pk_outline_point {
    pk_vec2 at;
    bool is_corner; /* the shape turns sharply here; other points only sample a curve */
} pk_outline_point;

/* A closed loop of at least three points, the last of which joins the first. */
typedef struct pk_contour {
    pk_outline_point *points;
    uint32_t count;
} pk_contour;

/* A flat shape. Its contours cross neither themselves nor each other, though they may touch at a
 * point, and have it on their left: outer ones run anticlockwise and holes clockwise. Curves are
 * flattened to within 1/2000 of the em, or of the drawing's size. */
typedef PK_LIST(pk_contour) pk_outline;

/* What a font says of a prism. The pen is at the outline's origin, on the baseline. */
typedef struct pk_glyph {
    uint32_t character; /* the code point, or a ligature's first; 0 if the prism is no glyph */
    float advance;      /* to the next pen, before kerning */
} pk_glyph;

/* An outline in the XY plane, reaching from Z = -depth / 2 to depth / 2. Its front faces +Z. */
typedef struct pk_prism {
    const char *name;   /* a glyph's character, or an SVG element, as in "path#star" */
    pk_outline outline; /* never empty */
    float depth;
    uint32_t material;
    pk_glyph glyph;
} pk_prism;

/* What the glyphs of a text share. The em is 1 metre. All is 0 if the scene is no text. */
typedef struct pk_font_metrics {
    float ascender, descender; /* from the baseline, so the descender is negative */
    float cap_height, line_height;
    float space_advance; /* a space has no prism */
    /* The reach of the ink over all printable ASCII, whatever the text, and the widest glyph's. */
    float ascii_top, ascii_bottom, ascii_width;
} pk_font_metrics;

static inline float pk_triangle_area(const pk_mesh *mesh, uint32_t triangle)
{
    const uint32_t *corners = &mesh->indices[3 * triangle];
    pk_vec3 first = mesh->positions[corners[0]];
    pk_vec3 normal = pk_cross(pk_subtract(mesh->positions[corners[1]], first),
                              pk_subtract(mesh->positions[corners[2]], first));
    return pk_length(normal) / 2;
}

typedef struct pk_skin {
    uint32_t joint_count;
    uint32_t *joints;      /* nodes */
    pk_mat4 *inverse_bind; /* from the mesh's space to each joint's */
} pk_skin;

typedef enum pk_light_kind { PK_LIGHT_DIRECTIONAL, PK_LIGHT_POINT, PK_LIGHT_SPOT } pk_light_kind;

/* A light sits at its node's origin and shines along its -Z. */
typedef struct pk_light {
    const char *name;
    pk_light_kind kind;
    pk_color color;
    float intensity; /* lux if directional, else candela */
    float range;     /* 0 for no limit */
    float inner_cone_radians, outer_cone_radians;
} pk_light;

/* A light as a console shows it: in model space, with a colour from 0 to 1. */
typedef struct pk_lamp {
    pk_light_kind kind;
    pk_color color;
    pk_vec3 position, direction;
    float reach;        /* the distance at which it has that colour; 0 if it does not fade */
    float cone_degrees; /* from a spot's axis to its edge */
} pk_lamp;

typedef PK_LIST(pk_lamp) pk_lamps;

/* What the settings say, in place of the file's lights and the default ambient light. */
typedef struct pk_stated_lighting {
    bool has_lamps, has_ambient;
    pk_lamps lamps;
    pk_color ambient;
} pk_stated_lighting;

typedef struct pk_node {
    const char *name;
    uint32_t parent;        /* always an earlier node */
    pk_mat4 local;          /* the rest pose, relative to the parent */
    pk_transform transform; /* the same in parts, which tracks replace one by one */
    /* A skinned mesh is placed by its joints alone, whatever its own node's transform. */
    uint32_t mesh, skin, light;
    uint32_t prism; /* only on roots, in reading order, and placed by a translation alone */
    bool is_camera;
    const char *mesh_name;     /* once meshes are merged, the name of the one that was here */
    const pk_tree *properties; /* the file's custom properties, or NULL */
} pk_node;

typedef enum pk_channel { PK_TRANSLATION, PK_ROTATION, PK_SCALE } pk_channel;
typedef enum pk_interpolation { PK_STEP, PK_LINEAR, PK_CUBIC } pk_interpolation;

typedef struct pk_track {
    uint32_t node;
    pk_channel channel;
    pk_interpolation interpolation;
    uint32_t key_count;
    float *times_seconds; /* never falling */
    /* 3 floats a value, or 4 for a rotation. A cubic key is an in-tangent, a value and an
     * out-tangent, as in glTF. */
    float *values;
} pk_track;

typedef struct pk_clip {
    const char *name;
    float duration_seconds;
    PK_LIST(pk_track) tracks;
} pk_clip;

typedef struct pk_bone {
    const char *name;
    uint32_t parent;      /* an earlier bone, or PK_NONE */
    pk_transform rest;    /* relative to the parent */
    pk_mat4 inverse_bind; /* from the lowered mesh's space to the bone's */
} pk_bone;

/* What animates a lowered scene; it has no bones if nothing does. The mesh is then in its bind
 * pose, every vertex has weights, and the joints of its influences are bones. */
typedef struct pk_rig {
    PK_LIST(pk_bone) bones;
    /* The bones that move vertices, and those above them, come first. The rest only have names. */
    uint32_t skinning_count;
    PK_LIST(pk_clip) clips; /* a track's `node` is a bone, and no track merely repeats its rest */
    pk_bytes *packed_clips; /* each as a block holds it */
    bool has_clip_files;    /* the clips stay out of the model's block */
    float size_metres;      /* the longest side in the rest pose, which errors are a share of */
    pk_bounds bounds;       /* of the rest pose and every clip */
} pk_rig;

/* Triangles of a lowered mesh that are drawn, or left out, together. Each subset gets lists that
 * rely on nothing that another's leave behind. */
typedef struct pk_subset {
    uint32_t level;     /* of detail: 0 is the model itself, and one level is drawn at a time */
    float error_metres; /* how far its surface lies from level 0's */
} pk_subset;

typedef struct pk_scene {
    PK_LIST(pk_node) nodes;
    PK_LIST(pk_mesh) meshes;
    PK_LIST(pk_prism) prisms; /* a scene has meshes or prisms, never both */
    pk_font_metrics font;
    PK_LIST(pk_material) materials;
    PK_LIST(pk_image) images;
    PK_LIST(pk_light) lights;
    pk_stated_lighting lighting;
    PK_LIST(pk_skin) skins;
    PK_LIST(pk_clip) clips;
    pk_rig rig; /* takes the place of the skins and the clips when the scene is lowered */
    /* What a simplified mesh was before, which still sets its scale; else NULL. */
    const pk_mesh *full_mesh;
    /* Once lowered: the markers and the collision (level/level.h), and what the scale must fit
     * beside the mesh. Each is NULL if there is none. */
    const struct pk_level *level;
    const pk_bounds *collision_bounds;
    PK_LIST(pk_subset) subsets; /* by rising level; none if the mesh is always drawn whole */
} pk_scene;

/* A lowered scene's mesh, before any simplifying. */
static inline const pk_mesh *pk_full_mesh(const pk_scene *scene)
{
    return scene->full_mesh ? scene->full_mesh : &scene->meshes.items[0];
}

/* Its bounds, in the bind pose. */
static inline pk_bounds pk_model_bounds(const pk_scene *scene)
{
    return pk_bounds_of(pk_full_mesh(scene)->positions, pk_full_mesh(scene)->vertex_count);
}

/* White, lit, opaque and one-sided, with no maps. */
pk_material pk_default_material(const char *name);

/* A root at the origin, with nothing attached. */
pk_node pk_default_node(const char *name);

/* Adds a root that shows one of the scene's prisms. */
void pk_place_prism(pk_arena *arena, pk_scene *scene, uint32_t prism, pk_vec2 at);

/* The joint that vertices with no weights follow. */
uint32_t pk_root_joint(const pk_skin *skin);

/* Adds weight to a vertex's `count` influences. If they are all taken, the lightest loses its
 * joint, and its weight goes to the other. */
void pk_add_influence(pk_influence *influences, uint32_t count, pk_influence added);
