/* Tickwell in a game that uses raylib. The game keeps its window and its loop:
 *
 *     InitWindow(800, 450, "Pong");
 *     tw_loop *loop = tw_raylib_start(TW_OPTIONS(.argc = argc, .argv = argv));
 *     while (tw_frame(loop)) {            // in place of !WindowShouldClose()
 *         while (tw_tick(loop)) UpdateGame();
 *         DrawGame();
 *     }
 *     int status = tw_end(loop);
 *     CloseWindow();
 *
 * Include this in each file of the game. Its macros, at the end, give raylib's own calls for input, time
 * and random numbers the tick's values, play each sound once, and have EndDrawing show the overlay.
 *
 * It takes its events from the GLFW within raylib. If that is out of reach, as in a shared raylib or one
 * for another platform, it reads raylib's state once in each frame, and can see 16 presses in that time.
 * Linux finds out by itself. Elsewhere, define TW_RAYLIB_WITHOUT_GLFW if the linker asks for GLFW. */
#ifndef TICKWELL_RAYLIB_H
#define TICKWELL_RAYLIB_H

#include <raylib.h>

#include "tickwell.h"

/* Starts a loop for the window that InitWindow has opened. */
static inline tw_loop *tw_raylib_start(const tw_options *options);

/* ---- The rest of this file is the implementation. ------------------------------------------ */

typedef struct GLFWwindow GLFWwindow;
typedef void (*tw_glfw_key_fn_)(GLFWwindow *, int, int, int, int);
typedef void (*tw_glfw_button_fn_)(GLFWwindow *, int, int, int);
typedef void (*tw_glfw_char_fn_)(GLFWwindow *, unsigned int);
typedef void (*tw_glfw_pair_fn_)(GLFWwindow *, double, double);

enum { TW_RAYLIB_KEYS_ = 349, TW_RAYLIB_PADS_ = 4, TW_RAYLIB_BUTTONS_ = 5, TW_RAYLIB_PICTURES_ = 3 };

typedef struct tw_raylib_ {
    tw_loop *loop;
    GLFWwindow *window; /* It is NULL without GLFW. */
    tw_glfw_key_fn_ on_key; /* These are raylib's own callbacks. */
    tw_glfw_button_fn_ on_button;
    tw_glfw_char_fn_ on_char;
    tw_glfw_pair_fn_ on_pointer, on_wheel;
    Texture2D textures[TW_RAYLIB_PICTURES_];
    /* What the loop has last been told. */
    bool keys[TW_RAYLIB_KEYS_], buttons[TW_RAYLIB_BUTTONS_], is_unfocused, is_hidden;
    struct {
        bool is_connected, buttons[GAMEPAD_BUTTON_RIGHT_THUMB + 1];
        float axes[GAMEPAD_AXIS_RIGHT_TRIGGER + 1];
    } pads[TW_RAYLIB_PADS_];
    Vector2 size, pointer;
} tw_raylib_;

static inline void tw_raylib_send_(tw_raylib_ *host, int type, int code, float x, float y) {
    tw_event event = {type, code, x, y, x, y, 0};
    if (type == TW_EVENT_RESIZE) event.x = 1;
    tw_send(host->loop, &event);
}

/* Sends a press or a release, if that is news. */
static inline void tw_raylib_set_(tw_raylib_ *host, bool *was_down, tw_button button, bool is_down) {
    if (button && *was_down != is_down)
        tw_raylib_send_(host, is_down ? TW_EVENT_PRESS : TW_EVENT_RELEASE, button, 0, 0);
    *was_down = is_down;
}

static inline tw_button tw_raylib_mouse_button_(int button) {
    return button >= 0 && button < TW_RAYLIB_BUTTONS_ ? TW_MOUSE_LEFT + button : 0;
}

