/* The feedback policy: see feedback.h.
 *
 * The barrier tells what a site loses, but nothing counts what it saves, since that would slow
 * every allocation. So a site whose escapes have cost enough is audited: the thread hides the end
 * of its chunk, which sends each local allocation through the slow path, until the suspect has
 * clearly saved more than it has lost, or less. Each acquittal doubles the debt that starts the
 * next audit, and each conviction the heap bytes that earn the next try, so the cost of both dies
 * away. */
#include "vm/mm/feedback.h"
#include "base/options.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ESCAPE_COST = 1024, /* The time of the barrier's slow path, as bytes. */
    FIRST_DEBT_LIMIT = 2048,
    MAX_DOUBLINGS = 14,
    STAKE_IN_ESCAPES = 4, /* The lead, in average escapes, that decides an audit. */
    /* An audit may take so many allocations, and more for each byte that the suspect saves. */
    FREE_STEPS = 1024,
    STEPS_PER_BYTE = 8,
    MAX_STEPS = 32 * 1024,
    FIRST_AMNESTY_BYTES = 32 * MEGABYTE,
    FIRST_RETRY_BYTES = 128 * KILOBYTE,
    PRINTED_SITES = 40,
};

static void count_doubling(uint8_t *count)
{
    if (*count < MAX_DOUBLINGS)
        ++*count;
}

static void hide_end_of_chunk(struct thread *thread)
{
    char **end = &thread->buffers[REGION_LOCAL].end;
    if (*end) {
        thread->audit.hidden_end = *end;
        *end = NULL;
    }
}

static void judge(struct audit *audit, bool is_guilty)
{
    struct allocation_site *site = audit->suspect;
    if (is_guilty) {
        dial_turn(&site->trust,
                  site->trust.value == TRUST_ALWAYS ? TRUST_IN_LOCAL_CONTEXT : TRUST_NEVER);
        site->retry_at = site->heap_bytes + ((uint64_t)site->debt << site->convictions);
        site->acquittals = 0;
    }
    count_doubling(is_guilty ? &site->convictions : &site->acquittals);
    site->debt = site->debt_count = 0;
    audit->suspect = NULL;
}

static void weigh_evidence(struct audit *audit)
{
    int64_t lead = audit->saved_bytes - audit->lost_bytes;
    if (lead <= -audit->stake || audit->steps > FREE_STEPS + STEPS_PER_BYTE * audit->saved_bytes)
        judge(audit, true);
    else if (lead >= audit->stake || audit->steps > MAX_STEPS)
        judge(audit, lead <= 0);
}

void feedback_note_escape(struct thread *thread, const struct object *value, size_t lost_bytes)
{
    struct allocation_site *site = allocation_site_of(value);
    struct audit *audit = &thread->audit;
    site->lost_bytes += lost_bytes;
    site->escapes++;
    if (site->trust.value == TRUST_NEVER)
        return;
    uint32_t cost = (uint32_t)lost_bytes + ESCAPE_COST;
    uint32_t debt = site->debt += cost, count = ++site->debt_count;
    if (site == audit->suspect) {
        audit->lost_bytes += cost;
        weigh_evidence(audit);
    } else if (!audit->suspect && count && debt >= (uint32_t)FIRST_DEBT_LIMIT << site->acquittals) {
        *audit = (struct audit){.suspect = site,
                                .stake = (int64_t)STAKE_IN_ESCAPES * (debt / count),
                                .hidden_end = audit->hidden_end};
        hide_end_of_chunk(thread);
    }
}

/* Sites whose objects hold each other can only succeed together, so now and then all the busy ones
 * are tried at once. */
static void grant_amnesty_if_due(size_t bytes)
{
    static uint64_t total_bytes, due_at = FIRST_AMNESTY_BYTES;
    if ((total_bytes += bytes) < due_at)
        return;
    due_at = total_bytes + smaller(FIRST_AMNESTY_BYTES + total_bytes / 4, GIGABYTE);
    for (uint32_t i = 1, count = allocation_site_count(); i < count; i++) {
        struct allocation_site *site = allocation_site_at(i);
        if (site->is_busy)
            dial_turn(&site->trust, site->trust.value | site->first_trust);
        site->is_busy = false;
    }
}

void feedback_note_heap_bytes(const struct object *sample, size_t bytes)
{
    struct allocation_site *site = allocation_site_of(sample);
    site->heap_bytes += bytes;
    if (!options.retry_trials)
        return;
    site->is_busy = true;
    if (site != allocation_site_at(0) && site->heap_bytes >= site->retry_at + FIRST_RETRY_BYTES) {
        dial_turn(&site->trust, site->trust.value == TRUST_NEVER ? TRUST_IN_LOCAL_CONTEXT
                                : options.place_on_trial         ? TRUST_ALWAYS
                                                                 : site->first_trust);
        site->retry_at = site->heap_bytes;
    }
    grant_amnesty_if_due(bytes);
}

/* An object may get its caller's site after it is allocated, so each is looked at one step late. It
 * may be dead by now, but nothing has been written over it. */
void feedback_count_last_object(struct thread *thread)
{
    struct audit *audit = &thread->audit;
    if (audit->suspect && audit->last_object &&
        allocation_site_of(audit->last_object) == audit->suspect)
        audit->saved_bytes += audit->last_size;
    audit->last_object = NULL;
}

void feedback_before_allocation(struct thread *thread)
{
    struct audit *audit = &thread->audit;
    if (audit->hidden_end)
        thread->buffers[REGION_LOCAL].end = audit->hidden_end;
    audit->hidden_end = NULL;
    if (!audit->suspect)
        return;
    feedback_count_last_object(thread);
    audit->steps++;
    weigh_evidence(audit);
}

void feedback_after_allocation(struct thread *thread, struct object *object, size_t size)
{
    struct audit *audit = &thread->audit;
    if (!audit->suspect)
        return;
    audit->last_object = object;
    audit->last_size = (int64_t)size;
    hide_end_of_chunk(thread);
}

static int compare_by_bytes(const void *left, const void *right)
{
    const struct allocation_site *one = left, *other = right;
    uint64_t first = one->heap_bytes + one->lost_bytes;
    uint64_t second = other->heap_bytes + other->lost_bytes;
    return (first < second) - (first > second);
}

void feedback_print_sites(void)
{
    uint32_t count = allocation_site_count();
    struct allocation_site *sites = allocate_zeroed(count * sizeof(*sites));
    for (uint32_t i = 0; i < count; i++)
        sites[i] = *allocation_site_at(i);
    qsort(sites, count, sizeof(*sites), compare_by_bytes);
    fputs("   heap KB    lost KB    escapes convictions site\n", stderr);
    for (uint32_t i = 0; i < count && i < PRINTED_SITES; i++) {
        const struct allocation_site *site = &sites[i];
        if (site->heap_bytes || site->lost_bytes)
            fprintf(stderr, "%10" PRIu64 " %10" PRIu64 " %10u %11u %s\n",
                    site->heap_bytes / KILOBYTE, site->lost_bytes / KILOBYTE, site->escapes,
                    site->convictions, site->description);
    }
    free(sites);
}
