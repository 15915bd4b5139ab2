/* Uses the library wrongly in every way that we could think of. Each must be an error that names its cause. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tickwell.h>

static int faults, reentries;
static struct { int a, b; } world;

static void expect(bool holds, int line, const char *what) {
    if (!holds) faults++, printf("line %d: %s, with the error \"%s\"\n", line, what, tw_error());
}

/* Another error comes first, so that an earlier message cannot pass for this one's. */
#define REFUSED(call, cause) \
    (tw_start(&(tw_options){.size = 77}), tw_end(tw_start(NULL)), expect(!(call) && strstr(tw_error(), cause), __LINE__, #call))
#define HOLDS(condition) expect(condition, __LINE__, #condition)

static void nothing(void *user) { (void)user; }
static void idle_task(void *user, double elapsed) { (void)user, (void)elapsed; }
static size_t save_nothing(void *user, void *buffer, size_t room) { return (void)user, (void)buffer, (void)room, 0; }
static size_t save_ever_more(void *user, void *buffer, size_t room) { return (void)user, (void)buffer, room + 1; }
static bool load_nothing(void *user, const void *bytes, size_t size) { return (void)user, (void)bytes, size == 0; }

static void call_everything(tw_loop *loop, const char *cause) {
    tw_status status = {.size = sizeof status};
#define EACH(call) REFUSED(call, cause)
    EACH(tw_frame(loop)), EACH(tw_tick(loop)), EACH(tw_quit(loop)), EACH(tw_fail(loop, "")), EACH(tw_end(loop) != 1);
    EACH(tw_dt(loop) > 0), EACH(tw_time(loop) > 0), EACH(tw_blend(loop) > 0), EACH(tw_set_paused(loop, true));
    EACH(tw_paused(loop)), EACH(tw_set_speed(loop, 1)), EACH(tw_get_status(loop, &status));
    EACH(tw_down(loop, 4)), EACH(tw_pressed(loop, 4)), EACH(tw_released(loop, 4)), EACH(tw_repeated(loop, 4));
    EACH(tw_value(loop, 4) > 0), EACH(tw_next_press(loop)), EACH(tw_next_char(loop)), EACH(tw_get_mouse(loop).x > 0);
    EACH(tw_has_pad(loop, 0)), EACH(tw_bind(loop, TW_ACTION, "a", "A")), EACH(tw_load_bindings(loop, "a"));
    EACH(tw_save_bindings(loop, "a")), EACH(*tw_button_name(loop, 4)), EACH(tw_timer_start(loop, 0, 1, 1));
    EACH(tw_timer_stop(loop, 0)), EACH(tw_timer_fired(loop, 0)), EACH(tw_timer_left(loop, 0) > 0);
    EACH(tw_add_task(loop, "a", 0, 1, idle_task, NULL)), EACH(tw_random_fraction(loop) < 0);
    EACH(tw_random(loop, 0, INT32_MAX) == tw_random(loop, 0, INT32_MAX));
    EACH(TW_STATE(loop, world)), EACH(tw_state_callbacks(loop, "a", save_nothing, load_nothing, NULL));
    EACH(tw_counts(loop)), EACH(tw_rewind(loop)), EACH(tw_save(loop, "a")), EACH(tw_load(loop, "a"));
    EACH(tw_snapshot(loop, "a")), EACH(tw_restore(loop, "a")), EACH(tw_save_outcome(loop)), EACH(tw_seek(loop, 1));
    EACH(tw_checksum(loop)), EACH(tw_allow_search(loop, NULL, NULL)), EACH(tw_send(loop, &(tw_event){.type = TW_EVENT_CLOSE}));
    EACH(tw_set_host(loop, NULL, NULL, NULL)), EACH(tw_host_data(loop)), EACH(tw_pump(loop, nothing, NULL));
    EACH(tw_presenting(loop)), EACH(tw_overlay(loop, 0).rgba);
}

static void *call_from_elsewhere(void *loop) { return call_everything(loop, "another thread"), NULL; }

static void bad_handles(void) {
    pthread_t thread;
    tw_loop *ended = tw_start(NULL);
    HOLDS(tw_end(ended) == 0);
    tw_loop *live = tw_start(NULL);
    call_everything(NULL, "`loop` is NULL");
    call_everything(ended, "has ended");
    call_everything((tw_loop *)&world, "no loop");
    pthread_create(&thread, NULL, call_from_elsewhere, live);
    pthread_join(thread, NULL);
    HOLDS(tw_current() == live && tw_end(live) == 0 && !tw_current());
}

static void bad_options(void) {
    char *unknown[] = {"game", "--recrod", "a"}, *missing[] = {"game", "--replay", "/no/such/file"};
    char *null[] = {"game", NULL};
    size_t *older = malloc(sizeof *older);
    *older = sizeof *older;
    REFUSED(tw_start((tw_options *)older), "is 8, and not");
    free(older);
    REFUSED(tw_start(&(tw_options){.size = 0}), "is 0, and not");
    REFUSED(tw_start(&(tw_options){.size = sizeof(tw_options) + 8}), "use the header that came with");
    REFUSED(tw_start(TW_OPTIONS(.tick_rate = -1)), "`tick_rate` is -1");
    REFUSED(tw_start(TW_OPTIONS(.tick_rate = INFINITY)), "`tick_rate` is inf");
    REFUSED(tw_start(TW_OPTIONS(.frame_rate = NAN)), "`frame_rate` is NaN");
    REFUSED(tw_start(TW_OPTIONS(.name = "\xff")), "`name` is not UTF-8");
    REFUSED(tw_start(TW_OPTIONS(.argc = 2)), "`argv` is NULL");
    REFUSED(tw_start(TW_OPTIONS(.argc = -1, .argv = null)), "`argc` is -1");
    REFUSED(tw_start(TW_OPTIONS(.argc = 2, .argv = null)), "`argv[i]` is NULL");
    HOLDS(tw_end(NULL) == 1);
    REFUSED(tw_start(TW_OPTIONS(.argc = 3, .argv = unknown)), "--recrod");
    HOLDS(!tw_frame(NULL) && tw_end(NULL) == 2 && strstr(tw_error(), "--recrod"));
    tw_loop *loop = tw_start(TW_OPTIONS(.argc = 3, .argv = missing));
    REFUSED(tw_frame(loop), "cannot read the recording");
    HOLDS(tw_end(loop) == 1);
}

static void bad_arguments(void) {
    const int buttons[] = {0, -1, 600, TW_PAD_RIGHT_TRIGGER + 1, TW_ACTION + 256, INT32_MAX, INT32_MIN};
    tw_loop *loop = tw_start(NULL);
    for (size_t i = 0; i < sizeof buttons / sizeof *buttons; i++) {
        REFUSED(tw_pressed(loop, buttons[i]), "is no button");
        REFUSED(tw_send(loop, &(tw_event){.type = TW_EVENT_PRESS, .code = buttons[i]}), "is no button");
        HOLDS(tw_key_from_glfw(buttons[i]) == 0);
    }
    REFUSED(tw_down(loop, TW_ACTION + 3), "TW_ACTION + 3 has not been defined");
    REFUSED(tw_send(loop, NULL), "`event` is NULL");
    REFUSED(tw_send(loop, &(tw_event){.type = 99}), "99 is no type of event");
    REFUSED(tw_send(loop, &(tw_event){.type = TW_EVENT_AXIS, .code = TW_KEY_A}), "is no button");
    REFUSED(tw_send(loop, &(tw_event){.type = TW_EVENT_TEXT, .code = 0xd800}), "code point");
    REFUSED(tw_send(loop, &(tw_event){.type = TW_EVENT_CLOSE, .age = NAN}), "`age` is NaN");
    REFUSED(tw_has_pad(loop, 8), "`pad` is 8");
    REFUSED(tw_get_status(loop, NULL), "`status` is NULL");
    REFUSED(tw_get_status(loop, &(tw_status){.size = 8}), "`size` of status is 8");
    REFUSED(tw_set_speed(loop, -1), "`speed` is -1");
    REFUSED(tw_timer_start(loop, 1, 1e300, 0), "`delay`");
    REFUSED(tw_timer_start(loop, 1, 1, -1), "`period` is -1");
    REFUSED(tw_bind(loop, TW_KEY_A, "a", "A"), "TW_ACTION plus");
    REFUSED(tw_bind(loop, TW_ACTION, "jump", "Spcae"), "did you mean");
    REFUSED(tw_bind(loop, TW_ACTION, NULL, "A"), "`name` is NULL");
    HOLDS(tw_bind(loop, TW_ACTION, "jump", "A"));
    REFUSED(tw_bind(loop, TW_ACTION + 1, "jump", "B"), "is taken");
    REFUSED(tw_load_bindings(loop, "/"), "folder");
    REFUSED(tw_add_task(loop, "a", 0, 1, NULL, NULL), "`work` is NULL");
    for (char name[] = "a"; *name < 'a' + 16; ++*name) HOLDS(tw_add_task(loop, name, 0, 1, idle_task, NULL));
    REFUSED(tw_add_task(loop, "z", 0, 1, idle_task, NULL), "no more than 16 tasks");
    REFUSED(tw_rewind(loop), "no state");
    REFUSED(tw_seek(loop, 1), "only a replay");
    REFUSED(tw_pump(loop, NULL, NULL), "`pump` is NULL");

    /* Numbers that no window gives do no harm. */
    const float odd[] = {NAN, INFINITY, -INFINITY, 0, 1e-30f, 1e30f};
    tw_timer_start(loop, 1, 0, 1e-9);
    for (size_t i = 0; i < sizeof odd / sizeof *odd && tw_frame(loop); i++) {
        for (int type = TW_EVENT_POINTER; type < TW_EVENT_CLOSE; type++)
            HOLDS(tw_send(loop, &(tw_event){type, 1, odd[i], odd[i], odd[i], odd[i], 1e9}));
        while (tw_tick(loop)) HOLDS(tw_random(loop, INT32_MAX, INT32_MIN) != tw_random(loop, INT32_MIN, INT32_MAX));
        HOLDS(!tw_overlay(loop, -1).rgba);
    }
    HOLDS(tw_end(loop) == 0);
}

static void bad_states(void) {
    tw_loop *loop = tw_start(NULL);
    HOLDS(TW_STATE(loop, world));
    REFUSED(tw_state(loop, "a", NULL, 4), "`memory` is NULL");
    HOLDS(tw_state(loop, "world", &reentries, sizeof reentries));
    REFUSED(TW_STATE(loop, reentries), "overlaps \"world#2\"");
    REFUSED(TW_STATE(loop, world.b), "\"world.b\" overlaps \"world\"");
    REFUSED(tw_state(loop, "a", &faults, SIZE_MAX), "64 MiB");
    REFUSED(tw_state_callbacks(loop, "a", save_nothing, NULL, NULL), "`load` is NULL");
    REFUSED(tw_save(loop, NULL), "`name` is NULL");
    REFUSED(tw_frame(loop), "a part of its state was refused");
    HOLDS(tw_end(loop) == 1);

    loop = tw_start(NULL);
    tw_state_callbacks(loop, "a", save_ever_more, load_nothing, NULL);
    REFUSED(tw_frame(loop), "more room each time");
    HOLDS(tw_end(loop) == 1);
}

static void reenter(void *loop, double elapsed) {
    (void)elapsed;
    reentries++;
    REFUSED(tw_frame(loop), "a callback may not"), REFUSED(tw_tick(loop), "a callback may not");
    REFUSED(tw_end(loop) != 1, "a callback may not");
}

static bool reenter_while_waiting(void *loop, double seconds) { return reenter(loop, seconds), false; }

static void run_into_a_tick(tw_loop *loop) {
    while (tw_frame(loop) && !tw_tick(loop)) {}
}

static void bad_orders(void) {
    tw_loop *loop = tw_start(NULL);
    tw_add_task(loop, "a", 0, 0, reenter, loop);
    tw_set_host(loop, reenter_while_waiting, NULL, loop);
    REFUSED(tw_set_host(loop, NULL, NULL, NULL), "has a host already");
    REFUSED(tw_tick(loop), "call tw_frame first");
    HOLDS(tw_frame(loop));
    REFUSED(TW_STATE(loop, world), "before the first tw_frame");
    REFUSED(tw_add_task(loop, "b", 0, 1, idle_task, NULL), "before the first tw_frame");
    REFUSED(tw_presenting(loop), "after its ticks");
    while (tw_tick(loop)) {}
    HOLDS(reentries >= 2);
    REFUSED(tw_tick(loop), "call tw_frame first");
    HOLDS(tw_presenting(loop));
    REFUSED(tw_presenting(loop), "once in a frame");
    HOLDS(tw_frame(loop));
    REFUSED(tw_frame(loop), "until it returns false");
    HOLDS(!tw_frame(loop) && !tw_tick(loop) && tw_end(loop) == 1);

    /* A game may leave its loop from within a tick, and free its state before the end. */
    int *state = calloc(1, sizeof *state);
    loop = tw_start(NULL);
    TW_STATE(loop, *state);
    run_into_a_tick(loop);
    free(state);
    HOLDS(tw_end(loop) == 0);
}

int main(void) {
    bad_handles(), bad_options(), bad_arguments(), bad_states(), bad_orders();
    return faults != 0;
}
