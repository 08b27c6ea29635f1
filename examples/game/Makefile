# `make` writes build/n64/game.z64, build/gamecube/game.dol and build/wii/game.dol.
# `make n64`, `make gamecube` or `make wii` writes one.

POLYKILN ?= polykiln
RUNTIME ?= ../../runtime
BUILD ?= build
CLANG ?= clang
LLD ?= ld.lld
UNITS_PER_METRE = 256
CONSOLES = n64 gamecube wii

.PHONY: all clean $(CONSOLES)
.DELETE_ON_ERROR:

all: $(CONSOLES)

clean:
	rm -rf $(addprefix $(BUILD)/,$(CONSOLES))

ifndef CONSOLE

$(CONSOLES):
	$(MAKE) CONSOLE=$@ $(BUILD)/$@/game.$(if $(filter n64,$@),z64,dol)

else

OUT = $(BUILD)/$(CONSOLE)

# The models.

BLOCKS = $(OUT)/lagoon.bin $(OUT)/potter.bin $(OUT)/pot.bin $(OUT)/shadow.bin

$(OUT)/lagoon.bin: lagoon.glb lagoon.json
$(OUT)/lagoon.bin: OPTIONS = --collision --settings lagoon.json $(if $(filter n64,$(CONSOLE)),--share-flat)
$(OUT)/potter.bin: ../character.glb
$(OUT)/pot.bin: pot.glb pot.json
$(OUT)/pot.bin: OPTIONS = --settings pot.json
$(OUT)/shadow.bin: shadow.glb

$(BLOCKS): Makefile
	@mkdir -p $(@D)
	$(POLYKILN) build $(filter %.glb,$^) -t $(CONSOLE) --scale $(UNITS_PER_METRE) $(OPTIONS) -o $@

# The code.

ifeq ($(CONSOLE),n64)
LAYER = n64.c
FOLDERS = common n64 n64/console
MACHINE = --target=mips-unknown-elf -march=mips2 -mabi=32 -mno-abicalls -G0 -mfix4300
else
LAYER = gx.c
FOLDERS = common gx gx/bare gx/console
MACHINE = --target=powerpc-none-eabi -mcpu=750 -I$(RUNTIME)/gx/bare \
          $(if $(filter wii,$(CONSOLE)),-DHW_RVL,-DHW_DOL)
endif

CFLAGS ?= -O2 -Wall -Wextra
COMPILE = $(CLANG) $(MACHINE) $(CFLAGS) -std=c11 -ffreestanding -nostdlibinc -fno-pic \
          -ffp-contract=off -I$(RUNTIME) -I$(OUT) -DUNITS_PER_METRE=$(UNITS_PER_METRE) -MMD -MP -c
LIBRARY = $(foreach folder,$(FOLDERS),$(wildcard $(RUNTIME)/$(folder)/*.[cS]))
OBJECTS = $(patsubst %,$(OUT)/%.o,game.c scene.c $(LAYER) blocks.S) \
          $(LIBRARY:$(RUNTIME)/%=$(OUT)/runtime/%.o)

$(OUT)/runtime/%.o: $(RUNTIME)/%
	@mkdir -p $(@D)
	$(COMPILE) $< -o $@

$(OUT)/%.o: % Makefile
	@mkdir -p $(@D)
	$(COMPILE) $< -o $@

$(OUT)/blocks.S.o: $(BLOCKS)

-include $(wildcard $(OBJECTS:.o=.d))

# The programs. `make n64 IPL3=ipl3_compat.z64` gives the ROM a console's boot block.

$(OUT)/game.dol: $(OBJECTS)
	$(LLD) -T $(RUNTIME)/gx/console/dol.ld --oformat binary -o $@ $^

$(OUT)/linked.z64: $(OBJECTS)
	$(LLD) -T $(RUNTIME)/n64/console/z64.ld --oformat binary -o $@ $^

.PHONY: $(OUT)/game.z64
$(OUT)/game.z64: $(OUT)/linked.z64
	$(POLYKILN) build $< $(if $(IPL3),--ipl3 $(IPL3)) -o $@

endif
