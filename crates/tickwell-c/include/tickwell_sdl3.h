/* Tickwell in a game that uses SDL 3. The game keeps its window, its renderer and its loop:
 *
 *     tw_loop *loop = tw_sdl3_start(window, TW_OPTIONS(.argc = argc, .argv = argv));
 *     while (tw_frame(loop)) {
 *         while (tw_sdl3_poll_event(loop, &event)) handle(&event);    // if it wants any events
 *         while (tw_tick(loop)) step(&world, loop);
 *         draw(&world, tw_blend(loop));
 *         tw_sdl3_present(loop);
 *     }
 *     int status = tw_end(loop);
 *
 * Tickwell only watches SDL's events, so the game still gets all of them. Any SDL_Scancode can be
 * given to tw_down and its like. Gamepads work if the game has passed SDL_INIT_GAMEPAD to SDL_Init. */
#ifndef TICKWELL_SDL3_H
#define TICKWELL_SDL3_H

#include <SDL3/SDL.h>
#ifdef SDL_PLATFORM_UNIX
#include <sys/select.h>
#endif

#include "tickwell.h"

/* Starts a loop for this window. `window` may be NULL with --headless or --search. */
static inline tw_loop *tw_sdl3_start(SDL_Window *window, const tw_options *options);

/* Use this in place of SDL_PollEvent, with which Windows stops the game while its window is dragged.
 * Events that the game has not taken after a second or two are dropped. */
static inline bool tw_sdl3_poll_event(tw_loop *loop, SDL_Event *event);

/* Use this in place of SDL_RenderPresent, SDL_UpdateWindowSurface or SDL_GL_SwapWindow. It tells the
 * loop about vsync. Except with OpenGL, it also draws the overlay and a replay's timeline. */
static inline void tw_sdl3_present(tw_loop *loop);

/* With SDL's main callbacks, use this in place of tw_frame. Return its result from SDL_AppInit and
 * from SDL_AppIterate, and call tw_end in SDL_AppQuit. */
static inline SDL_AppResult tw_sdl3_iterate(tw_loop *loop);

/* ---- The rest of this file is the implementation. ------------------------------------------ */

enum { TW_SDL3_PADS_ = 8, TW_SDL3_PICTURES_ = 3 };

typedef struct tw_sdl3_ {
    tw_loop *loop;
    SDL_WindowID window;
    SDL_ThreadID thread;
    SDL_Gamepad *pads[TW_SDL3_PADS_];
    SDL_Renderer *renderer; /* The owner of the textures. */
    SDL_Texture *textures[TW_SDL3_PICTURES_];
    Uint64 offered_at; /* The game has had a frame in which to take any event before this. */
    Sint32 timeout;    /* How many milliseconds the next pump may wait. */
    void *x11;         /* The display, or NULL elsewhere. */
    int (*x11_socket)(void *), (*x11_queue_length)(void *);
    bool uses_callbacks, is_dragged, wants_text, is_typing;
} tw_sdl3_;

static inline void tw_sdl3_send_(tw_sdl3_ *host, Uint64 at, int type, int code, float x, float y) {
    Uint64 now = SDL_GetTicksNS();
    tw_event event = {type, code, x, y, 0, 0, at && at < now ? (double)(now - at) / 1e9 : 0};
    SDL_Window *window = SDL_GetWindowFromID(host->window);
    if (window && type == TW_EVENT_POINTER) {
        SDL_Renderer *renderer = SDL_GetRenderer(window);
        event.pixel_x = x * SDL_GetWindowPixelDensity(window);
        event.pixel_y = y * SDL_GetWindowPixelDensity(window);
        if (renderer) SDL_RenderCoordinatesFromWindow(renderer, x, y, &event.x, &event.y);
    } else if (window && type == TW_EVENT_RESIZE) {
        int width = 0, height = 0;
        SDL_GetWindowSizeInPixels(window, &width, &height);
        event.pixel_x = (float)width;
        event.pixel_y = (float)height;
        event.x = SDL_GetWindowDisplayScale(window);
    } else if (window && type == TW_EVENT_DISPLAY) {
        const SDL_DisplayMode *mode = SDL_GetCurrentDisplayMode(SDL_GetDisplayForWindow(window));
        event.x = mode ? mode->refresh_rate : 0;
    }
    tw_send(host->loop, &event);
}

/* The number of a gamepad, or -1. With an id of 0 it finds a free number. */
static inline int tw_sdl3_pad_(tw_sdl3_ *host, SDL_JoystickID id) {
    for (int pad = 0; pad < TW_SDL3_PADS_; pad++)
        if ((host->pads[pad] ? SDL_GetGamepadID(host->pads[pad]) : 0) == id) return pad;
    return -1;
}

