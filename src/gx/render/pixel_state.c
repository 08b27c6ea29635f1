/* The state of the stages after the transform unit. */
#include "gx/render/state.h"

enum { RED, GREEN, BLUE, ALPHA, NO_CHANNEL = 7, COMPARING_BIAS = 3 };

typedef struct reading {
    pk_job *job;
    const pk_gx_registers *registers;
    const pk_gx_memory *memory;
    pk_gx_shading *shading;
    uint8_t written[4][4]; /* for each component of the TEV's registers */
} reading;

static uint32_t field_of(const reading *read, int address, int field)
{
    return pk_gx_unpack(field, read->registers->bp[address]);
}

static bool refuse(const reading *read, const char *what, int address)
{
    return pk_gx_refuse_state(read->job, what, "BP", address, read->registers->bp[address]);
}

/* Fields that must have one value. */
static bool check_fixed_fields(const reading *read)
{
    enum { ORIGIN = PK_GX_SCREEN_ORIGIN };
    static const struct {
        int address, field;
        uint32_t value;
        const char *otherwise;
    } rules[] = {
        {PK_BP_MODE, PK_BP_INDIRECT_STAGES, 0, "indirect textures"},
        {PK_BP_MODE, PK_BP_FREEZES_DEPTH, 0, "frozen depth"},
        {PK_BP_MODE, PK_BP_MULTISAMPLES, 0, "antialiasing"},
        {PK_BP_SCISSOR_FIRST, PK_BP_SCISSOR_X, ORIGIN, "through a scissor"},
        {PK_BP_SCISSOR_FIRST, PK_BP_SCISSOR_Y, ORIGIN, "through a scissor"},
        {PK_BP_SCISSOR_LAST, PK_BP_SCISSOR_X, ORIGIN + PK_GX_EFB_WIDTH - 1, "through a scissor"},
        {PK_BP_SCISSOR_LAST, PK_BP_SCISSOR_Y, ORIGIN + PK_GX_EFB_HEIGHT - 1, "through a scissor"},
        {PK_BP_SCISSOR_OFFSET, PK_BP_X, ORIGIN / 2, "at an offset"},
        {PK_BP_SCISSOR_OFFSET, PK_BP_Y, ORIGIN / 2, "at an offset"},
        {PK_BP_DEPTH_MODE, PK_BP_DEPTH_FUNCTION, GX_LEQUAL, "this depth function"},
        {PK_BP_BLEND_MODE, PK_BP_USES_LOGIC, 0, "logic operations"},
        {PK_BP_BLEND_MODE, PK_BP_BLEND_SUBTRACTS, 0, "subtractive blending"},
        {PK_BP_BLEND_MODE, PK_BP_WRITES_COLOR, 1, "without writing colour"},
        {PK_BP_PIXEL_CONTROL, PK_BP_PIXEL_FORMAT, GX_PF_RGB8_Z24, "in this pixel format"},
        {PK_BP_FOG_MODE, PK_BP_FOG_FUNCTION, 0, "fog"},
        {PK_BP_DEPTH_TEXTURE, PK_BP_DEPTH_OPERATION, 0, "depth textures"},
        {PK_BP_TEV_SELECT, PK_BP_SWAP_FIRST, GX_CH_RED, "swapped components"},
        {PK_BP_TEV_SELECT, PK_BP_SWAP_SECOND, GX_CH_GREEN, "swapped components"},
        {PK_BP_TEV_SELECT + 1, PK_BP_SWAP_FIRST, GX_CH_BLUE, "swapped components"},
        {PK_BP_TEV_SELECT + 1, PK_BP_SWAP_SECOND, GX_CH_ALPHA, "swapped components"},
    };
    for (size_t i = 0; i < PK_COUNT(rules); i++)
        if (field_of(read, rules[i].address, rules[i].field) != rules[i].value)
            return refuse(read, rules[i].otherwise, rules[i].address);
    return true;
}

/* Textures */

static bool is_at_line(const reading *read, pk_bytes bytes, uint32_t line)
{
    return (size_t)(bytes.data - read->memory->bytes.data) == (size_t)line * PK_GX_ALIGNMENT;
}

