/* Restores the file `state` into a stand-in for the core, and prints each word that is loaded. */
#include <stdint.h>
#include <stdio.h>

static uint32_t read_register(uint32_t offset);
static void write_register(uint32_t offset, uint32_t value);
#define CORE_READ(core, offset) ((void)(core), read_register(offset))
#define CORE_WRITE(core, offset, value) ((void)(core), write_register(offset, value))
#include "core.h"

static uint32_t read_register(uint32_t offset)
{
    if (offset == CORE_REG_ID) return CORE_ID_VALUE;
    if (offset == CORE_REG_FINGERPRINT) return CORE_FINGERPRINT_VALUE;
    return offset == CORE_REG_SAMPLE ? CORE_SAMPLE_VALUE : 0;
}

static void write_register(uint32_t offset, uint32_t value)
{
    if (offset != CORE_REG_COMMAND && offset != CORE_REG_WEIGHT_ADDRESS
#ifdef CORE_REG_WEIGHT_VECTOR
        && offset != CORE_REG_WEIGHT_VECTOR
#endif
    ) printf("%lu\n", (unsigned long)value);
}

int main(void)
{
    static uint32_t state[CORE_STATE_WORDS];
    size_t words = fread(state, sizeof *state, CORE_STATE_WORDS, fopen("state", "rb"));
    return !(words && core_restore(0, state));
}
