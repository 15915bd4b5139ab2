/* Saves on the way out, and changes the state outside the ticks. The argument names the case to run. */
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <tickwell.h>

static struct { char name[6]; short health; int ticks, volume; } world;

#define START(...) start(TW_OPTIONS(.save_folder = "saves", __VA_ARGS__))

static tw_loop *start(tw_options *options) {
    tw_loop *loop = tw_start(options);
    memset(&world, 0, sizeof world);
    TW_STATE(loop, world);
    return loop;
}

static void run_frames(tw_loop *loop, int count) {
    for (; count; count--) {
        assert(tw_frame(loop));
        while (tw_tick(loop)) world.ticks++;
    }
}

static double loaded_time;

/* Loads a save in a loop of its own, sets `loaded_time`, and removes the file. */
static int volume_in(const char *name) {
    char path[64];
    tw_loop *loop = START(.frame_rate = 500);
    for (tw_load(loop, name); !tw_save_outcome(loop);) run_frames(loop, 1);
    loaded_time = tw_time(loop);
    assert(!*tw_save_outcome(loop) && tw_end(loop) == 0);
    snprintf(path, sizeof path, "saves/%s.save", name);
    assert(remove(path) == 0);
    return world.volume;
}

static void unreached_prediction(void) {
    tw_loop *loop = START(.tick_rate = 1, .frame_rate = 500);
    bool has_asked = false;
    for (int frame = 0; tw_frame(loop); frame++) {
        if (frame == 3) tw_set_paused(loop, true);
        if (frame == 9) tw_quit(loop);
        while (tw_tick(loop)) assert(!tw_counts(loop)), has_asked = tw_save(loop, "a");
    }
    assert(has_asked && tw_end(loop) == 0 && remove("saves/a.save") != 0);
}

/* Some of these frames predict two ticks. */
static void any_prediction(void) {
    for (int last = 1; last < 40; last++) {
        tw_loop *loop = START(.tick_rate = 600, .frame_rate = 550);
        bool has_left = false;
        while (!has_left && tw_frame(loop))
            while (tw_tick(loop))
                if (++world.volume == last) has_left = tw_save(loop, "a");
        assert(tw_end(loop) == 0 && volume_in("a") == last);
    }
}

static void prediction_that_closes(void) {
    tw_loop *loop = START(.tick_rate = 1, .frame_rate = 500);
    while (tw_frame(loop))
        while (tw_tick(loop)) world.volume = 7, tw_save(loop, "a"), tw_send(loop, &(tw_event){.type = TW_EVENT_CLOSE});
    assert(tw_end(loop) == 0 && volume_in("a") == 7);
}

static void prediction_after_going_back(void) {
    for (int last = 20; last < 40; last++) {
        tw_loop *loop = START(.tick_rate = 200, .frame_rate = 470);
        bool has_gone_back = false, has_left = false;
        while (!has_left && tw_frame(loop))
            while (tw_tick(loop)) {
                if (++world.ticks == 2) tw_snapshot(loop, "early");
                if (world.ticks == last && tw_counts(loop)) has_gone_back = tw_restore(loop, "early");
                if (world.ticks == 3 && has_gone_back) world.volume = 7, has_left = tw_save(loop, "a");
            }
        assert(tw_end(loop) == 0 && volume_in("a") == 7);
    }
}

/* A button that saves and quits, in an interface that is drawn anew in each frame. */
static void drawing(void) {
    enum { AT_ONCE, AFTER_PRESENTING, AT_THE_NEXT_FRAME, BY_QUITTING, IN_THE_LAST_FRAME, WAYS };
    for (int way = 0; way < 2 * WAYS; way++) {
        tw_loop *loop = START(.frame_rate = 500, .no_look_ahead = way >= WAYS);
        run_frames(loop, 5);
        if (way % WAYS == IN_THE_LAST_FRAME) tw_quit(loop), run_frames(loop, 1);
        world.volume = 7, tw_save(loop, "a");
        if (way % WAYS == AFTER_PRESENTING) tw_presenting(loop);
        if (way % WAYS == AT_THE_NEXT_FRAME) tw_frame(loop);
        if (way % WAYS == BY_QUITTING) tw_quit(loop);
        while (way % WAYS >= BY_QUITTING && tw_frame(loop))
            while (tw_tick(loop)) {}
        assert(tw_end(loop) == 0 && volume_in("a") == 7);
    }
}

