/* A game with no window, which plays the script on its command line. The script stands in for the player
 * and the event handler, so it runs outside the ticks. At the end the game prints its state. */
#define _POSIX_C_SOURCE 200809L
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tickwell.h>
#include <time.h>
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

#ifndef CELLS
#define CELLS 4
#endif

enum { JUMP = TW_ACTION, CYRILLIC = 0x430 - 'a' };

static struct {
    int x, taps, jumps, chimes, dice, salt, handled, drawn, task_runs, trigger, pointer_x;
    int cells[CELLS];
    char name[32];
    const char *label; /* These differ in each run. */
    int *texture, *cursor, *shown;
    int (*rule)(void);
} world;

/* State on the heap, which grows with each tap. */
static struct { int *items; size_t count; } list;
static int sounds, tick_runs;
static bool has_left;
static const char *crash = "";

static size_t save_list(void *user, void *buffer, size_t capacity) {
    size_t size = list.count * sizeof *list.items;
    (void)user;
    if (size && size <= capacity) memcpy(buffer, list.items, size);
    return size;
}

static bool load_list(void *user, const void *bytes, size_t size) {
    (void)user;
    if (size > sizeof(int) && getenv("REFUSE")) return false;
    list.items = realloc(list.items, size + 1);
    list.count = size / sizeof *list.items;
    memcpy(list.items, bytes, size);
    return true;
}

static int overflow(volatile int depth) { return depth < 0 ? 0 : 1 + overflow(depth + 1); }
static void *write_to_null(void *nothing) { return *(volatile int *)nothing = 1, NULL; }

static void go_wrong(tw_loop *loop) {
    pthread_t thread;
    char *volatile block = NULL;
    if (!strcmp(crash, "null")) write_to_null(block);
    if (!strcmp(crash, "assert")) assert(!"the game is sound");
    if (!strcmp(crash, "stack")) overflow(0);
    if (!strcmp(crash, "heap")) block = malloc(5000), list.items = malloc(5000), free(block), free(block);
    if (!strcmp(crash, "thread")) pthread_create(&thread, NULL, write_to_null, NULL), pthread_join(thread, NULL);
    if (!strcmp(crash, "status")) exit(3);
    if (!strcmp(crash, "hang")) while (!block) {}
    if (!strcmp(crash, "fail")) tw_fail(loop, "the hero is in a wall");
    if (!strcmp(crash, "exit") && tw_counts(loop)) exit(0);
}

static int one(void) { return 1; }

static void step(tw_loop *loop) {
    tick_runs++;
    world.x += tw_down(loop, TW_KEY_RIGHT) - tw_down(loop, TW_KEY_LEFT);
    if (getenv("UNDECLARED") && world.taps) world.x = tick_runs;
    world.jumps += tw_pressed(loop, JUMP);
    world.chimes += tw_timer_fired(loop, 7);
    world.trigger = (int)(100 * tw_value(loop, TW_PAD(1, TW_PAD_LEFT_TRIGGER)));
    world.pointer_x = (int)tw_get_mouse(loop).x;
    for (int i = 0; i < tw_pressed(loop, TW_KEY_SPACE); i++) {
        world.dice += tw_random(loop, 1, 1000) + (world.shown ? *world.shown : 0);
        world.shown = world.texture;
        if (getenv("POINTERS")) world.dice += world.rule ? world.rule() : 0, world.rule = one, world.label = "tapper";
        if (getenv("STRAY")) world.shown = calloc(1, sizeof(int));
        world.cursor = &world.cells[++world.taps % 4];
        ++*world.cursor;
        list.items = realloc(list.items, ++list.count * sizeof *list.items);
        list.items[list.count - 1] = world.taps;
        sounds += tw_counts(loop);
    }
    if (tw_down(loop, TW_MOUSE_LEFT))
        for (uint32_t typed; (typed = tw_next_char(loop));) world.name[strlen(world.name)] = typed < 128 ? (char)typed : '?';
    if (tw_down(loop, TW_KEY_R)) tw_rewind(loop);
    if (tw_pressed(loop, TW_KEY_F2)) tw_save(loop, "quick");
    if (tw_pressed(loop, TW_KEY_F2) && getenv("EXIT_ON_SAVE")) free(list.items), list.items = NULL, exit(0);
    if (tw_pressed(loop, TW_KEY_F2) && getenv("END_ON_SAVE")) exit(tw_end(loop));
    if (tw_pressed(loop, TW_KEY_F2) && getenv("EXIT_IF_IT_COUNTS") && tw_counts(loop)) exit(0);
    if (tw_pressed(loop, TW_KEY_F2) && getenv("LEAVE_ON_SAVE")) has_left = true;
    if (tw_pressed(loop, TW_KEY_F4)) tw_load(loop, "quick");
    if (tw_pressed(loop, TW_KEY_C) && world.taps >= 2) go_wrong(loop);
}