static inline tw_button tw_raylib_pad_button_(int pad, int button) {
    static const tw_button buttons[] = {
        0, TW_PAD_DPAD_UP, TW_PAD_DPAD_RIGHT, TW_PAD_DPAD_DOWN, TW_PAD_DPAD_LEFT, TW_PAD_NORTH, TW_PAD_EAST,
        TW_PAD_SOUTH, TW_PAD_WEST, TW_PAD_LEFT_SHOULDER, TW_PAD_LEFT_TRIGGER, TW_PAD_RIGHT_SHOULDER,
        TW_PAD_RIGHT_TRIGGER, TW_PAD_SELECT, TW_PAD_GUIDE, TW_PAD_START, TW_PAD_LEFT_STICK, TW_PAD_RIGHT_STICK};
    bool is_known = pad >= 0 && pad < TW_RAYLIB_PADS_ && button > 0 && button <= GAMEPAD_BUTTON_RIGHT_THUMB;
    return is_known ? TW_PAD(pad, buttons[button]) : 0;
}

static inline tw_raylib_ *tw_raylib_host_(void) {
    return tw_current() ? (tw_raylib_ *)tw_host_data(tw_current()) : NULL;
}

#ifdef TW_RAYLIB_WITHOUT_GLFW
static inline void tw_raylib_attach_(tw_raylib_ *host) { (void)host; }
static inline void tw_raylib_detach_(tw_raylib_ *host) { (void)host; }
static inline void tw_raylib_take_events_(double seconds) { (void)seconds; }
#else

#ifdef __ELF__
#define TW_IF_LINKED_ __attribute__((weak))
#else
#define TW_IF_LINKED_
#endif
#ifdef __cplusplus
extern "C" {
#endif
TW_IF_LINKED_ GLFWwindow *glfwGetCurrentContext(void);
TW_IF_LINKED_ void glfwPollEvents(void);
TW_IF_LINKED_ void glfwWaitEventsTimeout(double);
TW_IF_LINKED_ tw_glfw_key_fn_ glfwSetKeyCallback(GLFWwindow *, tw_glfw_key_fn_);
TW_IF_LINKED_ tw_glfw_button_fn_ glfwSetMouseButtonCallback(GLFWwindow *, tw_glfw_button_fn_);
TW_IF_LINKED_ tw_glfw_char_fn_ glfwSetCharCallback(GLFWwindow *, tw_glfw_char_fn_);
TW_IF_LINKED_ tw_glfw_pair_fn_ glfwSetCursorPosCallback(GLFWwindow *, tw_glfw_pair_fn_);
TW_IF_LINKED_ tw_glfw_pair_fn_ glfwSetScrollCallback(GLFWwindow *, tw_glfw_pair_fn_);
#ifdef __cplusplus
}
#endif

/* Each of these passes its event to raylib first, and then to the loop. */

static inline void tw_raylib_on_key_(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    static const int types[] = {TW_EVENT_RELEASE, TW_EVENT_PRESS, TW_EVENT_REPEAT};
    tw_raylib_ *host = tw_raylib_host_();
    if (!host) return;
    if (host->on_key) host->on_key(window, key, scancode, action, modifiers);
    if (tw_key_from_glfw(key)) tw_raylib_send_(host, types[action], tw_key_from_glfw(key), 0, 0);
}

static inline void tw_raylib_on_button_(GLFWwindow *window, int button, int action, int modifiers) {
    tw_raylib_ *host = tw_raylib_host_();
    if (!host) return;
    if (host->on_button) host->on_button(window, button, action, modifiers);
    if (tw_raylib_mouse_button_(button))
        tw_raylib_set_(host, &host->buttons[button], tw_raylib_mouse_button_(button), action != 0);
}

static inline void tw_raylib_on_char_(GLFWwindow *window, unsigned int character) {
    tw_raylib_ *host = tw_raylib_host_();
    if (!host) return;
    if (host->on_char) host->on_char(window, character);
    tw_raylib_send_(host, TW_EVENT_TEXT, (int)character, 0, 0);
}

static inline void tw_raylib_on_pointer_(GLFWwindow *window, double x, double y) {
    tw_raylib_ *host = tw_raylib_host_();
    if (!host) return;
    if (host->on_pointer) host->on_pointer(window, x, y);
    tw_event event = {TW_EVENT_POINTER, 0, GetMousePosition().x, GetMousePosition().y, (float)x, (float)y, 0};
    tw_send(host->loop, &event);
}

