/* Tickwell: the loop under a game. This header is C99 and C++, and docs/c.md is its manual.
 *
 *     tw_loop *loop = tw_start(TW_OPTIONS(.name = "Pong", .argc = argc, .argv = argv));
 *     TW_STATE(loop, world);
 *     while (tw_frame(loop)) {
 *         while (tw_tick(loop)) step(&world, loop);
 *         draw(&world, tw_blend(loop));
 *     }
 *     return tw_end(loop);
 *
 * A tick is a fixed step of the game, and a frame is one pass of the outer loop. All times are in
 * seconds. A loop belongs to the thread that started it. Strings and structs that you pass in are
 * copied, and nothing that you get back is yours to free.
 *
 * A call that fails prints its reason, and returns false, zero or NULL. If tw_frame fails, the game ends. */
#ifndef TICKWELL_H
#define TICKWELL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The loop ------------------------------------------------------------------------------ */

typedef struct tw_loop tw_loop;

/* Every field but `size` may be zero. The command line wins over the others. */
typedef struct tw_options {
    size_t size;              /* sizeof(tw_options), which TW_OPTIONS fills in. */
    const char *name;         /* Names the game in its files. The default is the program's name. */
    const char *version;      /* A replay of another version gives a warning. */
    int argc;                 /* The command line, for --record, --replay, --fps and the rest. */
    char *const *argv;
    double tick_rate;         /* The default is 60 ticks a second. */
    double frame_rate;        /* The default is the display's rate. A negative one is uncapped. */
    const char *save_folder;  /* The default is the game's own, in the player's data folder. */
    const char *crash_folder; /* Where a crash leaves its recording. The default is "crashes". */
    uint32_t state_version;   /* Builds with the same number load each other's saves. With zero, a
                                 save loads only in the build that wrote it. */
    bool own_arguments;       /* Arguments that Tickwell does not know are the game's, and no error. */
    bool no_look_ahead;       /* Never run a tick just to draw it sooner. See tw_counts. */
    bool own_closing;         /* Closing the window does not end the game, until it calls tw_quit. */
    bool own_signals;         /* Leave Ctrl-C and crashes to the program. */
} tw_options;

/* In C, a pointer to options with these fields. C++ has tickwell::options() in tickwell.hpp. */
#define TW_OPTIONS(...) (&(tw_options){.size = sizeof(tw_options), __VA_ARGS__})

/* Makes a loop. `options` may be NULL. If this fails, or has answered --help, it returns NULL. It is
 * safe to go on with that: tw_frame then returns false, and tw_end gives the right exit status. */
tw_loop *tw_start(const tw_options *options);

/* Ends the last frame, and waits until the next is due. Returns false once the game has ended. */
bool tw_frame(tw_loop *loop);

/* Returns true for each tick that the game is to run now. Call it in each frame until it returns
 * false, and then draw. A seek, look-ahead and the search are more turns of this same inner loop. */
bool tw_tick(tw_loop *loop);

/* Asks for the game to end. */
bool tw_quit(tw_loop *loop);

/* Ends the game with an error. The search counts that as a bug. */
bool tw_fail(tw_loop *loop, const char *reason);

/* Completes the run's files and frees the loop. Returns an exit status: 0 if all went well, 1 after
 * a failure, and 2 after a wrong command line. It does not touch the declared state. */
int tw_end(tw_loop *loop);

/* Why this thread's latest failed call failed, or "". It is valid until another one fails. */
const char *tw_error(void);

/* The newest loop of this thread that has not ended, or NULL. */
tw_loop *tw_current(void);

/* ---- Time ---------------------------------------------------------------------------------- */

/* The length of a tick. */
double tw_dt(tw_loop *loop);

/* Game time: that of the tick's end, or of the picture. It stops in a pause and goes back in a rewind. */
double tw_time(tw_loop *loop);

/* How far to draw between the last two ticks, from 0 to 1. */
float tw_blend(tw_loop *loop);

/* No tick runs during a pause, so read the key that ends one outside the ticks. */
bool tw_set_paused(tw_loop *loop, bool paused);
bool tw_paused(tw_loop *loop);

/* 0.5 is half speed. Ticks keep their length, and come more or less often. */
bool tw_set_speed(tw_loop *loop, double speed);