static inline void tw_sdl3_add_pad_(tw_sdl3_ *host, SDL_JoystickID id) {
    int pad = tw_sdl3_pad_(host, 0);
    if (pad >= 0 && tw_sdl3_pad_(host, id) < 0 && (host->pads[pad] = SDL_OpenGamepad(id)))
        tw_sdl3_send_(host, 0, TW_EVENT_PAD_CONNECTED, pad, 0, 0);
}

static inline void tw_sdl3_pad_event_(tw_sdl3_ *host, const SDL_Event *event) {
    int pad = tw_sdl3_pad_(host, event->gdevice.which);
    Uint64 at = event->common.timestamp;
    if (event->type == SDL_EVENT_GAMEPAD_ADDED) {
        tw_sdl3_add_pad_(host, event->gdevice.which);
    } else if (pad < 0) {
        return;
    } else if (event->type == SDL_EVENT_GAMEPAD_REMOVED) {
        SDL_CloseGamepad(host->pads[pad]);
        host->pads[pad] = NULL;
        tw_sdl3_send_(host, at, TW_EVENT_PAD_DISCONNECTED, pad, 0, 0);
    } else if (event->type == SDL_EVENT_GAMEPAD_AXIS_MOTION) {
        int axis = TW_PAD(pad, TW_PAD_LEFT_X + event->gaxis.axis);
        tw_sdl3_send_(host, at, TW_EVENT_AXIS, axis, (float)event->gaxis.value / 32767.0f, 0);
    } else if (event->gbutton.button <= SDL_GAMEPAD_BUTTON_DPAD_RIGHT) {
        int type = event->gbutton.down ? TW_EVENT_PRESS : TW_EVENT_RELEASE;
        tw_sdl3_send_(host, at, type, TW_PAD(pad, TW_PAD_SOUTH + event->gbutton.button), 0, 0);
    }
}

static inline void tw_sdl3_window_event_(tw_sdl3_ *host, SDL_Window *window, const SDL_Event *event) {
    static const int buttons[] = {0, TW_MOUSE_LEFT, TW_MOUSE_MIDDLE, TW_MOUSE_RIGHT, TW_MOUSE_BACK,
                                  TW_MOUSE_FORWARD};
    const SDL_WindowFlags unseen = SDL_WINDOW_MINIMIZED | SDL_WINDOW_OCCLUDED;
    int type = 0, code = 0;
    float x = 0, y = 0;
    switch (event->type) {
    case SDL_EVENT_KEY_DOWN:
    case SDL_EVENT_KEY_UP:
        code = (int)event->key.scancode;
        if (code) type = !event->key.down ? TW_EVENT_RELEASE : event->key.repeat ? TW_EVENT_REPEAT : TW_EVENT_PRESS;
        break;
    case SDL_EVENT_TEXT_INPUT:
        for (const char *text = event->text.text; (code = (int)SDL_StepUTF8(&text, NULL));)
            tw_sdl3_send_(host, event->common.timestamp, TW_EVENT_TEXT, code, 0, 0);
        break;
    case SDL_EVENT_MOUSE_BUTTON_DOWN:
    case SDL_EVENT_MOUSE_BUTTON_UP:
        code = event->button.button <= SDL_BUTTON_X2 ? buttons[event->button.button] : 0;
        if (code) type = event->button.down ? TW_EVENT_PRESS : TW_EVENT_RELEASE;
        break;
    case SDL_EVENT_MOUSE_MOTION:
        if (SDL_GetWindowRelativeMouseMode(window))
            type = TW_EVENT_MOTION, x = event->motion.xrel, y = event->motion.yrel;
        else
            type = TW_EVENT_POINTER, x = event->motion.x, y = event->motion.y;
        break;
    case SDL_EVENT_MOUSE_WHEEL: type = TW_EVENT_WHEEL, x = event->wheel.x, y = event->wheel.y; break;
    case SDL_EVENT_WINDOW_MOUSE_LEAVE: type = TW_EVENT_POINTER_LEFT; break;
    case SDL_EVENT_WINDOW_FOCUS_GAINED: type = TW_EVENT_FOCUS, code = 1; break;
    case SDL_EVENT_WINDOW_FOCUS_LOST: type = TW_EVENT_FOCUS; break;
    case SDL_EVENT_WINDOW_MINIMIZED:
    case SDL_EVENT_WINDOW_OCCLUDED:
    case SDL_EVENT_WINDOW_RESTORED:
    case SDL_EVENT_WINDOW_MAXIMIZED:
    case SDL_EVENT_WINDOW_EXPOSED:
        type = TW_EVENT_VISIBLE, code = !(SDL_GetWindowFlags(window) & unseen);
        break;
    case SDL_EVENT_WINDOW_PIXEL_SIZE_CHANGED:
    case SDL_EVENT_WINDOW_DISPLAY_SCALE_CHANGED: type = TW_EVENT_RESIZE; break;
    case SDL_EVENT_WINDOW_DISPLAY_CHANGED: type = TW_EVENT_DISPLAY; break;
    case SDL_EVENT_WINDOW_CLOSE_REQUESTED: type = TW_EVENT_CLOSE; break;
    default: break;
    }
    if (type) tw_sdl3_send_(host, event->common.timestamp, type, code, x, y);
}

