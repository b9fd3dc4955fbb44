/* The devices of system.v. */
#include <stdint.h>

#define NVRAM ((uint32_t *)0x10000000)
#define PERCEPTRON ((volatile uint32_t *)0x30000000)

#define DEVICE(n) (((volatile int32_t *)0x20000000)[n])
#define SENSOR DEVICE(0) /* the next word of the log: see sensor_words in run.py and listen.py */
#define SENSOR_READY DEVICE(1)
#define POWER_FAILING DEVICE(2)
#define CHARACTER DEVICE(3)
#define NUMBER DEVICE(4) /* prints in decimal */

static inline void print(const char *text)
{
    while (*text) CHARACTER = *text++;
}
