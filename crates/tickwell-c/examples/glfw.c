/* Tickwell with no adapter, in a window of GLFW's. sokol and plain Win32 need the same two things: send
 * the window's events, and say how to wait for them. The arrows move the square, and R rewinds. */
#include <GLFW/glfw3.h>
#include <stdio.h>
#include <tickwell.h>

static struct { float x, last_x; } world;

static void send(int type, int code, float x) {
    tw_send(tw_current(), &(tw_event){.type = type, .code = code, .x = x});
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    (void)window, (void)scancode, (void)modifiers;
    if (tw_key_from_glfw(key) && action != GLFW_REPEAT)
        send(action == GLFW_PRESS ? TW_EVENT_PRESS : TW_EVENT_RELEASE, tw_key_from_glfw(key), 0);
}

static void on_focus(GLFWwindow *window, int is_focused) {
    (void)window;
    send(TW_EVENT_FOCUS, is_focused, 0);
}

static void on_close(GLFWwindow *window) {
    (void)window;
    send(TW_EVENT_CLOSE, 0, 0);
}

/* GLFW's events have no times of their own, so each is sent the moment that it comes. */
static bool wait_for_events(void *user, double seconds) {
    (void)user;
    if (seconds > 0) glfwWaitEventsTimeout(seconds);
    else glfwPollEvents();
    return true;
}

int main(int argc, char **argv) {
    GLFWwindow *window = glfwInit() ? glfwCreateWindow(640, 360, "C GLFW", NULL, NULL) : NULL;
    if (!window) return fputs("error: GLFW cannot open a window\n", stderr), 1;
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);

    tw_loop *loop = tw_start(TW_OPTIONS(.name = "C GLFW", .argc = argc, .argv = argv));
    TW_STATE(loop, world);
    tw_set_host(loop, wait_for_events, NULL, NULL);
    send(TW_EVENT_DISPLAY, 0, (float)glfwGetVideoMode(glfwGetPrimaryMonitor())->refreshRate);
    glfwSetKeyCallback(window, on_key);
    glfwSetWindowFocusCallback(window, on_focus);
    glfwSetWindowCloseCallback(window, on_close);

    while (tw_frame(loop)) {
        while (tw_tick(loop)) {
            int push = tw_down(loop, TW_KEY_RIGHT) - tw_down(loop, TW_KEY_LEFT);
            world.last_x = world.x;
            world.x += (float)(push * 0.6 * tw_dt(loop));
            if (tw_down(loop, TW_KEY_R)) tw_rewind(loop);
        }
        float x = world.last_x + (world.x - world.last_x) * tw_blend(loop);
        glClear(GL_COLOR_BUFFER_BIT);
        glRectf(x - 0.05f, -0.09f, x + 0.05f, 0.09f);
        tw_presenting(loop);
        glfwSwapBuffers(window);
    }

    glfwTerminate();
    return tw_end(loop);
}