static void slow_task(void *user, double elapsed) {
    (void)user, (void)elapsed;
    world.task_runs++;
    nanosleep(&(struct timespec){0, 30000000}, NULL);
}

static bool is_far(void *user) { return (void)user, world.x >= 200 && world.taps >= 2; }

static tw_status status_of(tw_loop *loop) {
    tw_status status = {.size = sizeof status};
    tw_get_status(loop, &status);
    return status;
}

static void print(tw_loop *loop) {
    const char *outcome = tw_save_outcome(loop);
    printf("{\"tick\":%d,\"x\":%d,\"taps\":%d,\"jumps\":%d,\"chimes\":%d,\"dice\":%d,\"salt\":%d,\"handled\":%d,"
           "\"drawn\":%d,\"task_runs\":%d,\"trigger\":%d,\"pointer_x\":%d,\"name\":\"%s\",\"label\":\"%s\","
           "\"cursor\":%d,\"list\":%d,\"sounds\":%d,\"tick_runs\":%d,\"paused\":%d,\"saved\":%d,\"cells\":[%d,%d,%d,%d]}\n",
           (int)status_of(loop).tick, world.x, world.taps, world.jumps, world.chimes, world.dice, world.salt,
           world.handled, world.drawn, world.task_runs, world.trigger, world.pointer_x, world.name, world.label,
           (int)(world.cursor - world.cells), (int)list.count, sounds, tick_runs, tw_paused(loop),
           outcome ? !*outcome : -1, world.cells[0], world.cells[1], world.cells[2], world.cells[3]);
}

static void send(tw_loop *loop, int type, int code, float x) {
    tw_send(loop, &(tw_event){.type = type, .code = code, .x = x});
}

/* Two numbers that together are an address in the heap, within a block. */
static void look_like_a_pointer(void) {
    char *address = (char *)memset(malloc(256), 0x55, 256) + 64;
    memcpy(world.name + 20, &address, sizeof address);
}

/* Keeps the letters as Cyrillic code points, whose upper bytes are all alike. */
static void set_wide_text(const char *letters) {
    for (int i = 0; i < CELLS && letters[i]; i++) world.cells[i] = CYRILLIC + letters[i];
}

/* Does one word of the script, and says whether it is over. `turn` counts the frames that it has had. */
static bool act(tw_loop *loop, const char *word, int turn) {
    static double began;
    int number;
    if (turn == 0) began = tw_time(loop);
    if (sscanf(word, "ticks:%d", &number) == 1) return tw_time(loop) >= began + (number + 2) * tw_dt(loop);
    if (sscanf(word, "frames:%d", &number) == 1) return turn >= number;
    if (sscanf(word, "until:%d", &number) == 1) return (int)status_of(loop).tick == number;
    if (sscanf(word, "until-taps:%d", &number) == 1) return world.taps == number;
    if (!strcmp(word, "until-saved")) return turn > 10 && tw_save_outcome(loop);
    if (sscanf(word, "press:%d", &number) == 1 || sscanf(word, "tap:%d", &number) == 1) send(loop, TW_EVENT_PRESS, number, 0);
    if (sscanf(word, "release:%d", &number) == 1 || sscanf(word, "tap:%d", &number) == 1) send(loop, TW_EVENT_RELEASE, number, 0);
    if (sscanf(word, "seek:%d", &number) == 1) tw_seek(loop, (uint64_t)number);
    if (sscanf(word, "point:%d", &number) == 1) send(loop, TW_EVENT_POINTER, 0, (float)number);
    if (!strncmp(word, "char:", 5)) send(loop, TW_EVENT_TEXT, word[5], 0);
    if (!strncmp(word, "wide-char:", 10)) send(loop, TW_EVENT_TEXT, CYRILLIC + word[10], 0);
    if (!strncmp(word, "own-char:", 9)) send(loop, TW_EVENT_TEXT, word[9], 0), world.name[strlen(world.name)] = word[9];
    if (!strncmp(word, "bind:", 5)) tw_bind(loop, JUMP, "jump", word + 5);
    if (!strcmp(word, "stray")) world.shown = calloc(1, sizeof(int));
    if (!strcmp(word, "lookalike")) strcpy(world.name, "Monica"), look_like_a_pointer();
    if (!strncmp(word, "wide:", 5)) set_wide_text(word + 5);
    if (!strcmp(word, "many-cells")) for (int i = 8; i < CELLS; i++) world.cells[i]++;
    if (!strcmp(word, "typing")) send(loop, TW_EVENT_TYPING, 1, 0);
    if (!strcmp(word, "no-typing")) send(loop, TW_EVENT_TYPING, 0, 0);
    if (!strcmp(word, "around-name")) world.cells[CELLS - 1]++, world.name[12]++;
    if (!strcmp(word, "around-chimes")) world.jumps++, world.dice++;
    if (!strcmp(word, "pull")) send(loop, TW_EVENT_AXIS, TW_PAD(1, TW_PAD_LEFT_TRIGGER), 0.75f);
    if (!strcmp(word, "handle")) world.handled += rand() % 100 + 1;
    if (!strcmp(word, "pause")) tw_set_paused(loop, true);
    if (!strcmp(word, "resume")) tw_set_paused(loop, false);
    if (!strcmp(word, "save")) tw_save(loop, "quick");
    if (!strcmp(word, "load")) tw_load(loop, "quick");
    if (!strcmp(word, "snapshot")) tw_snapshot(loop, "here");
    if (!strcmp(word, "restore")) tw_restore(loop, "here");
    if (!strcmp(word, "save-bindings")) tw_save_bindings(loop, "keys.toml");
    if (!strcmp(word, "fail")) tw_fail(loop, "there is no window");
#ifndef _WIN32
    if (!strcmp(word, "fork") && (fork() ? wait(NULL) < 0 : (exit(0), 0))) abort();
#endif
    if (!strcmp(word, "until-up")) return turn > 5 && !tw_down(loop, TW_KEY_SPACE) && !tw_down(loop, JUMP);
    if (!strcmp(word, "leave")) has_left = true;
    if (!strcmp(word, "print")) print(loop);
    if (!strcmp(word, "quit")) tw_quit(loop);
    return true;
}