static inline void tw_raylib_on_wheel_(GLFWwindow *window, double x, double y) {
    tw_raylib_ *host = tw_raylib_host_();
    if (!host) return;
    if (host->on_wheel) host->on_wheel(window, x, y);
    tw_raylib_send_(host, TW_EVENT_WHEEL, 0, (float)x, (float)y);
}

static inline void tw_raylib_attach_(tw_raylib_ *host) {
    GLFWwindow *(*volatile find_window)(void) = glfwGetCurrentContext;
    if (!find_window || !(host->window = find_window())) return;
    host->on_key = glfwSetKeyCallback(host->window, tw_raylib_on_key_);
    host->on_button = glfwSetMouseButtonCallback(host->window, tw_raylib_on_button_);
    host->on_char = glfwSetCharCallback(host->window, tw_raylib_on_char_);
    host->on_pointer = glfwSetCursorPosCallback(host->window, tw_raylib_on_pointer_);
    host->on_wheel = glfwSetScrollCallback(host->window, tw_raylib_on_wheel_);
}

static inline void tw_raylib_detach_(tw_raylib_ *host) {
    glfwSetKeyCallback(host->window, host->on_key);
    glfwSetMouseButtonCallback(host->window, host->on_button);
    glfwSetCharCallback(host->window, host->on_char);
    glfwSetCursorPosCallback(host->window, host->on_pointer);
    glfwSetScrollCallback(host->window, host->on_wheel);
}

static inline void tw_raylib_take_events_(double seconds) {
    if (seconds > 0) glfwWaitEventsTimeout(seconds);
    else glfwPollEvents();
}
#endif

/* Without GLFW: reads what EndDrawing has just polled. */
static inline void tw_raylib_read_input_(tw_raylib_ *host) {
    for (int key; (key = GetKeyPressed()) > 0;) {
        if (key >= TW_RAYLIB_KEYS_) continue;
        tw_raylib_set_(host, &host->keys[key], tw_key_from_glfw(key), false);
        tw_raylib_set_(host, &host->keys[key], tw_key_from_glfw(key), true);
    }
    for (int key = 1; key < TW_RAYLIB_KEYS_; key++)
        if (host->keys[key]) tw_raylib_set_(host, &host->keys[key], tw_key_from_glfw(key), IsKeyDown(key));
    for (int character; (character = GetCharPressed()) > 0;) tw_raylib_send_(host, TW_EVENT_TEXT, character, 0, 0);
    Vector2 pointer = GetMousePosition(), wheel = GetMouseWheelMoveV();
    if (pointer.x != host->pointer.x || pointer.y != host->pointer.y)
        tw_raylib_send_(host, TW_EVENT_POINTER, 0, pointer.x, pointer.y);
    host->pointer = pointer;
    if (wheel.x != 0 || wheel.y != 0) tw_raylib_send_(host, TW_EVENT_WHEEL, 0, wheel.x, wheel.y);
    for (int button = 0; button < TW_RAYLIB_BUTTONS_; button++)
        tw_raylib_set_(host, &host->buttons[button], tw_raylib_mouse_button_(button), IsMouseButtonDown(button));
}

