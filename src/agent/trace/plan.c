#include "agent/trace/plan.h"

#include "agent/trace/rules.h"
#include "classfile/callees.h"
#include "schema/event_types.h"

enum {
    MAX_SUPERTYPES_SEARCHED = 64
};

struct method_plan {
    uint32_t site;
    struct reach followed; /* with which its callees were last wanted */
};

struct annotation_search {
    uint64_t among, found;
    bool is_intrinsic;
};

static void note_annotation(void *context, struct utf8 type)
{
    struct annotation_search *search = context;
    if (search->among)
        search->found |= rules_matching_annotation(search->among, type);
    search->is_intrinsic |= utf8_is(type, "jdk/internal/vm/annotation/IntrinsicCandidate") ||
                            utf8_is(type, "jdk/internal/HotSpotIntrinsicCandidate");
}

static struct annotation_search search_annotations(const struct class_file *file,
                                                   struct cursor attributes, uint64_t among)
{
    struct annotation_search search = {.among = among};
    visit_annotations(file, attributes, note_annotation, &search);
    return search;
}

/* The compiler's own forwarding methods are followed through, and not shown. */
static bool forwards(const struct class_method *method)
{
    return method->access & ACCESS_BRIDGE ||
           (method->access & ACCESS_SYNTHETIC && utf8_starts(method->name, "access$"));
}

struct reach plan_reach_in(bool in_platform, struct reach reach)
{
    reach.rules &= in_platform ? rules.in_platform : rules.active;
    reach.roots &= reach.rules;
    return reach;
}

void plan_want_callee(struct method_name callee, bool is_virtual, struct reach reach)
{
    if (!is_virtual)
        reach = plan_reach_in(utf8_starts(callee.holder, "java/"), reach);
    if (!reach.rules || utf8_starts(callee.holder, "["))
        return;
    uint32_t id = site_add(holder_add(callee.holder), callee.name, callee.descriptor);
    if (!id)
        return;
    rules.has_wanted_sites = true;
    bool grew = reach_merge(&sites[id].wanted, reach);
    bool overrides_grew = is_virtual && reach_merge(&sites[id].wanted_of_overrides, reach);
    if (grew || overrides_grew)
        site_needs_review(id, overrides_grew);
}

struct caller {
    const struct class_file *file;
    bool is_constructor;
    struct reach below;
};

static void want_callee(void *context, struct method_name callee, bool is_virtual)
{
    const struct caller *caller = context;
    bool delegates = caller->is_constructor && utf8_is(callee.name, "<init>") &&
                     (utf8_equal(callee.holder, caller->file->name) ||
                      utf8_equal(callee.holder, caller->file->super_name));
    if ((caller->below.levels || delegates) &&
        !(delegates && utf8_is(callee.holder, "java/lang/Object")))
        plan_want_callee(callee, is_virtual, caller->below);
}

static void note_supertypes(const struct class_file *file)
{
    uint32_t id = holder_add(file->name), count = 0;
    struct cursor interfaces = file->interfaces;
    uint32_t *types = id && !holder_at(id)->supertypes
                          ? calloc(cursor_left(&interfaces) / 2 + 2, sizeof *types)
                          : NULL;
    if (!types)
        return;
    for (struct utf8 type = file->super_name; type.size;
         type = pool_class(&file->pool, take_u16(&interfaces)))
        types[count++] = holder_add(type);
    holder_at(id)->supertypes = types;
}

/* What is wanted of overrides, by the supertypes that are known by name. The review finds the rest,
 * at the price of a retransformation. */
static struct reach reach_from_above(uint32_t holder, struct utf8 name, struct utf8 descriptor)
{
    struct reach reach = {0};
    uint32_t types[MAX_SUPERTYPES_SEARCHED] = {holder}, count = 1;
    for (uint32_t i = 0; i < count; i++) {
        reach_merge(&reach, sites[site_find(types[i], name, descriptor)].wanted_of_overrides);
        for (const uint32_t *above = holder_at(types[i])->supertypes;
             above && *above && count < COUNT_OF(types); above++)
            types[count++] = *above;
    }
    return reach;
}

static struct reach inherited_reach(const struct class_file *file,
                                    const struct class_method *method)
{
    if (method->access & (ACCESS_STATIC | ACCESS_PRIVATE))
        return (struct reach){0};
    return reach_from_above(holder_find(file->name), method->name, method->descriptor);
}

static void want_lambda(void *unused, struct method_name implemented, struct method_name body)
{
    (void)unused;
    if (utf8_starts(body.name, "lambda$"))
        plan_want_callee(body, false,
                         reach_from_above(holder_find(implemented.holder), implemented.name,
                                          implemented.descriptor));
}

/* A name with a star picks the classes itself, and would draw in far more than it says. */
static void want_implementations(const struct class_file *file, const struct class_method *method,
                                 uint64_t matched)
{
    uint64_t roots = 0;
    FOR_EACH_RULE (i, matched) {
        const struct trace_pattern *pattern = &rules.list[i].pattern;
        roots |= (uint64_t)(pattern->is_annotation || !strchr(pattern->glob, '*')) << i;
    }
    rules.implemented |= roots;
    plan_want_callee((struct method_name){file->name, method->name, method->descriptor}, true,
                     (struct reach){roots, 1, roots});
}

