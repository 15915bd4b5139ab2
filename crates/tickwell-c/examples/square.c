/* A whole game on SDL 3. The arrows move the square, R rewinds, F2 saves and F4 loads. */
#include <SDL3/SDL_main.h>
#include <tickwell_sdl3.h>

static struct { float x, last_x; } world;

int main(int argc, char **argv) {
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    SDL_CreateWindowAndRenderer("C square", 640, 360, 0, &window, &renderer);

    tw_loop *loop = tw_sdl3_start(window, TW_OPTIONS(.name = "C square", .argc = argc, .argv = argv));
    TW_STATE(loop, world);

    while (tw_frame(loop)) {
        while (tw_tick(loop)) {
            int push = tw_down(loop, TW_KEY_RIGHT) - tw_down(loop, TW_KEY_LEFT);
            world.last_x = world.x;
            world.x += (float)(push * 200 * tw_dt(loop));
            if (tw_down(loop, TW_KEY_R)) tw_rewind(loop);
            if (tw_pressed(loop, TW_KEY_F2)) tw_save(loop, "quick");
            if (tw_pressed(loop, TW_KEY_F4)) tw_load(loop, "quick");
        }
        SDL_FRect square = {world.last_x + (world.x - world.last_x) * tw_blend(loop), 100, 32, 32};
        SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
        SDL_RenderClear(renderer);
        SDL_SetRenderDrawColor(renderer, 255, 255, 255, 255);
        SDL_RenderFillRect(renderer, &square);
        tw_sdl3_present(loop);
    }

    int status = tw_end(loop);
    SDL_Quit();
    return status;
}
