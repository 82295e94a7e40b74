/* The sites of discarded code are used again. */
#include "base/options.h"
#include "vm/mm/low_memory.h"
#include "vm/mm/scope_site.h"

#include <criterion/criterion.h>

static void start(void)
{
    low_memory_initialize();
}

TestSuite(allocation_site, .init = start);

Test(allocation_site, those_of_discarded_code_are_used_again)
{
    struct site_list lasting = {0}, passing = {0};
    uint32_t kept = allocation_site_create(&lasting, "kept");
    const struct scope_site *scopes = scope_site_create(&passing, "first", 1);
    for (int round = 0; round < 1000; round++) {
        struct allocation_site *site = allocation_site_at(allocation_site_create(&passing, "new"));
        cr_assert(site->trust.value == TRUST_ALWAYS && !site->escapes);
        site->trust.value = TRUST_NEVER;
        site->escapes++;
        site_list_release(&passing);
        cr_assert_str_eq(site->description, "discarded code");
        cr_assert_eq(scope_site_create(&passing, "again", 2), scopes);
    }
    cr_assert_eq(allocation_site_count(), 4);
    cr_assert_str_eq(allocation_site_at(kept)->description, "kept");
}

Test(allocation_site, a_report_keeps_them_all)
{
    options.escape_report = "report.json";
    struct site_list list = {0};
    uint32_t first = allocation_site_create(&list, "first");
    site_list_release(&list);
    cr_assert_neq(allocation_site_create(&list, "second"), first);
    cr_assert_str_eq(allocation_site_at(first)->description, "first");
}