typedef struct tw_status {
    size_t size;          /* Set this to sizeof(tw_status) before the call. */
    uint64_t tick;        /* The number of the running or the last tick. The first is 1. */
    uint64_t frames;      /* How many frames have ended. */
    uint64_t late_frames; /* How many of those worked past the next one's deadline. */
    uint64_t seed;        /* The seed of tw_random. */
    double speed;
    double dropped;       /* The game time that has been given up to stalls. */
    bool in_tick;
    bool replaying;
    bool headless;        /* --headless or --search: nobody sees the window, and none is needed. */
    bool failed;          /* The game has ended with an error. */
    bool wants_text;      /* The game is calling tw_next_char, so its host should send text. */
} tw_status;

bool tw_get_status(tw_loop *loop, tw_status *status);

/* ---- Input --------------------------------------------------------------------------------- */

/* A key, a mouse button, a gamepad's button or axis, or an action. The names are further down. */
typedef int32_t tw_button;

/* In a tick these give that tick's input. Elsewhere they give the last frame's, as for a menu. */
bool tw_down(tw_loop *loop, tw_button button);   /* Whether it was down at all, however briefly. */
int tw_pressed(tw_loop *loop, tw_button button); /* How many times it went down. */
int tw_released(tw_loop *loop, tw_button button);
int tw_repeated(tw_loop *loop, tw_button key);   /* The system's repeats of a key, while typing. */
float tw_value(tw_loop *loop, tw_button button); /* 0 to 1, or -1 to 1 for a stick's axis. */

/* Gives each press in its order, and then 0. */
tw_button tw_next_press(tw_loop *loop);

/* Gives each typed character as a Unicode code point, and then 0. Text entry is on for as long as each
 * tick or picture calls this. Keys then trigger no actions, and stay out of crash recordings. */
uint32_t tw_next_char(tw_loop *loop);

typedef struct tw_mouse {
    float x, y;             /* Where the pointer last was, in the units that the game draws in. */
    float dx, dy;           /* How far the mouse has moved. */
    float wheel_x, wheel_y; /* In notches. y is positive away from the player. */
} tw_mouse;

tw_mouse tw_get_mouse(tw_loop *loop);

/* Whether a gamepad, from 0 to 7, is connected. */
bool tw_has_pad(tw_loop *loop, int pad);

/* Defines an action, or gives it other bindings. `action` is TW_ACTION plus a number below 256, and
 * is then read like any button. `bindings` is a list such as "Space, GamepadSouth, Ctrl+J". */
bool tw_bind(tw_loop *loop, tw_button action, const char *name, const char *bindings);

/* Applies a player's bindings file on top of the actions. A missing file is no error. */
bool tw_load_bindings(tw_loop *loop, const char *path);
bool tw_save_bindings(tw_loop *loop, const char *path);

/* The name of a key or a button, as tw_bind takes it. It is valid until the next such call. */
const char *tw_button_name(tw_loop *loop, tw_button button);

/* ---- Timers, tasks and random numbers ------------------------------------------------------ */

/* Starts or restarts the timer with an `id` of your choice. It fires after `delay` of game time, and
 * then every `period`, unless that is 0. Timers are saved and rewound with the game. */
bool tw_timer_start(tw_loop *loop, int32_t id, double delay, double period);
bool tw_timer_stop(tw_loop *loop, int32_t id);
int tw_timer_fired(tw_loop *loop, int32_t id);   /* How many times it fires in this tick. */
double tw_timer_left(tw_loop *loop, int32_t id); /* 0 if it is not running. */

/* Before the first frame, adds one of up to 16 optional tasks. tw_tick calls `work` after a frame's
 * ticks, with the game time since its last run. A frame with no room leaves out the lowest
 * priorities first, but no task for longer than `longest_wait`. A replay makes the same choices. */
typedef void (*tw_task_fn)(void *user, double elapsed);
bool tw_add_task(tw_loop *loop, const char *name, int32_t priority, double longest_wait,
                 tw_task_fn work, void *user);

/* Random numbers that replay and rewind. Drawing has its own, which do not disturb the ticks'. With no
 * loop these still give random numbers. */
int32_t tw_random(tw_loop *loop, int32_t low, int32_t high); /* Both ends are included. */
float tw_random_fraction(tw_loop *loop);                     /* From 0 up to, but not, 1. */

/* ---- The state ----------------------------------------------------------------------------- */