static bool is_loaded(const reading *read, const pk_texture *texture, const pk_gx_sampler *sampler)
{
    int image = pk_bp_for_map(PK_BP_TEXTURE_IMAGE, sampler->map);
    int tlut = pk_bp_for_map(PK_BP_TEXTURE_TLUT, sampler->map);
    const pk_gx_registers *registers = read->registers;
    if (!is_at_line(read, texture->texels,
                    registers->bp[pk_bp_for_map(PK_BP_TEXTURE_ADDRESS, sampler->map)]) ||
        texture->width != (int)field_of(read, image, PK_BP_X) + 1 ||
        texture->height != (int)field_of(read, image, PK_BP_Y) + 1 ||
        texture->format->number != (int)field_of(read, image, PK_BP_TEXTURE_FORMAT) ||
        16 * (texture->level_count - 1) < pk_max(sampler->min_lod, sampler->max_lod))
        return false;
    return !texture->palette_format ||
           (texture->palette_format->number == (int)field_of(read, tlut, PK_BP_TLUT_FORMAT) &&
            is_at_line(read, texture->palette,
                       registers->tlut_sources[field_of(read, tlut, PK_BP_TLUT_OFFSET)]));
}

static bool read_sampler(const reading *read, pk_gx_sampler *sampler)
{
    int mode = pk_bp_for_map(PK_BP_TEXTURE_MODE, sampler->map);
    int lod = pk_bp_for_map(PK_BP_TEXTURE_LOD, sampler->map);
    if (field_of(read, mode, PK_BP_ANISOTROPY) || field_of(read, mode, PK_BP_CLAMPS_BIAS) ||
        field_of(read, mode, PK_BP_WRAP_S) > GX_MIRROR ||
        field_of(read, mode, PK_BP_WRAP_T) > GX_MIRROR)
        return refuse(read, "this texture mode", mode);
    sampler->mode = read->registers->bp[mode];
    sampler->lod_bias = (int8_t)field_of(read, mode, PK_BP_LOD_BIAS) >> 1;
    if (field_of(read, mode, PK_BP_MIP_FILTER)) {
        sampler->min_lod = (int)field_of(read, lod, PK_BP_MIN_LOD);
        sampler->max_lod = (int)field_of(read, lod, PK_BP_MAX_LOD);
    }
    for (uint32_t i = 0; i < read->memory->image_count; i++) {
        sampler->image = &read->memory->images[i];
        if (is_loaded(read, sampler->image->texture, sampler))
            return true;
    }
    return refuse(read, "a texture that the model does not hold",
                  pk_bp_for_map(PK_BP_TEXTURE_ADDRESS, sampler->map));
}

/* Its number, or -1 on failure. Stages that read a map at one coordinate share a sampler. */
static int find_sampler(const reading *read, uint32_t order, int order_address)
{
    pk_gx_shading *shading = read->shading;
    pk_gx_sampler wanted = {.map = (int)pk_gx_unpack(PK_BP_ORDER_MAP, order),
                            .coordinate = (int)pk_gx_unpack(PK_BP_ORDER_COORDINATE, order)};
    for (int i = 0; i < shading->sampler_count; i++)
        if (shading->samplers[i].map == wanted.map &&
            shading->samplers[i].coordinate == wanted.coordinate)
            return i;
    if (wanted.coordinate >= shading->coordinate_count)
        refuse(read, "from a coordinate that is not generated", order_address);
    else if (shading->sampler_count == GX_MAX_TEXMAP)
        refuse(read, "more than eight texture samples", order_address);
    else if (read_sampler(read, &wanted)) {
        shading->samplers[shading->sampler_count] = wanted;
        return shading->sampler_count++;
    }
    return -1;
}

/* The TEV */

static int constant_plane(const reading *read, int value)
{
    pk_gx_shading *shading = read->shading;
    int index = 0;
    while (index < shading->constant_count && shading->constants[index] != value)
        index++;
    shading->constants[index] = (int16_t)value;
    shading->constant_count = pk_max(shading->constant_count, index + 1);
    return PK_GX_CONSTANT_PLANES + index;
}

/* Of a register or a constant, which is two words: red and alpha, then blue and green. */
static int component_of(const uint32_t words[2], int component)
{
    enum { SIGN = 1 << 10 };
    int field =
        component == RED || component == BLUE ? PK_BP_TEV_FIRST_VALUE : PK_BP_TEV_SECOND_VALUE;
    return (int)(pk_gx_unpack(field, words[component == GREEN || component == BLUE]) ^ SIGN) - SIGN;
}

/* A selection is a number of eighths, a constant colour, or one component of one. */
static int selected_constant(const reading *read, int selection, int component)
{
    static const uint8_t eighths[GX_TEV_KCSEL_K0] = {255, 223, 191, 159, 128, 96, 64, 32};
    if (selection < GX_TEV_KCSEL_K0)
        return eighths[selection];
    int named = selection / 4 - 4;
    return component_of(&read->registers->tev_constants[selection % 4 * 2],
                        named < 0 ? component : named) &
           255;
}