static inline void tw_raylib_read_pad_(tw_raylib_ *host, int pad) {
    if (host->pads[pad].is_connected != IsGamepadAvailable(pad)) {
        host->pads[pad].is_connected = IsGamepadAvailable(pad);
        tw_raylib_send_(host, IsGamepadAvailable(pad) ? TW_EVENT_PAD_CONNECTED : TW_EVENT_PAD_DISCONNECTED, pad, 0, 0);
    }
    if (!host->pads[pad].is_connected) return;
    for (int button = 1; button <= GAMEPAD_BUTTON_RIGHT_THUMB; button++)
        if (tw_raylib_pad_button_(0, button) < TW_PAD_LEFT_X)
            tw_raylib_set_(host, &host->pads[pad].buttons[button], tw_raylib_pad_button_(pad, button),
                           IsGamepadButtonDown(pad, button));
    for (int axis = 0; axis <= GAMEPAD_AXIS_RIGHT_TRIGGER; axis++) {
        float value = GetGamepadAxisMovement(pad, axis);
        /* raylib's triggers rest at -1. */
        if (axis >= GAMEPAD_AXIS_LEFT_TRIGGER) value = (value + 1) / 2;
        if (value != host->pads[pad].axes[axis])
            tw_raylib_send_(host, TW_EVENT_AXIS, TW_PAD(pad, TW_PAD_LEFT_X + axis), value, 0);
        host->pads[pad].axes[axis] = value;
    }
}

static inline void tw_raylib_read_window_(tw_raylib_ *host) {
    Vector2 size = {(float)GetScreenWidth(), (float)GetScreenHeight()};
    if (size.x != host->size.x || size.y != host->size.y) {
        tw_raylib_send_(host, TW_EVENT_RESIZE, 0, size.x, size.y);
        tw_raylib_send_(host, TW_EVENT_DISPLAY, 0, (float)GetMonitorRefreshRate(GetCurrentMonitor()), 0);
    }
    if (host->is_unfocused == IsWindowFocused()) tw_raylib_send_(host, TW_EVENT_FOCUS, IsWindowFocused(), 0, 0);
    if (host->is_hidden != IsWindowMinimized()) tw_raylib_send_(host, TW_EVENT_VISIBLE, !IsWindowMinimized(), 0, 0);
    if (WindowShouldClose()) tw_raylib_send_(host, TW_EVENT_CLOSE, 0, 0, 0);
    host->size = size;
    host->is_unfocused = !IsWindowFocused();
    host->is_hidden = IsWindowMinimized();
}

/* GLFW's events have no times, so it waits for each. A paused game goes on drawing, since raylib
 * reads gamepads and the close button only in EndDrawing. */
static inline bool tw_raylib_wait_(void *user, double seconds) {
    tw_raylib_ *host = (tw_raylib_ *)user;
    if (!host->window) return false;
    tw_raylib_take_events_(seconds > 0.05 ? 0 : seconds);
    return seconds > 0 && seconds <= 0.05;
}

static inline void tw_raylib_end_(void *user) {
    tw_raylib_ *host = (tw_raylib_ *)user;
    if (IsWindowReady()) {
        if (host->window) tw_raylib_detach_(host);
        for (int i = 0; i < TW_RAYLIB_PICTURES_; i++) UnloadTexture(host->textures[i]);
    }
    MemFree(host);
}

static inline tw_loop *tw_raylib_start(const tw_options *options) {
    tw_loop *loop = tw_start(options);
    tw_status status;
    status.size = sizeof status;
    if (!tw_get_status(loop, &status)) return loop;
    tw_raylib_ *host = IsWindowReady() ? (tw_raylib_ *)MemAlloc(sizeof *host) : NULL;
    if (!host) {
        if (!status.headless) tw_fail(loop, "there is no window: call InitWindow first, on a desktop");
        return loop;
    }
    host->loop = loop;
    tw_set_host(loop, tw_raylib_wait_, tw_raylib_end_, host);
    SetTargetFPS(0);
    SetWindowState(FLAG_WINDOW_ALWAYS_RUN | (status.headless ? FLAG_WINDOW_HIDDEN : 0));
    if (status.headless) return loop;
    tw_raylib_attach_(host);
    tw_raylib_read_window_(host);
    tw_raylib_send_(host, TW_EVENT_POINTER, 0, GetMousePosition().x, GetMousePosition().y);
    return loop;
}

