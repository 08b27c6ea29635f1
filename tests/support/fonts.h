/* Unlike fonts from the Debian packages in scripts/packages. */
#pragma once

#define SERIF_FONT "/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf"
#define SANS_FONT "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
#define BOLD_FONT "/usr/share/fonts/opentype/league-spartan/LeagueSpartan-Bold.otf"
#define ROUNDED_FONT "/usr/share/fonts/truetype/comfortaa/Comfortaa-Bold.ttf"
#define SCRIPT_FONT "/usr/share/fonts/opentype/dancingscript/DancingScript-Bold.otf"
#define THIN_FONT "/usr/share/fonts/truetype/dejavu/DejaVuSans-ExtraLight.ttf"
#define VARIABLE_FONT "/usr/share/fonts/truetype/inter-vf/Inter.var.ttf"

/* For an array's braces. */
#define TEST_FONTS SERIF_FONT, SANS_FONT, BOLD_FONT, ROUNDED_FONT, SCRIPT_FONT, VARIABLE_FONT

/* The 95 characters, as --text takes them. */
#define PRINTABLE_ASCII                                                   \
    " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`" \
    "abcdefghijklmnopqrstuvwxyz{|}~"