/* Before the first frame, declares memory that ticks change. TW_STATE(loop, a, b, c) does that for up
 * to 12 variables. Declare all of it or none. It must stay in place until the last tw_frame or tw_save.
 *
 * It may hold any plain data, with its padding zeroed. A pointer in it may point into declared memory, to
 * a function or a literal of the program itself, or to anything that the state pointed to at the first
 * frame, such as a texture. No save can restore any other pointer. If a declaration fails, so does the
 * first frame. */
bool tw_state(tw_loop *loop, const char *name, void *memory, size_t size);

/* Declares state that lies on the heap, in addition or instead. `save` returns the size that it needs,
 * and writes the state if that fits in `capacity`. `load` returns false to refuse a damaged one. */
typedef size_t (*tw_save_fn)(void *user, void *buffer, size_t capacity);
typedef bool (*tw_load_fn)(void *user, const void *bytes, size_t size);
bool tw_state_callbacks(tw_loop *loop, const char *name, tw_save_fn save, tw_load_fn load, void *user);

/* Whether this run of the tick counts. With a declared state a tick may run again, or only to be drawn
 * sooner. So ask before you play a sound, write a file, or change anything else outside the state. */
bool tw_counts(tw_loop *loop);

/* These ask, and the loop acts once the tick is over, or by the next frame if you call them outside a tick.
 * So a save may also hold what you change until then. Once a frame has begun, tw_save even works just
 * before tw_end or exit. */
bool tw_rewind(tw_loop *loop); /* Runs backwards while you keep calling it, for up to ten seconds. */
bool tw_save(tw_loop *loop, const char *name);
bool tw_load(tw_loop *loop, const char *name);
bool tw_snapshot(tw_loop *loop, const char *name); /* As tw_save, but in memory. */
bool tw_restore(tw_loop *loop, const char *name);

/* How the latest of those four went: NULL until it has ended, "" if it went well, or else the reason.
 * It is valid until tw_tick or tw_frame. */
const char *tw_save_outcome(tw_loop *loop);

/* Takes a replay to a tick, earlier or later, and pauses it there. */
bool tw_seek(tw_loop *loop, uint64_t tick);

/* A hash of the declared state as it is now. */
uint64_t tw_checksum(tw_loop *loop);

/* Before the first frame, gives the program --search, which plays it to find crashes and hangs. With a
 * goal, which may be NULL, it also plays until that holds. A build without this call is much smaller. */
typedef bool (*tw_goal_fn)(void *user);
bool tw_allow_search(tw_loop *loop, tw_goal_fn is_at_goal, void *user);

/* ---- For a window of your own. The adapters for SDL and raylib do all of this for you. ------ */

enum {
    TW_EVENT_PRESS = 1,        /* `code` is a key or a button. */
    TW_EVENT_RELEASE,
    TW_EVENT_REPEAT,
    TW_EVENT_AXIS,             /* `code` is a gamepad's axis, and `x` its position. */
    TW_EVENT_PAD_CONNECTED,    /* `code` is the gamepad, from 0 to 7. */
    TW_EVENT_PAD_DISCONNECTED,
    TW_EVENT_POINTER,          /* `x` and `y` are in the game's units, and `pixel_*` in the window's. */
    TW_EVENT_POINTER_LEFT,
    TW_EVENT_MOTION,           /* A captured mouse has moved by `x` and `y`. */
    TW_EVENT_WHEEL,            /* `x` and `y` are notches. */
    TW_EVENT_TEXT,             /* `code` is a Unicode code point. */
    TW_EVENT_TYPING,           /* `code` is 1 or 0, as the game takes text from its host by itself. */
    TW_EVENT_FOCUS,            /* `code` is 1 or 0. */
    TW_EVENT_VISIBLE,          /* `code` is 1 or 0. A hidden game pauses. */
    TW_EVENT_RESIZE,           /* `pixel_*` are the window's size, and `x` its pixels for each point. */
    TW_EVENT_DISPLAY,          /* `x` is the display's refresh rate, or 0 if that is not known. */
    TW_EVENT_CLOSE
};

typedef struct tw_event {
    int32_t type;
    int32_t code;
    float x, y;
    float pixel_x, pixel_y;
    double age; /* How long ago it happened, if the window system says. */
} tw_event;

/* Passes an event on. You may call this at any time. */
bool tw_send(tw_loop *loop, const tw_event *event);

/* The key for a key code of GLFW, raylib or sokol, which all use the same ones, or 0. */
tw_button tw_key_from_glfw(int key);