static void restore_before_two_saves(void) {
    tw_loop *loop = START(.frame_rate = 500);
    assert(tw_frame(loop));
    world.volume = 7, tw_snapshot(loop, "early");
    while (tw_tick(loop)) {}
    assert(tw_frame(loop));
    world.volume = 1;
    while (tw_tick(loop)) {}
    assert(tw_frame(loop));
    tw_restore(loop, "early"), tw_save(loop, "a"), tw_save(loop, "b");
    assert(tw_end(loop) == 0 && volume_in("a") == 7 && volume_in("b") == 7);
}

enum { IN_A_TICK, IN_DRAWING, AFTER_THE_LOOP, PLACES };
enum { AT_ONCE, BY_QUITTING, BY_CLOSING, ENDINGS };
enum { LAST_WAYS = 2 * PLACES * ENDINGS };

/* Begins with a save and a snapshot called "early", whose volume is 7. It then sets the volume to 1, calls `ask`
 * and ends the game. `way` chooses where it asks, how it ends, and whether it looks ahead. */
static void ask_last(int way, bool (*ask)(tw_loop *)) {
    int place = way % PLACES, ending = way / PLACES % ENDINGS;
    bool has_asked = false;
    tw_loop *loop = START(.tick_rate = 50, .frame_rate = 500, .no_look_ahead = way / PLACES / ENDINGS);
    fprintf(stderr, "way %d\n", way);
    world.volume = 7, tw_snapshot(loop, "early"), tw_save(loop, "early");
    while (!tw_save_outcome(loop)) run_frames(loop, 1);
    assert(tw_frame(loop));
    world.volume = 1;
    while (tw_tick(loop)) {}
    while (tw_time(loop) < 0.1) run_frames(loop, 1);
    run_frames(loop, 2);
    if (place == AFTER_THE_LOOP) tw_quit(loop);
    while (!has_asked && place != IN_DRAWING && tw_frame(loop))
        while (!has_asked && tw_tick(loop))
            if (place == IN_A_TICK && tw_counts(loop)) has_asked = ask(loop);
    if (!has_asked) assert(ask(loop));
    if (ending == BY_QUITTING) tw_quit(loop);
    if (ending == BY_CLOSING) tw_send(loop, &(tw_event){.type = TW_EVENT_CLOSE});
    while (ending != AT_ONCE && place == IN_A_TICK && tw_tick(loop)) {}
    while (ending != AT_ONCE && tw_frame(loop))
        while (tw_tick(loop)) {}
    assert(tw_end(loop) == 0);
}

static bool load_and_save(tw_loop *loop) { return tw_load(loop, "early") && tw_save(loop, "a"); }
static bool restore_and_save(tw_loop *loop) { return tw_restore(loop, "early") && tw_save(loop, "a"); }

static void going_back_before_a_save(void) {
    for (int way = 0; way < 2 * LAST_WAYS; way++)
        ask_last(way / 2, way % 2 ? load_and_save : restore_and_save), assert(volume_in("a") == 7);
}

static bool save_around_a_load(tw_loop *loop) {
    return tw_save(loop, "early") && tw_load(loop, "early") && tw_save(loop, "early");
}

static void load_between_two_saves(void) {
    for (int way = 0; way < LAST_WAYS; way++) ask_last(way, save_around_a_load), assert(volume_in("early") == 1);
}

static bool back_up_and_save(tw_loop *loop) {
    return tw_snapshot(loop, "now") && tw_load(loop, "early") && tw_save(loop, "backup") && tw_restore(loop, "now") &&
           (world.volume = 5) && tw_save(loop, "early");
}

