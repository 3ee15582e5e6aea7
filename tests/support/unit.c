#include "support/unit.h"

#include <stdlib.h>

enum {
    TIMEOUT_SECONDS = 60
};

static Suite *suite;

/* A case per test, so that CK_RUN_CASE=NAME picks one. */
void unit_register(const TTest *test, int count)
{
    if (!suite)
        suite = suite_create(test->file);
    TCase *test_case = tcase_create(test->name);
    tcase_set_timeout(test_case, TIMEOUT_SECONDS);
    tcase_add_loop_test(test_case, test, 0, count);
    suite_add_tcase(suite, test_case);
}

int main(void)
{
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
