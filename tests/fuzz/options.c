/* Whatever options are accepted must come back the same from their printed form. */
#include "schema/options.h"

#include "schema/file_name.h"
#include "support/fuzz.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct options options;
    struct options again;
    struct error error;
    struct buffer printed = {0};
    char *text = strndup((const char *)data, size);
    if (options_parse(&options, text, &error)) {
        options_format(&options, &printed);
        if (!options_parse(&again, buffer_string(&printed), &error) ||
            !options_equal(&options, &again))
            abort();
        options_merge(&again, &options);
        file_name_expand(&printed, options.file, 1, "-tag");
    }
    buffer_free(&printed);
    free(text);
    return 0;
}
