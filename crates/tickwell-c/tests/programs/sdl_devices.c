/* Gives the SDL adapter a virtual gamepad, a click and typed text, and prints what the ticks have seen. */
#include <stdio.h>
#include <tickwell_sdl3.h>

static void push(SDL_Window *window, SDL_Event event) {
    event.window.windowID = SDL_GetWindowID(window);
    SDL_PushEvent(&event);
}

int main(void) {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_VirtualJoystickDesc kind;
    SDL_Event event;
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMEPAD);
    SDL_CreateWindowAndRenderer("devices", 400, 200, 0, &window, &renderer);
    SDL_SetRenderLogicalPresentation(renderer, 100, 50, SDL_LOGICAL_PRESENTATION_STRETCH);
    tw_loop *loop = tw_sdl3_start(window, NULL);

    SDL_INIT_INTERFACE(&kind);
    kind.type = SDL_JOYSTICK_TYPE_GAMEPAD, kind.naxes = SDL_GAMEPAD_AXIS_COUNT, kind.nbuttons = 15;
    SDL_JoystickID id = SDL_AttachVirtualJoystick(&kind);
    SDL_Joystick *pad = SDL_OpenJoystick(id);
    int north = 0, clicks = 0, own_events = 0, ticks = 0, has_had_pad = 0;
    float stick = 0;
    uint32_t typed = 0;

    for (int frame = 0; tw_frame(loop); frame++) {
        while (SDL_PollEvent(&event)) own_events += event.type == SDL_EVENT_MOUSE_BUTTON_DOWN;
        while (tw_tick(loop)) {
            uint32_t character = tw_next_char(loop);
            typed = character ? character : typed;
            north += tw_pressed(loop, TW_PAD_NORTH);
            clicks += tw_pressed(loop, TW_MOUSE_RIGHT);
            stick = SDL_min(stick, tw_value(loop, TW_PAD_RIGHT_Y));
            has_had_pad |= tw_has_pad(loop, 0);
            if (frame > 15 && ++ticks == 5) {
                printf("north %d, stick %.1f, pad %d then %d, clicks %d and %d at %.0f, typed %x, text input %d\n",
                       north, (double)stick, has_had_pad, tw_has_pad(loop, 0), clicks, own_events,
                       (double)tw_get_mouse(loop).x, (unsigned)typed, SDL_TextInputActive(window));
                tw_quit(loop);
            }
        }
        if (frame == 5) {
            SDL_SetJoystickVirtualButton(pad, SDL_GAMEPAD_BUTTON_NORTH, true);
            SDL_SetJoystickVirtualAxis(pad, SDL_GAMEPAD_AXIS_RIGHTY, -32768);
            push(window, (SDL_Event){.motion = {.type = SDL_EVENT_MOUSE_MOTION, .x = 120, .y = 40}});
            push(window, (SDL_Event){.button = {.type = SDL_EVENT_MOUSE_BUTTON_DOWN, .button = SDL_BUTTON_RIGHT, .down = true}});
            push(window, (SDL_Event){.text = {.type = SDL_EVENT_TEXT_INPUT, .text = "\xc3\xa9"}});
        }
        if (frame == 12) SDL_DetachVirtualJoystick(id);
        tw_sdl3_present(loop);
    }
    int status = tw_end(loop);
    SDL_Quit();
    return status;
}
