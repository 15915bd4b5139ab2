/* Counts the presses of Space that reach its ticks, and prints their number at the end.
 *
 *     cc taps.c $(pkg-config --cflags --libs tickwell sdl3) && ./a.out --fps 30 --seconds 10
 *
 * With -DUSE_RAYLIB it uses raylib in place of SDL 3. */
#include <stdio.h>

#ifdef USE_RAYLIB
#include <tickwell_raylib.h>

static tw_loop *open_window(const tw_options *options) {
    SetTraceLogLevel(LOG_ERROR);
    InitWindow(320, 120, "C taps");
    return tw_raylib_start(options);
}

static void draw(tw_loop *loop, int presses) {
    (void)loop;
    BeginDrawing();
    ClearBackground(BLACK);
    DrawText(TextFormat("Space: %d", presses), 20, 50, 20, WHITE);
    EndDrawing();
}

static void close_window(void) { CloseWindow(); }

#else
#include <SDL3/SDL_main.h>
#include <tickwell_sdl3.h>

static SDL_Renderer *renderer;

static tw_loop *open_window(const tw_options *options) {
    SDL_Window *window = NULL;
    SDL_CreateWindowAndRenderer("C taps", 320, 120, 0, &window, &renderer);
    return tw_sdl3_start(window, options);
}

static void draw(tw_loop *loop, int presses) {
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
    SDL_RenderClear(renderer);
    SDL_SetRenderDrawColor(renderer, 255, 255, 255, 255);
    SDL_RenderDebugTextFormat(renderer, 20, 56, "Space: %d", presses);
    tw_sdl3_present(loop);
}

static void close_window(void) { SDL_Quit(); }
#endif

int main(int argc, char **argv) {
    int presses = 0;
    tw_loop *loop = open_window(TW_OPTIONS(.name = "C taps", .argc = argc, .argv = argv));
    TW_STATE(loop, presses);

    while (tw_frame(loop)) {
        while (tw_tick(loop)) presses += tw_pressed(loop, TW_KEY_SPACE);
        draw(loop, presses);
    }

    int status = tw_end(loop);
    close_window();
    if (loop) printf("{\"presses\":%d}\n", presses);
    return status;
}
