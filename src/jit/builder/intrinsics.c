/* Finding a method's intrinsic. */
#include "jit/builder/intrinsics.h"
#include "jit/builder/builder.h"
#include "vm/loader.h"
#include <string.h>

static struct hash_table table;
static pthread_once_t table_once = PTHREAD_ONCE_INIT;

static void fill_table(void)
{
    const struct intrinsic *lists[] = {
        number_intrinsics,      object_intrinsics,   array_intrinsics,  string_intrinsics,
        marker_intrinsics,      search_intrinsics,   coding_intrinsics, base64_intrinsics,
        big_integer_intrinsics, checksum_intrinsics, digest_intrinsics, cipher_intrinsics};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const struct intrinsic *each = lists[i]; each->name; each++)
            hash_table_add(&table, symbol_of(each->name)->hash, (void *)each);
    }
}

static bool stands_for(const void *item, const void *key)
{
    const struct intrinsic *intrinsic = item;
    const struct method *method = key;
    return strcmp(intrinsic->name, method->name->text) == 0 &&
           strcmp(intrinsic->class_name, method->holder->name->text) == 0 &&
           (!intrinsic->descriptor || strncmp(intrinsic->descriptor, method->descriptor->text,
                                              strlen(intrinsic->descriptor)) == 0);
}

static const struct intrinsic *find_intrinsic(const struct method *method)
{
    pthread_once(&table_once, fill_table);
    const struct intrinsic *found = hash_table_find(&table, method->name->hash, method, stands_for);
    return found && (!found->is_available || found->is_available()) ? found : NULL;
}

struct arm begin_special_case(struct parser *parser, struct comparison comparison)
{
    struct fork fork = fork_on(parser->builder, comparison, 0.99F);
    enter_arm(parser->builder, fork.yes);
    return fork.no;
}

void end_special_case(struct parser *parser, struct invocation *call, struct arm others)
{
    struct join results = {0};
    join_value(parser->builder, &results, call->result);
    enter_arm(parser->builder, others);
    if (is_reachable(parser))
        emit_direct_call(parser, call);
    join_value(parser->builder, &results, call->result);
    call->result = join_finish_value(parser->builder, &results);
}

bool method_has_intrinsic(const struct method *method)
{
    return method->holder->loader == boot_loader && find_intrinsic(method);
}

/* HotSpot's name for one is like _hashCode, _dsin or _bitCount_i: its method's, with letters for
 * types. */
static bool is_name_for(const char *word, size_t length, const struct symbol *name)
{
    const char *found = memmem(word, length, name->text, name->length);
    if (!found)
        return false;
    const char *rest = found + name->length;
    return word + strspn(word, "_df") >= found && rest + strspn(rest, "_cilsDFLU") == word + length;
}

static bool is_disabled(const char *list, const struct method *method)
{
    while (list && *(list += strspn(list, ", "))) {
        size_t length = strcspn(list, ", ");
        if (is_name_for(list, length, method->name))
            return true;
        list += length;
    }
    return false;
}

bool try_intrinsic(struct parser *parser, struct invocation *call)
{
    struct method *method = call->method;
    if (method->signature->result == JAVA_VOID && method_is_blackhole(method))
        return build_blackhole(parser, call, NULL);
    if (method->holder->loader != boot_loader ||
        is_disabled(parser->graph->compilation->directive->disabled_intrinsics, method))
        return false;
    if (method->holder->name == SYMBOL("jdk/internal/misc/Unsafe") &&
        build_unsafe_access(parser, call))
        return true;
    const struct intrinsic *intrinsic = find_intrinsic(method);
    return intrinsic && intrinsic->build(parser, call, intrinsic);
}