/* Where a stage's texel and channel are; negative for zeros. */
typedef struct stage_inputs {
    int texture_planes, channel_planes, constant;
} stage_inputs;

/* `input` is one of GX_CC_*, in which odd ones below GX_CC_ONE name an alpha. */
static uint8_t input_plane(const reading *read, stage_inputs stage, int input, int component)
{
    if (input == GX_CC_KONST)
        return constant_plane(read, selected_constant(read, stage.constant, component));
    if (input >= GX_CC_ONE)
        return constant_plane(read, input == GX_CC_ONE ? 255 : input == GX_CC_HALF ? 128 : 0);
    if (input % 2)
        component = ALPHA;
    if (input >= GX_CC_TEXC) {
        int planes = input >= GX_CC_RASC ? stage.channel_planes : stage.texture_planes;
        return planes < 0 ? constant_plane(read, 0) : planes + component;
    }
    if (read->written[input / 2][component])
        return PK_GX_REGISTER_PLANES + input / 2 * 4 + component;
    const uint32_t *initial = &read->registers->bp[PK_BP_TEV_RED_ALPHA + input / 2 * 2];
    return constant_plane(read, component_of(initial, component));
}

static pk_gx_operation read_operation(reading *read, stage_inputs stage, uint32_t control,
                                      int component)
{
    static const int fields[2][4] = {{PK_BP_COLOR_A, PK_BP_COLOR_B, PK_BP_COLOR_C, PK_BP_COLOR_D},
                                     {PK_BP_ALPHA_A, PK_BP_ALPHA_B, PK_BP_ALPHA_C, PK_BP_ALPHA_D}};
    static const uint8_t alpha_inputs[] = {GX_CC_APREV, GX_CC_A0,   GX_CC_A1,    GX_CC_A2,
                                           GX_CC_TEXA,  GX_CC_RASA, GX_CC_KONST, GX_CC_ZERO};
    uint8_t planes[4];
    for (int i = 0; i < 4; i++) {
        int input = (int)pk_gx_unpack(fields[component == ALPHA][i], control);
        planes[i] =
            input_plane(read, stage, component == ALPHA ? alpha_inputs[input] : input, component);
    }
    uint32_t output = pk_gx_unpack(PK_BP_TEV_OUTPUT, control);
    read->written[output][component] = true;
    read->shading->result[component] = PK_GX_REGISTER_PLANES + 4 * output + component;
    return (pk_gx_operation){
        planes[0], planes[1], planes[2], planes[3], read->shading->result[component], control};
}

static bool find_stage_inputs(const reading *read, int stage, stage_inputs *inputs)
{
    int address = PK_BP_TEV_ORDER + stage / 2;
    uint32_t order = field_of(read, address, pk_bp_order_of(stage));
    int channel = (int)pk_gx_unpack(PK_BP_ORDER_CHANNEL, order);
    if (channel >= read->shading->channel_count && channel != NO_CHANNEL)
        return refuse(read, "from a channel that is not in use", address);
    *inputs = (stage_inputs){-1, channel == NO_CHANNEL ? -1 : PK_GX_CHANNEL_PLANES + 4 * channel};
    if (!pk_gx_unpack(PK_BP_ORDER_SAMPLES, order))
        return true;
    int sampler = find_sampler(read, order, address);
    inputs->texture_planes = PK_GX_SAMPLER_PLANES + 4 * sampler;
    return sampler >= 0;
}

/* Alpha comes last, so a colour that reads a register's alpha has that of the stage before. */
static bool read_stage(reading *read, int stage)
{
    int alpha = PK_BP_TEV_ALPHA + 2 * stage;
    if (read->registers->bp[PK_BP_TEV_INDIRECT + stage])
        return refuse(read, "indirect textures", PK_BP_TEV_INDIRECT + stage);
    if (field_of(read, alpha, PK_BP_CHANNEL_SWAP) || field_of(read, alpha, PK_BP_TEXTURE_SWAP))
        return refuse(read, "swapped components", alpha);
    stage_inputs inputs = {0};
    if (!find_stage_inputs(read, stage, &inputs))
        return false;
    for (int component = RED; component <= ALPHA; component++) {
        int address = component == ALPHA ? alpha : PK_BP_TEV_COLOR + 2 * stage;
        int selector = component == ALPHA ? PK_BP_ALPHA_CONSTANT : PK_BP_COLOR_CONSTANT;
        if (field_of(read, address, PK_BP_TEV_BIAS) == COMPARING_BIAS)
            return refuse(read, "a stage that compares", address);
        inputs.constant = (int)field_of(read, PK_BP_TEV_SELECT + stage / 2,
                                        pk_gx_shifted(selector, stage % 2 * 10));
        read->shading->operations[4 * stage + component] =
            read_operation(read, inputs, read->registers->bp[address], component);
    }
    return true;
}

