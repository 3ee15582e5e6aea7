/* The input is the words of a command line, separated by NULs; its first byte picks the verb. */
#include "../../tools/sampler/command.h"
#include "support/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    char *text = allocate(size + 1, 1);
    memcpy(text, data, size);
    char **words = (char **)allocate(size + 1, sizeof *words);
    int count = 0;
    for (size_t at = 0; at < size; at += strlen(text + at) + 1)
        words[count++] = text + at;
    size_t verb_count = 1;
    while (verbs[verb_count])
        verb_count++;
    struct command command = {.verb = verbs[data[0] % verb_count]};
    struct error error = {""};
    if (!command_parse(&command, count, words, &error) && !*error.message)
        abort();
    command_free(&command);
    free((void *)words);
    free(text);
    return 0;
}
