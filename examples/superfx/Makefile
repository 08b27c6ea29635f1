# `make` writes build/letter.sfc.

POLYKILN ?= polykiln
RUNTIME ?= ../../runtime
BUILD ?= build
ASSEMBLE = ca65 -I $(RUNTIME)/superfx $< -o $@

.DELETE_ON_ERROR:

$(BUILD)/letter.sfc: rom.cfg $(BUILD)/main.o $(BUILD)/polykiln.o $(BUILD)/letter.o
	ld65 -C $^ -o $@

$(BUILD)/letter.s: Makefile | $(BUILD)
	$(POLYKILN) build --text K --size 128 -o $@

$(BUILD)/letter.o: $(BUILD)/letter.s
	$(ASSEMBLE)

$(BUILD)/main.o: main.s $(wildcard $(RUNTIME)/superfx/*.inc) | $(BUILD)
	$(ASSEMBLE)

$(BUILD)/polykiln.o: $(RUNTIME)/superfx/polykiln.s $(wildcard $(RUNTIME)/superfx/*.inc) | $(BUILD)
	$(ASSEMBLE)

$(BUILD):
	mkdir -p $@
