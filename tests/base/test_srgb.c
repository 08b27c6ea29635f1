#include "base/srgb.h"
#include "support/support.h"

static void the_table_gives_the_nearest_byte(void **state)
{
    (void)state;
    pk_srgb_encoder encoder;
    pk_make_srgb_encoder(&encoder);
    for (int step = 0; step <= 100000; step++) {
        double linear = step / 100000.0;
        double exact = linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
        assert_near(pk_encode_srgb(&encoder, (float)linear), 255 * exact, 0.501);
    }
    assert_int_equal(pk_encode_srgb(&encoder, -1), 0);
    assert_int_equal(pk_encode_srgb(&encoder, 7), 255);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(the_table_gives_the_nearest_byte)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