/* Has tw_frame call `wait` for events, and tw_end call `end`, which may be NULL. With 0 seconds, `wait`
 * sends the events that are there. With more, it may wait that long for one and return true, or return
 * false and leave the waiting to Tickwell. With no host, send your events just after tw_frame. */
typedef bool (*tw_wait_fn)(void *user, double seconds);
typedef void (*tw_call_fn)(void *user);
bool tw_set_host(tw_loop *loop, tw_wait_fn wait, tw_call_fn end, void *user);
void *tw_host_data(tw_loop *loop);

/* Calls `pump`, which takes the system's messages. Windows keeps that from returning while a window
 * is dragged, so this then returns false in the middle of it, and the next call goes on from there. */
bool tw_pump(tw_loop *loop, tw_call_fn pump, void *user);

/* With vsync, call this after drawing and before the present. The display then sets the pace. */
bool tw_presenting(tw_loop *loop);

/* The overlay and a replay's timeline are up to three opaque pictures, to draw over the game. */
typedef struct tw_picture {
    const uint8_t *rgba; /* It is NULL after the last picture, and valid until tw_tick. */
    int32_t width, height;
    int32_t x, y, w, h;  /* Where to stretch it to, in the window's pixels. */
} tw_picture;

tw_picture tw_overlay(tw_loop *loop, int index);

/* ---- Buttons ------------------------------------------------------------------------------- */

/* A key is named by its place on a US keyboard. Its number is its USB usage, so any SDL_Scancode is a
 * tw_button too. */
enum {
    TW_KEY_A = 4, TW_KEY_B, TW_KEY_C, TW_KEY_D, TW_KEY_E, TW_KEY_F, TW_KEY_G, TW_KEY_H, TW_KEY_I,
    TW_KEY_J, TW_KEY_K, TW_KEY_L, TW_KEY_M, TW_KEY_N, TW_KEY_O, TW_KEY_P, TW_KEY_Q, TW_KEY_R, TW_KEY_S,
    TW_KEY_T, TW_KEY_U, TW_KEY_V, TW_KEY_W, TW_KEY_X, TW_KEY_Y, TW_KEY_Z,
    TW_KEY_1, TW_KEY_2, TW_KEY_3, TW_KEY_4, TW_KEY_5, TW_KEY_6, TW_KEY_7, TW_KEY_8, TW_KEY_9, TW_KEY_0,
    TW_KEY_ENTER, TW_KEY_ESCAPE, TW_KEY_BACKSPACE, TW_KEY_TAB, TW_KEY_SPACE, TW_KEY_MINUS, TW_KEY_EQUAL,
    TW_KEY_BRACKET_LEFT, TW_KEY_BRACKET_RIGHT, TW_KEY_BACKSLASH,
    TW_KEY_SEMICOLON = 51, TW_KEY_QUOTE, TW_KEY_BACKQUOTE, TW_KEY_COMMA, TW_KEY_PERIOD, TW_KEY_SLASH,
    TW_KEY_CAPS_LOCK, TW_KEY_F1, TW_KEY_F2, TW_KEY_F3, TW_KEY_F4, TW_KEY_F5, TW_KEY_F6, TW_KEY_F7,
    TW_KEY_F8, TW_KEY_F9, TW_KEY_F10, TW_KEY_F11, TW_KEY_F12, TW_KEY_PRINT_SCREEN, TW_KEY_SCROLL_LOCK,
    TW_KEY_PAUSE, TW_KEY_INSERT, TW_KEY_HOME, TW_KEY_PAGE_UP, TW_KEY_DELETE, TW_KEY_END,
    TW_KEY_PAGE_DOWN, TW_KEY_RIGHT, TW_KEY_LEFT, TW_KEY_DOWN, TW_KEY_UP, TW_KEY_NUM_LOCK,
    TW_KEY_NUMPAD_DIVIDE, TW_KEY_NUMPAD_MULTIPLY, TW_KEY_NUMPAD_SUBTRACT, TW_KEY_NUMPAD_ADD,
    TW_KEY_NUMPAD_ENTER, TW_KEY_NUMPAD_1, TW_KEY_NUMPAD_2, TW_KEY_NUMPAD_3, TW_KEY_NUMPAD_4,
    TW_KEY_NUMPAD_5, TW_KEY_NUMPAD_6, TW_KEY_NUMPAD_7, TW_KEY_NUMPAD_8, TW_KEY_NUMPAD_9,
    TW_KEY_NUMPAD_0, TW_KEY_NUMPAD_DECIMAL,
    TW_KEY_CONTROL_LEFT = 224, TW_KEY_SHIFT_LEFT, TW_KEY_ALT_LEFT, TW_KEY_META_LEFT,
    TW_KEY_CONTROL_RIGHT, TW_KEY_SHIFT_RIGHT, TW_KEY_ALT_RIGHT, TW_KEY_META_RIGHT,

