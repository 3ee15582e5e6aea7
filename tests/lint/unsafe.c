/* One of each thing that must not run in a signal handler, for sigsafe.sh to find. */
#include <stdlib.h>

void *allocate(void);
int count_call(void);
char fixed_array(unsigned char index);
char variable_array(unsigned char index);

static _Thread_local int calls;

void *allocate(void)
{
    return malloc(1);
}

int count_call(void)
{
    return ++calls;
}

char fixed_array(unsigned char index)
{
    volatile char bytes[4096];
    bytes[index] = 1;
    return bytes[index];
}

char variable_array(unsigned char index)
{
    volatile char bytes[index + 1];
    bytes[index] = 1;
    return bytes[index];
}
