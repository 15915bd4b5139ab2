/* One SDL game, paced in turns by Tickwell and by SDL_DelayPrecise. It prints a line for each subject. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <tickwell_sdl3.h>
#include <time.h>

enum { ROUNDS = 4, SECONDS = 4, MOST_FRAMES = ROUNDS * SECONDS * 1000 };

typedef struct Subject {
    const char *name;
    double errors[MOST_FRAMES], processor, real;
    int count;
} Subject;

static SDL_Window *window;
static SDL_Renderer *renderer;
static float x;
static int rate;

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Notes a frame's start, after a second to settle. Returns false when the round is over. */
static bool note_start(Subject *subject, int frame) {
    static double last;
    double now = seconds_on(CLOCK_MONOTONIC);
    int sign = frame == rate ? -1 : frame == (SECONDS + 1) * rate;
    if (frame > rate) subject->errors[subject->count++] = SDL_fabs(now - last - 1.0 / rate) * 1e6;
    if (sign) subject->processor += sign * seconds_on(CLOCK_PROCESS_CPUTIME_ID), subject->real += sign * now;
    last = now;
    return sign <= 0;
}

static void draw(void) {
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
    SDL_RenderClear(renderer);
    SDL_SetRenderDrawColor(renderer, 255, 255, 255, 255);
    SDL_RenderFillRect(renderer, &(SDL_FRect){SDL_fmodf(x, 64), 24, 16, 16});
}

static void with_tickwell(Subject *subject, bool has_state) {
    SDL_Event event;
    tw_loop *loop = tw_sdl3_start(window, TW_OPTIONS(.frame_rate = rate));
    if (has_state) TW_STATE(loop, x);
    for (int frame = 0; tw_frame(loop) && note_start(subject, frame); frame++) {
        while (tw_sdl3_poll_event(loop, &event)) {}
        while (tw_tick(loop)) x += 1 + tw_down(loop, TW_KEY_SPACE);
        draw();
        tw_sdl3_present(loop);
    }
    tw_end(loop);
}

/* The deadlines lie on a grid, so that this does not drift. */
static void with_sdl(Subject *subject) {
    SDL_Event event;
    Uint64 first = SDL_GetTicksNS();
    for (int frame = 0; note_start(subject, frame); frame++) {
        while (SDL_PollEvent(&event)) {}
        x += (1.0f + SDL_GetKeyboardState(NULL)[SDL_SCANCODE_SPACE]) * 60 / (float)rate;
        draw();
        SDL_RenderPresent(renderer);
        Uint64 next = first + SDL_NS_PER_SECOND * (Uint64)(frame + 1) / (Uint64)rate, now = SDL_GetTicksNS();
        if (next > now) SDL_DelayPrecise(next - now);
    }
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
    static Subject subjects[] = {{.name = "tickwell"}, {.name = "with no state"}, {.name = "SDL_DelayPrecise"}};
    rate = argc > 1 ? atoi(argv[1]) : 60;
    if (rate < 1 || rate > 1000 || !SDL_CreateWindowAndRenderer("pacing", 64, 64, 0, &window, &renderer)) return 1;
    for (int round = 0; round < ROUNDS; round++)
        with_tickwell(&subjects[0], true), with_tickwell(&subjects[1], false), with_sdl(&subjects[2]);
    for (Subject *it = subjects; it < subjects + 3; it++) {
        qsort(it->errors, (size_t)it->count, sizeof *it->errors, compare);
        printf("%3d Hz  %-16s  p50_us %6.1f  p90_us %6.1f  p99_us %7.1f  cpu_percent %.2f\n", rate, it->name,
               it->errors[it->count / 2], it->errors[it->count * 9 / 10], it->errors[it->count * 99 / 100],
               100 * it->processor / it->real);
    }
    SDL_Quit();
    return 0;
}
