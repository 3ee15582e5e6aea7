#include "agent/trace/review.h"

#include "agent/trace/plan.h"

enum {
    MAX_TYPES = 256
};

struct call {
    const struct site *site;
    struct reach reach;
    bool is_resolved;
};

struct review {
    JNIEnv *jni;
    ARRAY(struct loaded_class) types; /* the class, its superclasses, then their interfaces */
    size_t class_count;
    ARRAY(struct call) calls;
    size_t at; /* among the types */
    bool in_platform, has_work;
    struct reach lambda_reach;
};

static void add_type(struct review *review, jclass class)
{
    struct loaded_class type;
    bool is_new = review->types.count < MAX_TYPES;
    for (size_t i = review->class_count; is_new && i < review->types.count; i++)
        is_new = !(*review->jni)->IsSameObject(review->jni, class, review->types.items[i].class);
    if (is_new && loaded_describe(class, &type) && !array_push(&review->types, type))
        jvm_deallocate(type.signature);
}

static void find_types(struct review *review, jclass class)
{
    for (; class; class = (*review->jni)->GetSuperclass(review->jni, class)) {
        add_type(review, class);
        review->class_count = review->types.count;
    }
    for (size_t i = 0; i < review->types.count; i++) {
        jint count = 0;
        jclass *interfaces = NULL;
        (*trace_jvmti)
            ->GetImplementedInterfaces(trace_jvmti, review->types.items[i].class, &count,
                                       &interfaces);
        for (jint j = 0; j < count; j++)
            add_type(review, interfaces[j]);
        jvm_deallocate(interfaces);
    }
}

static void find_calls(struct review *review, bool in_platform)
{
    sites_lock();
    for (size_t i = 0; i < review->types.count; i++) {
        uint32_t id = holder_at(holder_find(review->types.items[i].name))->first_site;
        for (; id; id = sites[id].next_in_holder) {
            struct reach reach =
                plan_reach_in(in_platform, i ? sites[id].wanted_of_overrides : sites[id].wanted);
            if (reach.rules && !array_push(&review->calls, (struct call){&sites[id], reach, false}))
                break;
        }
    }
    sites_unlock();
}

static void want_implementation(struct review *review, struct method_name method,
                                struct reach reach)
{
    reach = plan_reach_in(review->in_platform, reach);
    if (review->types.items[review->at].is_hidden) {
        reach_merge(&review->lambda_reach, reach);
        return;
    }
    uint32_t id =
        reach.rules ? site_add(holder_add(method.holder), method.name, method.descriptor) : 0;
    struct reach planned = sites[id].planned;
    if (id && reach_merge(&planned, reach)) {
        reach_merge(&sites[id].wanted, reach);
        holder_needs_rewrite(sites[id].holder);
        review->has_work = true;
    }
}

static void resolve_calls(void *context, struct method_name method, jint access)
{
    struct review *review = context;
    for (size_t i = 0; !(access & ACCESS_ABSTRACT) && i < review->calls.count; i++) {
        struct call *call = &review->calls.items[i];
        if (call->is_resolved || !utf8_is(method.name, call->site->name) ||
            !utf8_is(method.descriptor, call->site->descriptor))
            continue;
        /* Of several default methods we want all, rather than work out the most specific. */
        call->is_resolved = review->at < review->class_count;
        want_implementation(review, method, call->reach);
    }
}

/* A lambda's class only forwards, to a method that its pool names. */
static void want_lambda_body(void *context, const struct pool *pool, uint32_t index)
{
    struct review *review = context;
    struct method_name body = pool_method(pool, index);
    if (!body.name.size || memmem(body.holder.bytes, body.holder.size, "$$Lambda", 8))
        return;
    /* A method that is only referred to has other callers, so it is never a root. */
    bool is_lambda = utf8_starts(body.name, "lambda$");
    if (!is_lambda && !rules.follow)
        return;
    struct reach reach = review->lambda_reach;
    reach.roots = is_lambda ? reach.roots : 0;
    bool is_overridable = !is_lambda && !utf8_is(body.name, "<init>");
    plan_want_callee(body, is_overridable, reach);
    struct reach planned =
        sites[site_find(holder_find(body.holder), body.name, body.descriptor)].planned;
    /* Boxing and the like are of no concern, and a body that has its probes needs no more. */
    if (plan_reach_in(utf8_starts(body.holder, "java/lang/"), reach).rules &&
        (is_overridable || reach_merge(&planned, reach)))
        review->has_work = rules.has_urgent_sites = true;
}

bool review_class(JNIEnv *jni, const struct loaded_class *loaded)
{
    struct review review = {.jni = jni};
    if (!loaded_push_frame(jni))
        return false;
    find_types(&review, loaded->class);
    find_calls(&review, loaded_in_platform(jni, loaded));
    for (; review.calls.count && review.at < review.types.count; review.at++) {
        review.in_platform = loaded_in_platform(jni, &review.types.items[review.at]);
        loaded_visit_methods(&review.types.items[review.at], resolve_calls, &review);
    }
    if (review.lambda_reach.rules && strstr(loaded->signature, "$$Lambda"))
        loaded_visit_constants(loaded, want_lambda_body, &review);

    loaded_list_free(jni, &(struct loaded_classes){review.types.items, review.types.count, true});
    array_free(&review.calls);
    return review.has_work;
}
