/* Uses rightly the calls that the scripted game leaves out. Each function has a loop of its own. */
#include <assert.h>
#include <string.h>
#include <tickwell.h>

static struct { uint32_t ticks, shade; } world;

static tw_status status_of(tw_loop *loop) {
    tw_status status = {.size = sizeof status};
    assert(tw_get_status(loop, &status));
    return status;
}

static void send(tw_loop *loop, int type, int code) { assert(tw_send(loop, &(tw_event){.type = type, .code = code})); }

static tw_loop *start(tw_options *options) {
    tw_loop *loop = tw_start(options);
    memset(&world, 0, sizeof world);
    TW_STATE(loop, world);
    return loop;
}

/* Says whether the game is still running after so many frames. */
static bool run_frames(tw_loop *loop, int count) {
    for (; count && tw_frame(loop); count--)
        while (tw_tick(loop)) world.ticks++;
    return count == 0;
}

static void a_speed_of_zero_stops_the_ticks(void) {
    tw_loop *loop = start(TW_OPTIONS(.tick_rate = 500, .frame_rate = 500));
    assert(tw_set_speed(loop, 0) && run_frames(loop, 3));
    uint64_t tick = status_of(loop).tick;
    assert(run_frames(loop, 20) && status_of(loop).tick == tick && status_of(loop).speed == 0);
    assert(tw_set_speed(loop, 4) && run_frames(loop, 20));
    assert(status_of(loop).tick > tick + 40 && status_of(loop).speed == 4 && tw_dt(loop) == 0.002);
    assert(tw_end(loop) == 0);
}

static void closing_ends_a_game_unless_it_is_its_own(bool own_closing) {
    tw_loop *loop = start(TW_OPTIONS(.frame_rate = 500, .own_closing = own_closing));
    send(loop, TW_EVENT_CLOSE, 0);
    assert(run_frames(loop, 5) == own_closing);
    assert(tw_quit(loop) && !run_frames(loop, 5) && tw_end(loop) == 0);
}

static void a_stopped_timer_fires_no_more(void) {
    tw_loop *loop = start(TW_OPTIONS(.tick_rate = 1000, .frame_rate = 300));
    int firings = 0;
    tw_timer_start(loop, -1, 0.004, 0.004);
    while (tw_frame(loop) && status_of(loop).tick < 40)
        while (tw_tick(loop)) {
            uint64_t tick = status_of(loop).tick;
            if (tick == 10) assert(tw_timer_left(loop, -1) == 0.002 && tw_timer_stop(loop, -1));
            assert((tw_timer_left(loop, -1) > 0) == (tick < 10));
            if (tw_counts(loop)) firings += tw_timer_fired(loop, -1);
        }
    assert(firings == 2 && tw_end(loop) == 0);
}

static void presses_come_in_their_order(void) {
    const tw_button buttons[] = {TW_KEY_Z, TW_MOUSE_LEFT, TW_KEY_A, TW_KEY_Z};
    tw_loop *loop = start(TW_OPTIONS(.tick_rate = 300, .frame_rate = 500));
    int count = 0;
    for (int i = 0; i < 4; i++) send(loop, TW_EVENT_PRESS, buttons[i]), send(loop, TW_EVENT_RELEASE, buttons[i]);
    while (tw_frame(loop) && status_of(loop).tick < 10)
        while (tw_tick(loop))
            for (tw_button next; tw_counts(loop) && (next = tw_next_press(loop));) assert(count < 4 && next == buttons[count++]);
    assert(count == 4 && tw_end(loop) == 0);
}

static void a_checksum_follows_the_memory(void) {
    tw_loop *loop = start(TW_OPTIONS(.frame_rate = 500));
    assert(tw_frame(loop));
    uint64_t first = tw_checksum(loop);
    world.shade ^= 1;
    assert(tw_checksum(loop) != first);
    world.shade ^= 1;
    assert(first && tw_checksum(loop) == first && tw_end(loop) == 0);
}

static void check_tick(void *runs, double elapsed) {
    (void)elapsed, ++*(int *)runs;
    assert(status_of(tw_current()).tick == world.ticks);
}

static void a_task_has_the_number_of_the_last_real_tick(void) {
    tw_loop *loop = start(TW_OPTIONS(.tick_rate = 200, .frame_rate = 470));
    int runs = 0;
    tw_add_task(loop, "check", 0, 0.01, check_tick, &runs);
    assert(run_frames(loop, 40) && runs > 3 && world.ticks > 3 && tw_end(loop) == 0);
}

/* The picture is of a predicted tick, whose `shade` differs from the real one in each byte. */
static void drawing_changes_a_whole_number_or_none_of_it(void) {
    tw_loop *loop = start(TW_OPTIONS(.tick_rate = 200, .frame_rate = 470));
    uint32_t drawn = 0, real_ticks = 0;
    while (!drawn && tw_frame(loop)) {
        while (tw_tick(loop)) world.shade = ++world.ticks * 0x01010101, real_ticks += tw_counts(loop);
        if (world.ticks > 3 && world.ticks > real_ticks) drawn = world.shade ^= 0x80;
        assert(status_of(loop).frames < 1000);
    }
    assert(tw_frame(loop) && world.shade == drawn && tw_end(loop) == 0);
}

static void a_tick_is_predicted_once_however_many_frames_show_it(void) {
    tw_loop *loop = start(TW_OPTIONS(.tick_rate = 20, .frame_rate = 500));
    uint64_t runs = 0;
    while (tw_frame(loop) && status_of(loop).tick < 8)
        while (tw_tick(loop)) runs++;
    assert(runs <= 3 * (status_of(loop).tick + 1) && tw_end(loop) == 0);
}

int main(void) {
    a_speed_of_zero_stops_the_ticks();
    closing_ends_a_game_unless_it_is_its_own(false), closing_ends_a_game_unless_it_is_its_own(true);
    a_stopped_timer_fires_no_more();
    presses_come_in_their_order();
    a_checksum_follows_the_memory();
    a_task_has_the_number_of_the_last_real_tick();
    drawing_changes_a_whole_number_or_none_of_it();
    a_tick_is_predicted_once_however_many_frames_show_it();
    return *tw_error() != 0;
}