static void backup_of_a_save(void) {
    for (int way = 0; way < LAST_WAYS; way++) {
        ask_last(way, back_up_and_save);
        /* After the loop, the snapshot is taken with the first save, so the restore undoes the later change. */
        int volume = way % PLACES == AFTER_THE_LOOP ? 1 : 5;
        assert(volume_in("backup") == 7 && volume_in("early") == volume && loaded_time >= 0.06);
    }
}

/* The prediction's restore never really happens, so it must not move the clock of the drawing's save. */
static void save_after_a_predicted_restore(void) {
    tw_loop *loop = START(.tick_rate = 50, .frame_rate = 500);
    bool has_asked = false;
    tw_snapshot(loop, "early");
    while (!has_asked && tw_frame(loop))
        while (tw_tick(loop))
            if (++world.volume > 8 && !tw_counts(loop)) has_asked = restore_and_save(loop);
    assert(tw_save(loop, "b") && tw_end(loop) == 0);
    assert(volume_in("a") == 0 && volume_in("b") >= 7 && loaded_time >= 0.1);
}

/* No real tick ever runs, so only the picture has the new volume. */
static void predicted_picture_before_a_restore(void) {
    tw_loop *loop = START(.tick_rate = 1, .frame_rate = 500);
    tw_snapshot(loop, "early");
    while (tw_frame(loop)) {
        while (tw_tick(loop)) world.volume = 7;
        if (world.volume == 7) break;
    }
    assert(tw_save(loop, "b") && restore_and_save(loop) && tw_quit(loop));
    while (tw_frame(loop))
        while (tw_tick(loop)) {}
    assert(tw_end(loop) == 0 && volume_in("b") == 7 && volume_in("a") == 0);
}

static bool save_while_waiting(void *has_saved, double seconds) {
    (void)seconds;
    if (world.ticks > 2 && !*(bool *)has_saved) world.volume = 7, *(bool *)has_saved = tw_save(tw_current(), "a");
    return false;
}

static void host(void) {
    tw_loop *loop = START(.frame_rate = 500);
    bool has_saved = false;
    tw_set_host(loop, save_while_waiting, NULL, &has_saved);
    while (tw_frame(loop) && !has_saved)
        while (tw_tick(loop)) world.ticks++;
    assert(tw_end(loop) == 0 && volume_in("a") == 7);
}

static void no_frame(void) {
    tw_loop *loop = START(.frame_rate = 500);
    assert(tw_save(loop, "a") && tw_end(loop) != 0 && strstr(tw_error(), "before its first frame"));
}

/* `health` shares a word with the end of a typed name, so a change to it is kept from crash recordings. */
static void order_of_changes(void) {
    tw_loop *loop = START(.tick_rate = 500, .frame_rate = 500, .no_look_ahead = true);
    tw_send(loop, &(tw_event){.type = TW_EVENT_TYPING, .code = 1});
    run_frames(loop, 5);
    for (int i = 0; i < 6; i++) tw_send(loop, &(tw_event){.type = TW_EVENT_TEXT, .code = world.name[i] = "Monica"[i]});
    run_frames(loop, 5);
    tw_send(loop, &(tw_event){.type = TW_EVENT_TYPING, .code = 0});
    run_frames(loop, 5);
    world.health++, world.volume = 1;
    assert(tw_frame(loop));
    world.volume = 2;
    while (tw_tick(loop)) {}
    run_frames(loop, 2);
    assert(world.volume == 2 && world.health == 1 && !memcmp(world.name, "Monica", 6) && tw_end(loop) == 0);
}

#define CASE(name) if (argc == 2 && !strcmp(argv[1], #name)) return name(), 0

int main(int argc, char **argv) {
    CASE(unreached_prediction);
    CASE(any_prediction);
    CASE(prediction_that_closes);
    CASE(prediction_after_going_back);
    CASE(drawing);
    CASE(restore_before_two_saves);
    CASE(going_back_before_a_save);
    CASE(load_between_two_saves);
    CASE(backup_of_a_save);
    CASE(save_after_a_predicted_restore);
    CASE(predicted_picture_before_a_restore);
    CASE(host);
    CASE(no_frame);
    CASE(order_of_changes);
    return 2;
}
