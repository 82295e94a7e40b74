/* Hands each event to the listeners. */
#include "jit/event.h"

static VECTOR(__typeof__(&event_report)) listeners;

void event_listen(void (*listener)(const struct event *event))
{
    VECTOR_PUSH(NULL, &listeners, listener);
}

void event_report(const struct event *event)
{
    VECTOR_FOR_EACH(listener, &listeners)
        (*listener)(event);
}
