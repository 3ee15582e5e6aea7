#include "model/tree.h"
#include "base/random.h"
#include "model/totals.h"
#include "support/unit.h"

enum {
    FUNCTION_COUNT = 6,
    STACK_COUNT = 300,
    MOST_DEPTH = 7
};

/* A function's name is one letter, so a stack is a word. */
static void spell(const struct tree *tree, const struct functions *functions, uint32_t node,
                  char *word)
{
    word[tree->nodes.items[node].depth] = 0;
    for (; node; node = tree->nodes.items[node].parent)
        word[tree->nodes.items[node].depth - 1] =
            function_at(functions, tree->nodes.items[node].function)->name[0];
}

TEST_LOOP(order_and_totals_agree_with_plain_counting, 30)
{
    uint64_t state = (uint64_t)_i;
    struct functions functions = {0};
    for (int i = 0; i < FUNCTION_COUNT; i++)
        functions_add(&functions, (struct function){.name = (char[]){"dafcbe"[i], 0}, .file = ""});
    struct tree tree;
    tree_init(&tree);
    uint64_t self[STACK_COUNT * MOST_DEPTH + 1] = {0};
    struct function_total expected[FUNCTION_COUNT + 1] = {0};
    for (int stack = 0; stack <= _i * STACK_COUNT / 30; stack++) {
        uint32_t node = 0;
        unsigned seen = 0;
        for (uint64_t depth = 1 + random_below(&state, MOST_DEPTH); depth; depth--) {
            uint32_t function = 1 + (uint32_t)random_below(&state, FUNCTION_COUNT);
            node = tree_child(&tree, node, function);
            expected[function].total += !(seen >> function & 1);
            seen |= 1U << function;
        }
        self[node]++;
        expected[tree.nodes.items[node].function].self++;
    }

    uint32_t *order = tree_order(&tree, &functions);
    char words[2][MOST_DEPTH + 1] = {""};
    for (size_t i = 1; i < tree.nodes.count; i++) {
        spell(&tree, &functions, order[i], words[i % 2]);
        ck_assert_str_lt(words[1 - i % 2], words[i % 2]);
    }
    bool *outermost = tree_outermost(&tree, &functions);
    struct function_total *totals = function_totals(&tree, &functions, outermost, self);
    for (int i = 1; i <= FUNCTION_COUNT; i++) {
        ck_assert_uint_eq(totals[i].self, expected[i].self);
        ck_assert_uint_eq(totals[i].total, expected[i].total);
    }
    free(totals);
    free(outermost);
    free(order);
    tree_free(&tree);
    functions_free(&functions);
}
