# `make` builds vehicle-wii.dol, and `make CONSOLE=gamecube` builds vehicle-gamecube.dol.
.SUFFIXES:

CONSOLE ?= wii
POLYKILN ?= polykiln

ifeq ($(strip $(DEVKITPPC)),)
$(error Set DEVKITPPC to the folder of devkitPPC)
endif
include $(DEVKITPPC)/$(CONSOLE)_rules

# Folders are relative to this file. A model x.glb becomes x_bin and x_bin_size in x_bin.h.
TARGET := vehicle-$(CONSOLE)
BUILD := build-$(CONSOLE)
SOURCES := source ../../runtime/gx
MODELS := ../vehicle.glb

CFLAGS = -g -O2 -Wall -Wextra $(MACHDEP) $(INCLUDE)
LDFLAGS = -g $(MACHDEP)
LIBS := $(if $(filter wii,$(CONSOLE)),-lwiiuse -lbte) -logc -lm

# devkitPro's rules write into the current folder, so make starts again inside the build folder.
ifneq ($(BUILD),$(notdir $(CURDIR)))

export OUTPUT := $(CURDIR)/$(TARGET)
export DEPSDIR := $(CURDIR)/$(BUILD)
export VPATH := $(addprefix $(CURDIR)/,$(SOURCES) $(dir $(MODELS)))
export INCLUDE := $(addprefix -I$(CURDIR)/,$(SOURCES) $(BUILD)) -I$(LIBOGC_INC)
export LIBPATHS := -L$(LIBOGC_LIB)
export LD := $(CC)
export CODE_OBJECTS := $(patsubst %.c,%.o,$(notdir $(wildcard $(addsuffix /*.c,$(SOURCES)))))
export MODEL_OBJECTS := $(patsubst %.glb,%.bin.o,$(notdir $(MODELS)))

.PHONY: all clean
all:
	@mkdir -p $(BUILD)
	@$(MAKE) --no-print-directory -C $(BUILD) -f $(CURDIR)/Makefile

clean:
	rm -rf $(BUILD) $(TARGET).elf $(TARGET).dol

else

$(OUTPUT).dol: $(OUTPUT).elf
$(OUTPUT).elf: $(CODE_OBJECTS) $(MODEL_OBJECTS)
$(CODE_OBJECTS): $(MODEL_OBJECTS:.bin.o=_bin.h)

# The depfile names the textures and settings that were read, so changing one rebuilds the model.
.PRECIOUS: %.bin
%.bin: %.glb
	$(POLYKILN) build $< -t $(CONSOLE) -o $@ --depfile $@.d

# bin2o aligns its data to 32 bytes, as a block must be.
%.bin.o %_bin.h: %.bin
	$(bin2o)

-include $(wildcard $(DEPSDIR)/*.d)

endif