static inline void tw_raylib_end_drawing_(void) {
    tw_raylib_ *host = tw_raylib_host_();
    tw_picture picture;
    for (int i = 0; host && i < TW_RAYLIB_PICTURES_ && (picture = tw_overlay(host->loop, i)).rgba; i++) {
        Texture2D *texture = &host->textures[i];
        Image image = {(void *)(uintptr_t)picture.rgba, picture.width, picture.height, 1,
                       PIXELFORMAT_UNCOMPRESSED_R8G8B8A8};
        Rectangle whole = {0, 0, (float)picture.width, (float)picture.height};
        Rectangle place = {(float)picture.x, (float)picture.y, (float)picture.w, (float)picture.h};
        Vector2 origin = {0, 0};
        if (texture->width != picture.width || texture->height != picture.height) {
            UnloadTexture(*texture);
            *texture = LoadTextureFromImage(image);
        }
        UpdateTexture(*texture, picture.rgba);
        DrawTexturePro(*texture, whole, place, origin, 0, WHITE);
    }
    if (host && IsWindowState(FLAG_VSYNC_HINT)) tw_presenting(host->loop);
    EndDrawing();
    if (!host || IsWindowHidden()) return;
    tw_raylib_read_window_(host);
    if (!host->window) tw_raylib_read_input_(host);
    for (int pad = 0; pad < TW_RAYLIB_PADS_; pad++) tw_raylib_read_pad_(host, pad);
}

static inline bool tw_raylib_down_(tw_button button) { return button && tw_down(tw_current(), button); }
static inline bool tw_raylib_pressed_(tw_button button) { return button && tw_pressed(tw_current(), button); }
static inline bool tw_raylib_released_(tw_button button) { return button && tw_released(tw_current(), button); }
static inline bool tw_raylib_repeated_(tw_button key) { return key && tw_repeated(tw_current(), key); }

static inline int tw_raylib_next_key_(void) {
    for (tw_button press; (press = tw_next_press(tw_current()));)
        for (int key = 1; key < TW_RAYLIB_KEYS_; key++)
            if (tw_key_from_glfw(key) == press) return key;
    return 0;
}

static inline int tw_raylib_held_pad_button_(void) {
    for (int pad = 0; pad < TW_RAYLIB_PADS_; pad++)
        for (int button = 1; button <= GAMEPAD_BUTTON_RIGHT_THUMB; button++)
            if (tw_raylib_down_(tw_raylib_pad_button_(pad, button))) return button;
    return GAMEPAD_BUTTON_UNKNOWN;
}

static inline float tw_raylib_axis_(int pad, int axis) {
    bool is_known = pad >= 0 && pad < TW_RAYLIB_PADS_ && axis >= 0 && axis <= GAMEPAD_AXIS_RIGHT_TRIGGER;
    float value = is_known ? tw_value(tw_current(), TW_PAD(pad, TW_PAD_LEFT_X + axis)) : 0;
    return axis >= GAMEPAD_AXIS_LEFT_TRIGGER ? 2 * value - 1 : value;
}

static inline Vector2 tw_raylib_vector_(float x, float y) {
    Vector2 vector = {x, y};
    return vector;
}

/* A click is a tap, and a drag is a hold. The other gestures need a touch screen. */
static inline int tw_raylib_gesture_(void) {
    if (tw_raylib_pressed_(TW_MOUSE_LEFT)) return GESTURE_TAP;
    return tw_raylib_down_(TW_MOUSE_LEFT) ? GESTURE_HOLD : GESTURE_NONE;
}

static inline bool tw_raylib_in_tick_(void) {
    tw_status status;
    status.size = sizeof status;
    return tw_get_status(tw_current(), &status) && status.in_tick;
}

/* While no loop runs, each call is raylib's own. */
#define TW_OR_(ours, raylibs) (tw_current() ? (ours) : (raylibs))
#define TW_MOUSE_(x, y) tw_raylib_vector_(tw_get_mouse(tw_current()).x, tw_get_mouse(tw_current()).y)
#define TW_ONCE_(call) (!tw_current() || tw_counts(tw_current()) ? call : (void)0)

