#include "remote.h"

#include "output/text.h"
#include "reception.h"

#include <string.h>
#include <unistd.h>

int remote_command(const struct target *target, enum message_code code, const char *text)
{
    struct error error;
    struct buffer answer = {0};
    int fd = client_request(target, code, text, &answer, &error);
    if (fd >= 0) {
        close(fd);
        char *rest = answer.size ? (char *)buffer_string(&answer) : NULL;
        while (rest && *rest)
            text_print(stdout, "", strsep(&rest, "\n"), "\n");
    }
    buffer_free(&answer);
    return fd >= 0 ? EXIT_SUCCESS : command_failure(&error);
}

int remote_find(const struct command *command, struct target *target, const char **id)
{
    struct error error;
    int64_t number = 0;
    const char *given = command_flag(command, "id");
    if (given && (!quantity_parse(QUANTITY_COUNT, given, &number) || !number))
        return command_misuse(command, "--id takes a number from sampler status, not '%s'", given);
    if (id)
        *id = given ? given : "";
    return target_find(command->operands.items[0], target, &error) ? EXIT_SUCCESS
                                                                   : command_failure(&error);
}

int remote_dump(const struct command *command, const struct target *target, const char *id)
{
    struct error error;
    struct outcome outcome;
    struct buffer answer = {0};
    int status = outcome_plan(&outcome, command);
    if (status == EXIT_SUCCESS) {
        outcome_name(&outcome, target->pid);
        struct reception reception = {
            .socket = client_request(target, MESSAGE_DUMP, id, &answer, &error)};
        if (reception.socket < 0 || !reception_run(reception, &outcome, &error))
            status = command_failure(&error);
    }
    buffer_free(&answer);
    outcome_free(&outcome);
    return status;
}
