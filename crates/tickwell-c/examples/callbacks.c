/* A game on SDL's main callbacks, with actions, a timer and a pause. Catch the falling block with A and D
 * or a gamepad. P pauses. A file `catch.toml` beside the game can bind other keys. */
#define SDL_MAIN_USE_CALLBACKS
#include <SDL3/SDL_main.h>
#include <tickwell_sdl3.h>

enum { LEFT = TW_ACTION, RIGHT, PAUSE };
enum { DROP };

static SDL_Renderer *renderer;
static struct { float paddle, block_x, block_y; int caught; } world = {280, 0, 400, 0};

SDL_AppResult SDL_AppInit(void **app, int argc, char **argv) {
    SDL_Window *window = NULL;
    SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMEPAD);
    SDL_CreateWindowAndRenderer("C catch", 640, 360, 0, &window, &renderer);

    tw_loop *loop = *app = tw_sdl3_start(window, TW_OPTIONS(.name = "C catch", .argc = argc, .argv = argv));
    TW_STATE(loop, world);
    tw_bind(loop, LEFT, "left", "A, Left, LeftStickLeft");
    tw_bind(loop, RIGHT, "right", "D, Right, LeftStickRight");
    tw_bind(loop, PAUSE, "pause", "P, GamepadStart");
    tw_load_bindings(loop, "catch.toml");
    tw_timer_start(loop, DROP, 0.5, 2.0);
    return tw_sdl3_iterate(loop);
}

static void step(tw_loop *loop) {
    float dt = (float)tw_dt(loop);
    world.paddle += (tw_value(loop, RIGHT) - tw_value(loop, LEFT)) * 400 * dt;
    world.paddle = SDL_clamp(world.paddle, 0, 560);
    world.block_y += 200 * dt;
    if (tw_timer_fired(loop, DROP)) {
        world.block_x = (float)tw_random(loop, 0, 620);
        world.block_y = 0;
    }
    if (world.block_y > 320 && world.block_y < 350 && SDL_fabsf(world.block_x - world.paddle - 30) < 50) {
        world.caught++;
        world.block_y = 400;
    }
}

SDL_AppResult SDL_AppIterate(void *app) {
    tw_loop *loop = app;
    while (tw_tick(loop)) step(loop);
    if (tw_pressed(loop, PAUSE)) tw_set_paused(loop, !tw_paused(loop));

    SDL_FRect shapes[] = {{world.paddle, 340, 80, 10}, {world.block_x, world.block_y, 20, 20}};
    SDL_SetRenderDrawColor(renderer, 16, 20, 32, 255);
    SDL_RenderClear(renderer);
    SDL_SetRenderDrawColor(renderer, 255, 200, 87, 255);
    SDL_RenderFillRects(renderer, shapes, 2);
    SDL_RenderDebugTextFormat(renderer, 500, 10, "%d caught%s", world.caught, tw_paused(loop) ? ", paused" : "");
    tw_sdl3_present(loop);
    return tw_sdl3_iterate(loop);
}

SDL_AppResult SDL_AppEvent(void *app, SDL_Event *event) {
    if (event->type == SDL_EVENT_KEY_DOWN && event->key.key == SDLK_ESCAPE) tw_quit(app);
    return SDL_APP_CONTINUE;
}

void SDL_AppQuit(void *app, SDL_AppResult result) {
    (void)result;
    tw_end(app);
}