int main(int argc, char **argv) {
    const char *version = getenv("STATE_VERSION");
    tw_loop *loop = tw_start(TW_OPTIONS(.name = "scripted", .argc = argc, .argv = argv, .own_arguments = true,
                                        .tick_rate = 200, .frame_rate = 140, .save_folder = "saves",
                                        .state_version = version ? (uint32_t)atoi(version) : 0));
    int *texture = calloc(1, 1 << 20), word = 1, turn = 0;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    world.salt = (int)now.tv_nsec;
    world.label = getenv("LABEL") ? (*getenv("LABEL") ? "wizard" : NULL) : "hero", world.texture = texture, world.cursor = world.cells;
    if (getenv("SMALL_TEXTURE")) free(texture), world.texture = texture = calloc(1, sizeof *texture);
    if (getenv("NO_TEXTURE")) world.texture = NULL;
    if (getenv("CRASH")) crash = getenv("CRASH");

    if (!getenv("NO_STATE")) TW_STATE(loop, world), tw_state_callbacks(loop, "list", save_list, load_list, NULL);
    if (getenv("TASK")) tw_add_task(loop, "slow", 0, 0.1, slow_task, NULL);
    tw_allow_search(loop, getenv("GOAL") ? is_far : NULL, NULL);
    tw_bind(loop, JUMP, "jump", "J, GamepadSouth");
    if (getenv("GOAL") || getenv("CRASH")) tw_bind(loop, JUMP + 1, "all", "Right, Left, Space, C");
    tw_load_bindings(loop, "keys.toml");
    if (!getenv("NO_TIMER")) tw_timer_start(loop, 7, 0.05, 0.05);

    while (tw_frame(loop) && !has_left) {
        while (word < argc && act(loop, argv[word], turn++)) word++, turn = 0;
        while (tw_tick(loop)) step(loop);
        if (getenv("TEXT_BOX"))
            for (uint32_t typed; (typed = tw_next_char(loop));) world.name[strlen(world.name)] = (char)typed;
        if (getenv("DRAW_CHANGES")) world.drawn++;
        if (getenv("SAVE_IN_DRAWING") && world.taps == 2) world.handled = 7, tw_save(loop, "quick"), exit(0);
        if (has_left && getenv("QUIT")) has_left = false, tw_quit(loop);
        if (getenv("PRESENT")) tw_presenting(loop);
        if (has_left && getenv("BREAK")) break;
    }
    if (getenv("AUTOSAVE")) world.handled = 7, tw_save(loop, getenv("AUTOSAVE"));
    if (getenv("NEW_GAME")) world.handled = 0, tw_save(loop, "new");
    if (loop && !tw_error()[0]) print(loop);
    free(texture);
    free(list.items);
    return tw_end(loop);
}