    TW_MOUSE_LEFT = 512, TW_MOUSE_RIGHT, TW_MOUSE_MIDDLE, TW_MOUSE_BACK, TW_MOUSE_FORWARD,

    /* The first gamepad, in SDL's order. A stick's axis is positive to the right and down. */
    TW_PAD_SOUTH = 768, TW_PAD_EAST, TW_PAD_WEST, TW_PAD_NORTH, TW_PAD_SELECT, TW_PAD_GUIDE,
    TW_PAD_START, TW_PAD_LEFT_STICK, TW_PAD_RIGHT_STICK, TW_PAD_LEFT_SHOULDER, TW_PAD_RIGHT_SHOULDER,
    TW_PAD_DPAD_UP, TW_PAD_DPAD_DOWN, TW_PAD_DPAD_LEFT, TW_PAD_DPAD_RIGHT,
    TW_PAD_LEFT_X, TW_PAD_LEFT_Y, TW_PAD_RIGHT_X, TW_PAD_RIGHT_Y,
    TW_PAD_LEFT_TRIGGER, TW_PAD_RIGHT_TRIGGER,

    TW_ACTION = 1024
};

/* The same button of another gamepad, as in TW_PAD(1, TW_PAD_SOUTH). */
#define TW_PAD(pad, button) ((button) + 32 * (pad))

/* TW_STATE calls tw_state for each of its variables. */
#define TW_STATE(loop, ...) \
    TW_SAME_(TW_13TH_(__VA_ARGS__, TW_12_, TW_11_, TW_10_, TW_9_, TW_8_, TW_7_, TW_6_, TW_5_, TW_4_, \
                      TW_3_, TW_2_, TW_1_, 0)(loop, __VA_ARGS__))
#define TW_SAME_(x) x
#define TW_13TH_(a, b, c, d, e, f, g, h, i, j, k, l, chosen, ...) chosen
#define TW_1_(loop, x) (TW_IS_PLAIN_(x), tw_state(loop, #x, &(x), sizeof(x)))
#define TW_2_(loop, x, ...) (TW_1_(loop, x), TW_SAME_(TW_1_(loop, __VA_ARGS__)))
#define TW_3_(loop, x, ...) (TW_1_(loop, x), TW_SAME_(TW_2_(loop, __VA_ARGS__)))
#define TW_4_(loop, x, ...) (TW_1_(loop, x), TW_SAME_(TW_3_(loop, __VA_ARGS__)))
#define TW_5_(loop, x, ...) (TW_1_(loop, x), TW_SAME_(TW_4_(loop, __VA_ARGS__)))
#define TW_6_(loop, x, ...) (TW_1_(loop, x), TW_SAME_(TW_5_(loop, __VA_ARGS__)))
#define TW_7_(loop, x, ...) (TW_1_(loop, x), TW_SAME_(TW_6_(loop, __VA_ARGS__)))
#define TW_8_(loop, x, ...) (TW_1_(loop, x), TW_SAME_(TW_7_(loop, __VA_ARGS__)))
#define TW_9_(loop, x, ...) (TW_1_(loop, x), TW_SAME_(TW_8_(loop, __VA_ARGS__)))
#define TW_10_(loop, x, ...) (TW_1_(loop, x), TW_SAME_(TW_9_(loop, __VA_ARGS__)))
#define TW_11_(loop, x, ...) (TW_1_(loop, x), TW_SAME_(TW_10_(loop, __VA_ARGS__)))
#define TW_12_(loop, x, ...) (TW_1_(loop, x), TW_SAME_(TW_11_(loop, __VA_ARGS__)))

#ifdef __cplusplus
}
#include <type_traits>
template <class T> inline void TW_IS_PLAIN_(T &) {
    static_assert(std::is_trivially_copyable<T>::value, "declare what owns memory with tw_state_callbacks");
}
#else
#define TW_IS_PLAIN_(x) (void)0
#endif

#endif
