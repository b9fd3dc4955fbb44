/* Feeds the core a signal, one time step at a time, and prints its answer for each frame. */
#include "mark1.h"
#include "system.h"

int main(void)
{
    uint8_t answered = 0;
    int to_end_of_frame = MARK1_FRAME;

    if (!mark1_identify(PERCEPTRON)) {
        print("this firmware is for another core\n");
        return 1;
    }
    while (SENSOR_READY) {
        mark1_sample step;
        for (int i = 0; i < MARK1_INPUTS; i++) step.inputs[i] = SENSOR;
        int first = SENSOR; /* 1 if a new recording begins here */
        mark1_feed(PERCEPTRON, &step, MARK1_NO_LABEL, first);

        /* This sensor can wait. With a real converter, go on feeding and poll in between. */
        if (first) to_end_of_frame = MARK1_FRAME;
        if (--to_end_of_frame) continue;
        to_end_of_frame = MARK1_HOP;
        int answer;
        while ((answer = mark1_poll(PERCEPTRON, &answered)) == MARK1_NO_ANSWER) {}
        print(mark1_class_name(answer));
        print("\n");
    }
    return 0;
}