/* SDL calls this as it queues each event, on whichever thread has made that. */
static inline bool SDLCALL tw_sdl3_watch_(void *user, SDL_Event *event) {
    tw_sdl3_ *host = (tw_sdl3_ *)user;
    if (SDL_GetCurrentThreadID() != host->thread) return true;
    SDL_Window *window = SDL_GetWindowFromEvent(event);
    if (event->type == SDL_EVENT_QUIT)
        tw_sdl3_send_(host, 0, TW_EVENT_CLOSE, 0, 0, 0);
    else if (event->type == SDL_EVENT_DISPLAY_CURRENT_MODE_CHANGED)
        tw_sdl3_send_(host, 0, TW_EVENT_DISPLAY, 0, 0, 0);
    else if (event->type >= SDL_EVENT_GAMEPAD_AXIS_MOTION && event->type <= SDL_EVENT_GAMEPAD_REMOVED)
        tw_sdl3_pad_event_(host, event);
    else if (window && SDL_GetWindowID(window) == host->window)
        tw_sdl3_window_event_(host, window, event);
    return true;
}

/* Turns SDL's text input on for a game that calls tw_next_char, and notices one that does so itself. */
static inline void tw_sdl3_follow_text_(tw_sdl3_ *host) {
    SDL_Window *window = SDL_GetWindowFromID(host->window);
    tw_status status;
    status.size = sizeof status;
    if (!window || !tw_get_status(host->loop, &status)) return;
    bool is_active = SDL_TextInputActive(window);
    if (status.wants_text && !is_active && !host->is_typing)
        is_active = host->wants_text = SDL_StartTextInput(window);
    else if (!status.wants_text && host->wants_text)
        is_active = host->wants_text = !SDL_StopTextInput(window);
    if (host->is_typing != (is_active && !host->wants_text)) {
        host->is_typing = !host->is_typing;
        tw_sdl3_send_(host, 0, TW_EVENT_TYPING, host->is_typing, 0, 0);
    }
}

static inline void tw_sdl3_drop_stale_events_(tw_sdl3_ *host) {
    SDL_Event event;
    Uint64 now = SDL_GetTicksNS();
    if (now - host->offered_at < SDL_NS_PER_SECOND) return;
    while (SDL_PeepEvents(&event, 1, SDL_PEEKEVENT, SDL_EVENT_FIRST, SDL_EVENT_LAST) == 1 &&
           event.common.timestamp < host->offered_at)
        SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_EVENT_FIRST, SDL_EVENT_LAST);
    host->offered_at = now;
}

static inline void tw_sdl3_pump_(void *user) {
    Sint32 timeout = ((tw_sdl3_ *)user)->timeout;
    if (timeout > 0) SDL_WaitEventTimeout(NULL, timeout);
    else SDL_PumpEvents();
    /* A wait leaves this in the queue, where it would end the game's next SDL_PollEvent too soon. */
    SDL_FlushEvent(SDL_EVENT_POLL_SENTINEL);
}

/* On X11, SDL gives an event the time at which it has read it. So there each must be read as it comes. */
static inline void tw_sdl3_find_x11_(tw_sdl3_ *host, SDL_Window *window) {
    void *display = SDL_GetPointerProperty(SDL_GetWindowProperties(window), SDL_PROP_WINDOW_X11_DISPLAY_POINTER, NULL);
    SDL_SharedObject *xlib = display ? SDL_LoadObject("libX11.so.6") : NULL;
    if (!xlib) return;
    host->x11_socket = (int (*)(void *))SDL_LoadFunction(xlib, "XConnectionNumber");
    host->x11_queue_length = (int (*)(void *))SDL_LoadFunction(xlib, "XQLength");
    if (host->x11_socket && host->x11_queue_length) host->x11 = display;
    SDL_UnloadObject(xlib); /* SDL keeps it loaded. */
}