/* Tests and blending */

/* A function has one bit each for less, equal and greater. */
static bool compare(uint32_t function, uint32_t value, uint32_t reference)
{
    return function & (value < reference ? GX_LESS : value == reference ? GX_EQUAL : GX_GREATER);
}

static void read_alpha_test(uint32_t test, pk_gx_shading *shading)
{
    uint32_t logic = pk_gx_unpack(PK_BP_ALPHA_LOGIC, test);
    for (uint32_t alpha = 0; alpha < 256; alpha++) {
        bool first = compare(pk_gx_unpack(PK_BP_ALPHA_FUNCTION0, test), alpha,
                             pk_gx_unpack(PK_BP_ALPHA_REFERENCE0, test));
        bool second = compare(pk_gx_unpack(PK_BP_ALPHA_FUNCTION1, test), alpha,
                              pk_gx_unpack(PK_BP_ALPHA_REFERENCE1, test));
        bool outcomes[] = {first && second, first || second, first != second, first == second};
        shading->alpha_passes[alpha] = outcomes[logic];
        shading->tests_alpha |= !outcomes[logic];
    }
}

static bool is_drawn_factor(int factor)
{
    return factor <= GX_BL_ONE || factor == GX_BL_SRCALPHA || factor == GX_BL_INVSRCALPHA;
}

static bool read_output(const reading *read)
{
    pk_gx_shading *shading = read->shading;
    read_alpha_test(read->registers->bp[PK_BP_ALPHA_TEST], shading);
    bool is_late = shading->tests_alpha && !field_of(read, PK_BP_PIXEL_CONTROL, PK_BP_EARLY_DEPTH);
    shading->tests_depth = field_of(read, PK_BP_DEPTH_MODE, PK_BP_DEPTH_TESTS);
    /* With the test off, nothing is written either. */
    bool writes_depth =
        shading->tests_depth && field_of(read, PK_BP_DEPTH_MODE, PK_BP_DEPTH_WRITES);
    shading->writes_depth_early = writes_depth && !is_late;
    shading->writes_depth_late = writes_depth && is_late;
    shading->blends = field_of(read, PK_BP_BLEND_MODE, PK_BP_BLENDS);
    shading->source_factor = (int)field_of(read, PK_BP_BLEND_MODE, PK_BP_SOURCE_FACTOR);
    shading->destination_factor = (int)field_of(read, PK_BP_BLEND_MODE, PK_BP_DESTINATION_FACTOR);
    return !shading->blends ||
           (is_drawn_factor(shading->source_factor) &&
            is_drawn_factor(shading->destination_factor)) ||
           refuse(read, "these blend factors", PK_BP_BLEND_MODE);
}

bool pk_gx_read_shading(pk_job *job, const pk_gx_registers *registers, const pk_gx_memory *memory,
                        pk_gx_shading *shading)
{
    reading read = {job, registers, memory, shading};
    *shading = (pk_gx_shading){
        .culls_front = field_of(&read, PK_BP_MODE, PK_BP_CULL_FRONT),
        .culls_back = field_of(&read, PK_BP_MODE, PK_BP_CULL_BACK),
        .channel_count = (int)field_of(&read, PK_BP_MODE, PK_BP_CHANNEL_COUNT),
        .coordinate_count = (int)field_of(&read, PK_BP_MODE, PK_BP_TEXGEN_COUNT),
        .stage_count = (int)field_of(&read, PK_BP_MODE, PK_BP_LAST_STAGE) + 1,
    };
    if (shading->channel_count > PK_GX_CHANNELS || shading->coordinate_count > GX_MAXCOORD)
        return refuse(&read, "this many channels or coordinates", PK_BP_MODE);
    for (int i = 0; i < 2 * shading->coordinate_count; i++)
        shading->texel_scales[i / 2][i % 2] =
            (float)field_of(&read, PK_BP_S_SCALE + i, PK_BP_LAST_TEXEL) + 1;
    for (int stage = 0; stage < shading->stage_count; stage++)
        if (!read_stage(&read, stage))
            return false;
    return check_fixed_fields(&read) && read_output(&read);
}
