#include "import/highlight.h"

/* The Blinn-Phong lobe that matches a microfacet one has the exponent 2 / roughness^4 - 2 (Walter
 * and others, 2007), and its peak is about (exponent + 8) / 8 times the reflectance. From Blender's
 * default roughness up, the highlight is too faint to be worth what it costs a console. */
void pk_set_highlight(pk_material *material, pk_color reflectance, float roughness)
{
    if (roughness >= 0.5f)
        return;
    float alpha = pk_maxf(roughness * roughness, 0.01f);
    material->shininess = pk_clampf(2 / (alpha * alpha) - 2, 1, 128);
    float peak = (material->shininess + 8) / 8;
    material->specular =
        (pk_color){pk_clampf(reflectance.r * peak, 0, 1), pk_clampf(reflectance.g * peak, 0, 1),
                   pk_clampf(reflectance.b * peak, 0, 1), 1};
}

pk_color pk_reflectance(pk_color base, float metallic, float specular)
{
    float metal = pk_clampf(metallic, 0, 1), dielectric = (1 - metal) * 0.04f * specular;
    return (pk_color){dielectric + metal * base.r, dielectric + metal * base.g,
                      dielectric + metal * base.b, 1};
}