/* SDL's own wait has whole milliseconds, and ends at once while its queue holds events for the game. */
static inline bool tw_sdl3_wait_for_x11_(tw_sdl3_ *host, double seconds) {
#ifdef SDL_PLATFORM_UNIX
    fd_set sockets;
    struct timeval timeout = {0, (int)(seconds * 1e6) + 1};
    int socket = host->x11 && SDL_WasInit(SDL_INIT_VIDEO) ? host->x11_socket(host->x11) : -1;
    if (socket < 0 || socket >= FD_SETSIZE) return false;
    FD_ZERO(&sockets);
    FD_SET(socket, &sockets);
    if (host->x11_queue_length(host->x11)) SDL_PumpEvents();
    if (select(socket + 1, &sockets, NULL, NULL, &timeout) > 0) SDL_PumpEvents();
    return true;
#else
    return (void)host, (void)seconds, false;
#endif
}

static inline bool tw_sdl3_wait_(void *user, double seconds) {
    tw_sdl3_ *host = (tw_sdl3_ *)user;
    if (seconds == 0) tw_sdl3_follow_text_(host);
    if (host->uses_callbacks) return false;
    /* In a short wait, events that bring their own times can lie until the frame is due. */
    if (seconds > 0 && seconds <= 0.05 && !host->is_dragged) return tw_sdl3_wait_for_x11_(host, seconds);
    bool can_wait = seconds > 0.001 && (host->is_dragged || !SDL_HasEvents(SDL_EVENT_FIRST, SDL_EVENT_LAST));
    host->timeout = can_wait ? (Sint32)(seconds * 1000) : 0;
    host->is_dragged = !tw_pump(host->loop, tw_sdl3_pump_, host);
    return can_wait;
}

static inline void tw_sdl3_end_(void *user) {
    tw_sdl3_ *host = (tw_sdl3_ *)user;
    if (SDL_WasInit(SDL_INIT_EVENTS)) {
        SDL_Window *window = SDL_GetWindowFromID(host->window);
        SDL_RemoveEventWatch(tw_sdl3_watch_, host);
        for (int i = 0; i < TW_SDL3_PADS_; i++)
            if (host->pads[i]) SDL_CloseGamepad(host->pads[i]);
        for (int i = 0; i < TW_SDL3_PICTURES_; i++)
            if (host->textures[i] && window && SDL_GetRenderer(window) == host->renderer)
                SDL_DestroyTexture(host->textures[i]);
    }
    SDL_free(host);
}

static inline tw_loop *tw_sdl3_start(SDL_Window *window, const tw_options *options) {
    char reason[256];
    SDL_snprintf(reason, sizeof reason, "there is no window (%s): use a desktop, or --headless", SDL_GetError());
    tw_loop *loop = tw_start(options);
    tw_status status;
    status.size = sizeof status;
    if (!tw_get_status(loop, &status)) return loop;
    if (status.headless) {
        if (window) SDL_HideWindow(window);
        return loop;
    }
    tw_sdl3_ *host = window ? (tw_sdl3_ *)SDL_calloc(1, sizeof *host) : NULL;
    if (!host) {
        tw_fail(loop, reason);
        return loop;
    }
    host->loop = loop;
    host->window = SDL_GetWindowID(window);
    host->thread = SDL_GetCurrentThreadID();
    tw_sdl3_find_x11_(host, window);
    tw_set_host(loop, tw_sdl3_wait_, tw_sdl3_end_, host);
    tw_sdl3_send_(host, 0, TW_EVENT_RESIZE, 0, 0, 0);
    tw_sdl3_send_(host, 0, TW_EVENT_DISPLAY, 0, 0, 0);
    SDL_JoystickID *ids = SDL_WasInit(SDL_INIT_GAMEPAD) ? SDL_GetGamepads(NULL) : NULL;
    for (int i = 0; ids && ids[i]; i++) tw_sdl3_add_pad_(host, ids[i]);
    SDL_free(ids);
    SDL_AddEventWatch(tw_sdl3_watch_, host);
    return loop;
}

static inline bool tw_sdl3_poll_event(tw_loop *loop, SDL_Event *event) {
    (void)loop;
    return SDL_PeepEvents(event, 1, SDL_GETEVENT, SDL_EVENT_FIRST, SDL_EVENT_LAST) == 1;
}

