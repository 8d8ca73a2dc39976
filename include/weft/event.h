/** @file
    Events, with which one space waits for another while the host goes on.

        weft_event_record(producer, &ready);
        weft_event_wait(consumer, ready);
        weft_event_destroy(ready);

    An event is a fixed point in one space's queue. Any number of threads and spaces may use it at
    once. The calls work on every space, so a program that uses them runs on any. */
#ifndef WEFT_EVENT_H
#define WEFT_EVENT_H

#include <weft/api.h>
#include <weft/space.h>
#include <weft/status.h>

/** A point in a space's queue. Release it with weft_event_destroy(). */
typedef struct weft_event weft_event;

/** Makes an event that is done once all the work queued on `space` so far has finished. A host
    space's event is done at once. The event may outlive the space. On failure `*event` is NULL. */
WEFT_API weft_status weft_event_record(weft_space *space, weft_event **event);

/** Keeps the work that is queued on `space` from now on from starting until the event is done.

    A CUDA space returns at once, even if the event is of another GPU. A host space has no queue, so
    the call itself waits, and gives WEFT_ERROR_DEVICE if the GPU faulted. A solver's bad matrix, an
    abandoned team and a bad pointer in a device's array are still reported by the next call that
    waits on their own space.

    An event that was recorded in a graph capture is good only during that capture, and a CUDA
    space that waits for it joins the capture. A space that is being captured refuses any other
    GPU event. */
WEFT_API weft_status weft_event_wait(weft_space *space, const weft_event *event);

/** Sets `*is_done` to 1 if the event is done, and otherwise to 0. It never waits. */
WEFT_API weft_status weft_event_query(const weft_event *event, int *is_done);

/** Releases an event, without waiting. Spaces that wait for it go on doing so. NULL is ignored. */
WEFT_API void weft_event_destroy(weft_event *event);

#endif