static void match_methods(const struct class_file *file, bool in_platform)
{
    struct buffer title = {0};
    put_class_title(&title, file->name);
    uint64_t by_annotation = rules_for_annotations();
    uint64_t by_name = rules_that_may_match(rules.active & ~by_annotation, buffer_string(&title));
    uint64_t of_class = search_annotations(file, file->attributes, by_annotation).found;
    for (size_t i = 0; (by_name || by_annotation) && i < file->methods.count; i++) {
        const struct class_method *method = &file->methods.items[i];
        uint64_t matched = rules_matching_method(by_name, buffer_string(&title), method->name) |
                           search_annotations(file, method->attributes, by_annotation).found |
                           (method->access & ACCESS_SYNTHETIC ? 0 : of_class);
        if (!matched || forwards(method))
            continue;
        uint32_t id = site_add(holder_add(file->name), method->name, method->descriptor);
        if (!id)
            continue;
        sites[id].matched |= matched;
        rules.in_platform |= in_platform ? matched : 0;
        FOR_EACH_RULE (rule, matched) {
            rules.list[rule].has_matched = true;
        }
        if (method->access & ACCESS_ABSTRACT)
            want_implementations(file, method, matched);
    }
    buffer_free(&title);
}

/* True when it wanted callees, some of which may be in this same class. */
static bool plan_method(const struct class_file *file, const struct class_method *method,
                        bool in_platform, struct method_plan *plan)
{
    struct reach reach = plan_reach_in(in_platform, inherited_reach(file, method));
    plan->site = reach.rules ? site_add(holder_add(file->name), method->name, method->descriptor)
                             : site_find(holder_find(file->name), method->name, method->descriptor);
    struct site *site = &sites[plan->site];
    if (!plan->site)
        return false;
    reach_merge(&reach, plan_reach_in(in_platform, site->wanted));
    site->matched |= forwards(method) ? 0 : reach.roots;
    reach_merge(&reach, (struct reach){site->matched, rules.follow + 1, site->matched});
    site->is_news |= reach_merge(&site->planned, reach);
    if (!reach_merge(&plan->followed, reach))
        return false;
    struct caller caller = {file, site->is_constructor, reach};
    caller.below.levels -= reach.levels && !forwards(method);
    caller.below.roots = forwards(method) ? reach.roots : 0;
    if (!caller.below.levels && !caller.is_constructor)
        return false;
    visit_callees(file, method, want_callee, &caller);
    site->awaits_callees = true;
    holder_at(site->holder)->awaits_callees |= forwards(method);
    rules.has_urgent_sites |= forwards(method);
    return true;
}

/* The probes call the first, and the others switch the current thread under them. */
static bool would_confuse_probes(const struct class_file *file, const struct class_method *method)
{
    return (utf8_is(file->name, "java/lang/Thread") && utf8_is(method->name, "threadId")) ||
           utf8_starts(file->name, "java/lang/VirtualThread") ||
           utf8_starts(file->name, "jdk/internal/vm/Continuation");
}

static bool takes_probes(const struct class_file *file, const struct class_method *method,
                         struct site *site)
{
    const char *obstacle = method->access & ACCESS_NATIVE       ? "it is native"
                           : method->access & ACCESS_ABSTRACT   ? "it is abstract"
                           : would_confuse_probes(file, method) ? "the probes depend on it"
                                                                : NULL;
    site->has_code = !obstacle;
    if (method->access & ACCESS_ABSTRACT && site->matched & rules.implemented)
        obstacle = "it is abstract, so its implementations are traced";
    if (obstacle && site->matched)
        site_set_state(site, TRACED_LEFT_ALONE, obstacle);
    return !obstacle && !forwards(method) && !site->is_dropped;
}

bool plan_class(const struct class_file *file, bool in_platform, struct probe_request *requests)
{
    match_methods(file, in_platform);
    struct reach overriding = {.rules = rules.follow ? rules.active : rules.implemented};
    if (plan_reach_in(in_platform, overriding).rules) {
        note_supertypes(file);
        visit_lambdas(file, want_lambda, NULL);
    }
    if (!holder_find(file->name))
        return false;
    struct method_plan *plans = calloc(file->methods.count + 1, sizeof *plans);
    if (!plans)
        return false;
    for (bool again = true; again;) {
        again = false;
        for (size_t i = 0; i < file->methods.count; i++)
            again |= plan_method(file, &file->methods.items[i], in_platform, &plans[i]);
    }
    bool any = false;
    for (size_t i = 0; i < file->methods.count; i++) {
        struct site *site = &sites[plans[i].site];
        if (!plans[i].followed.rules || !takes_probes(file, &file->methods.items[i], site))
            continue;
        if (site->is_constructor)
            site->super_holder = holder_add(file->super_name);
        requests[i].site = plans[i].site;
        any = true;
    }
    free(plans);
    return any;
}

void plan_done(const struct class_file *file, const struct probe_request *requests,
               const char *obstacle)
{
    for (size_t i = 0; i < file->methods.count; i++) {
        struct site *site = &sites[requests[i].site];
        if (!requests[i].site)
            continue;
        const char *refusal = obstacle ? obstacle : refusal_text(requests[i].refusal);
        site->has_probes |= !*refusal;
        site_update(site);
        if (!site->planned.levels || site->is_dropped)
            continue;
        if (*refusal)
            site_set_state(site, TRACED_LEFT_ALONE, refusal);
        else
            site_set_state(
                site, site->matched ? TRACED_MATCHED : TRACED_FOLLOWED,
                search_annotations(file, file->methods.items[i].attributes, 0).is_intrinsic
                    ? "it is an intrinsic, so compiled code may skip its probes"
                    : "");
    }
}