/* The overlay is placed in the window's pixels, whatever units the game draws in. */
static inline void tw_sdl3_render_overlay_(tw_sdl3_ *host, SDL_Renderer *renderer) {
    int width, height;
    float scale_x, scale_y;
    SDL_Rect viewport, clip;
    SDL_RendererLogicalPresentation mode;
    bool has_viewport = SDL_RenderViewportSet(renderer), has_clip = SDL_RenderClipEnabled(renderer);
    SDL_GetRenderLogicalPresentation(renderer, &width, &height, &mode);
    SDL_GetRenderScale(renderer, &scale_x, &scale_y);
    SDL_GetRenderViewport(renderer, &viewport);
    SDL_GetRenderClipRect(renderer, &clip);
    SDL_SetRenderLogicalPresentation(renderer, 0, 0, SDL_LOGICAL_PRESENTATION_DISABLED);
    SDL_SetRenderScale(renderer, 1, 1);
    SDL_SetRenderViewport(renderer, NULL);
    SDL_SetRenderClipRect(renderer, NULL);
    if (host->renderer != renderer) SDL_zeroa(host->textures);
    host->renderer = renderer;

    tw_picture picture;
    for (int i = 0; i < TW_SDL3_PICTURES_ && (picture = tw_overlay(host->loop, i)).rgba; i++) {
        SDL_Texture **texture = &host->textures[i];
        SDL_FRect place = {(float)picture.x, (float)picture.y, (float)picture.w, (float)picture.h};
        if (!*texture || (*texture)->w != picture.width || (*texture)->h != picture.height) {
            if (*texture) SDL_DestroyTexture(*texture);
            *texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING,
                                         picture.width, picture.height);
        }
        SDL_UpdateTexture(*texture, NULL, picture.rgba, 4 * picture.width);
        SDL_RenderTexture(renderer, *texture, NULL, &place);
    }

    SDL_SetRenderLogicalPresentation(renderer, width, height, mode);
    SDL_SetRenderScale(renderer, scale_x, scale_y);
    SDL_SetRenderViewport(renderer, has_viewport ? &viewport : NULL);
    SDL_SetRenderClipRect(renderer, has_clip ? &clip : NULL);
}

static inline void tw_sdl3_blit_overlay_(tw_loop *loop, SDL_Surface *target) {
    tw_picture picture;
    for (int i = 0; (picture = tw_overlay(loop, i)).rgba; i++) {
        SDL_Rect place = {picture.x, picture.y, picture.w, picture.h};
        SDL_Surface *source = SDL_CreateSurfaceFrom(picture.width, picture.height, SDL_PIXELFORMAT_RGBA32,
                                                    (void *)(uintptr_t)picture.rgba, 4 * picture.width);
        SDL_BlitSurfaceScaled(source, NULL, target, &place, SDL_SCALEMODE_LINEAR);
        SDL_DestroySurface(source);
    }
}

static inline void tw_sdl3_present(tw_loop *loop) {
    tw_sdl3_ *host = (tw_sdl3_ *)tw_host_data(loop);
    SDL_Window *window = host ? SDL_GetWindowFromID(host->window) : NULL;
    if (!window) return;
    SDL_Renderer *renderer = SDL_GetRenderer(window);
    int vsync = 0;
    if (!host->uses_callbacks) tw_sdl3_drop_stale_events_(host);
    if (renderer) {
        if (tw_overlay(loop, 0).rgba) tw_sdl3_render_overlay_(host, renderer);
        if (SDL_GetRenderVSync(renderer, &vsync) && vsync) tw_presenting(loop);
        SDL_RenderPresent(renderer);
    } else if (SDL_WindowHasSurface(window)) {
        tw_sdl3_blit_overlay_(loop, SDL_GetWindowSurface(window));
        if (SDL_GetWindowSurfaceVSync(window, &vsync) && vsync) tw_presenting(loop);
        SDL_UpdateWindowSurface(window);
    } else {
        if (SDL_GL_GetSwapInterval(&vsync) && vsync) tw_presenting(loop);
        SDL_GL_SwapWindow(window);
    }
}

/* SDL takes its events between this wait and the next SDL_AppIterate, so they are as fresh as can be. */
static inline SDL_AppResult tw_sdl3_iterate(tw_loop *loop) {
    tw_sdl3_ *host = (tw_sdl3_ *)tw_host_data(loop);
    tw_status status;
    status.size = sizeof status;
    if (host) host->uses_callbacks = true;
    if (tw_frame(loop)) return SDL_APP_CONTINUE;
    if (!loop) return tw_end(loop) ? SDL_APP_FAILURE : SDL_APP_SUCCESS;
    return tw_get_status(loop, &status) && !status.failed ? SDL_APP_SUCCESS : SDL_APP_FAILURE;
}

#endif
