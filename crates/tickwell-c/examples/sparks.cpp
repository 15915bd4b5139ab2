// C++ with SDL 3. Space throws sparks, which are optional work that a busy frame leaves out.
#include <SDL3/SDL_main.h>
#include <tickwell.hpp>
#include <tickwell_sdl3.h>

#include <vector>

using namespace std::chrono_literals;

struct Spark {
    SDL_FPoint place, speed;
};

static int play(SDL_Window *window, SDL_Renderer *renderer, tw_options options) {
    enum { COOLDOWN };
    int bursts = 0;
    std::vector<Spark> sparks; // They are only for show, and so are no part of the state.

    tickwell::Loop loop(tw_sdl3_start(window, &options));
    TW_STATE(loop, bursts);
    loop.add_task("sparks", 0, 100ms, [&](tickwell::Seconds elapsed) {
        auto seconds = static_cast<float>(elapsed.count());
        for (Spark &spark : sparks) {
            spark.place = {spark.place.x + spark.speed.x * seconds, spark.place.y + spark.speed.y * seconds};
            spark.speed.y += 300 * seconds;
        }
    });

    while (loop.frame()) {
        while (loop.tick()) {
            if (!loop.down(TW_KEY_SPACE) || loop.timer_left(COOLDOWN) > 0s) continue;
            loop.start_timer(COOLDOWN, 500ms);
            bursts++;
            if (!tw_counts(loop)) continue;
            sparks.resize(500);
            for (Spark &spark : sparks) spark = {{320, 180}, {SDL_randf() * 400 - 200, SDL_randf() * -300}};
        }
        SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
        SDL_RenderClear(renderer);
        SDL_SetRenderDrawColor(renderer, 255, 200, 87, 255);
        for (const Spark &spark : sparks) SDL_RenderPoint(renderer, spark.place.x, spark.place.y);
        SDL_RenderDebugTextFormat(renderer, 500, 10, "%d bursts", bursts);
        tw_sdl3_present(loop);
    }
    return loop.end();
}

int main(int argc, char **argv) {
    SDL_Window *window = nullptr;
    SDL_Renderer *renderer = nullptr;
    SDL_CreateWindowAndRenderer("C++ sparks", 640, 360, 0, &window, &renderer);
    int status = play(window, renderer, tickwell::options(argc, argv));
    SDL_Quit();
    return status;
}