#define IsKeyDown(key) TW_OR_(tw_raylib_down_(tw_key_from_glfw(key)), IsKeyDown(key))
#define IsKeyUp(key) (!IsKeyDown(key))
#define IsKeyPressed(key) TW_OR_(tw_raylib_pressed_(tw_key_from_glfw(key)), IsKeyPressed(key))
#define IsKeyPressedRepeat(key) TW_OR_(tw_raylib_repeated_(tw_key_from_glfw(key)), IsKeyPressedRepeat(key))
#define IsKeyReleased(key) TW_OR_(tw_raylib_released_(tw_key_from_glfw(key)), IsKeyReleased(key))
#define GetKeyPressed() TW_OR_(tw_raylib_next_key_(), GetKeyPressed())
#define GetCharPressed() TW_OR_((int)tw_next_char(tw_current()), GetCharPressed())

#define IsMouseButtonDown(it) TW_OR_(tw_raylib_down_(tw_raylib_mouse_button_(it)), IsMouseButtonDown(it))
#define IsMouseButtonUp(it) (!IsMouseButtonDown(it))
#define IsMouseButtonPressed(it) TW_OR_(tw_raylib_pressed_(tw_raylib_mouse_button_(it)), IsMouseButtonPressed(it))
#define IsMouseButtonReleased(it) TW_OR_(tw_raylib_released_(tw_raylib_mouse_button_(it)), IsMouseButtonReleased(it))
#define GetMousePosition() TW_OR_(TW_MOUSE_(x, y), GetMousePosition())
#define GetMouseX() ((int)GetMousePosition().x)
#define GetMouseY() ((int)GetMousePosition().y)
#define GetMouseDelta() TW_OR_(TW_MOUSE_(dx, dy), GetMouseDelta())
#define GetMouseWheelMoveV() TW_OR_(TW_MOUSE_(wheel_x, wheel_y), GetMouseWheelMoveV())
#define GetMouseWheelMove() (GetMouseWheelMoveV().y)
#define GetTouchPosition(index) ((index) == 0 ? GetMousePosition() : GetTouchPosition(index))
#define GetGestureDetected() TW_OR_(tw_raylib_gesture_(), GetGestureDetected())
#define IsGestureDetected(gesture) (GetGestureDetected() == (int)(gesture))

#define IsGamepadAvailable(pad) TW_OR_(tw_has_pad(tw_current(), pad), IsGamepadAvailable(pad))
#define IsGamepadButtonDown(pad, it) TW_OR_(tw_raylib_down_(tw_raylib_pad_button_(pad, it)), IsGamepadButtonDown(pad, it))
#define IsGamepadButtonUp(pad, it) (!IsGamepadButtonDown(pad, it))
#define IsGamepadButtonPressed(pad, it) \
    TW_OR_(tw_raylib_pressed_(tw_raylib_pad_button_(pad, it)), IsGamepadButtonPressed(pad, it))
#define IsGamepadButtonReleased(pad, it) \
    TW_OR_(tw_raylib_released_(tw_raylib_pad_button_(pad, it)), IsGamepadButtonReleased(pad, it))
#define GetGamepadButtonPressed() TW_OR_(tw_raylib_held_pad_button_(), GetGamepadButtonPressed())
#define GetGamepadAxisMovement(pad, axis) TW_OR_(tw_raylib_axis_(pad, axis), GetGamepadAxisMovement(pad, axis))

#define GetFrameTime() (tw_current() && tw_raylib_in_tick_() ? (float)tw_dt(tw_current()) : GetFrameTime())
#define GetTime() TW_OR_(tw_time(tw_current()), GetTime())
#define GetRandomValue(low, high) TW_OR_((int)tw_random(tw_current(), (int)(low), (int)(high)), GetRandomValue(low, high))
#define SetTargetFPS(rate) SetTargetFPS(tw_current() ? 0 : (rate))
#define EndDrawing() tw_raylib_end_drawing_()

#define PlaySound(sound) TW_ONCE_(PlaySound(sound))
#define StopSound(sound) TW_ONCE_(StopSound(sound))
#define PlayMusicStream(music) TW_ONCE_(PlayMusicStream(music))
#define StopMusicStream(music) TW_ONCE_(StopMusicStream(music))

#endif
