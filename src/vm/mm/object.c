/* Sizes and identity hashes of objects. */
#include "vm/mm/allocation_site.h"
#include "vm/mm/observer.h"
#include "vm/mm/scan.h"

size_t object_size(const struct object *object)
{
    return size_as(object, object_class(object));
}

static _Thread_local uint64_t hash_position;

uint64_t identity_hash_position(void)
{
    static _Atomic uint64_t seeds;
    if (!hash_position)
        hash_position = ++seeds << 40;
    return hash_position;
}

void identity_hash_seek(uint64_t position)
{
    hash_position = position;
}

/* SplitMix64, seeded by the order in which threads first hash, so that runs repeat. */
static uint32_t next_hash(void)
{
    uint64_t bits = hash_position = identity_hash_position() + UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    uint32_t hash = (uint32_t)(bits >> 33);
    return hash ? hash : 1;
}

int32_t object_offer_hash(struct object *object, int32_t hash)
{
    uint32_t identity = atomic_load_explicit(&object->identity, memory_order_relaxed);
    if (!(identity & IDENTITY_HASHED)) {
        if (UNLIKELY(allocation_observer))
            allocation_observer->hashing(object, identity);
        uint32_t hashed = (hash ? (uint32_t)hash : next_hash()) << 1 | IDENTITY_HASHED;
        if (atomic_compare_exchange_strong(&object->identity, &identity, hashed)) {
            allocation_site_note_hash(identity >> 1, hashed);
            identity = hashed;
        }
    }
    return (int32_t)(identity >> 1);
}

int32_t object_hash(struct object *object)
{
    return object_offer_hash(object, 0);
}

void report_poisoned_object(const struct object *object)
{
    FATAL("the collector reached %p, which was rewound or collected", (const void *)object);
}
