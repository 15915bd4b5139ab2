// Tickwell for C++17: a loop that ends itself, and times as std::chrono durations.
//
// A Loop converts to a tw_loop *, so all of tickwell.h works on it too. Nothing here throws. A callback
// must not let an exception out, which would end the program.
#ifndef TICKWELL_HPP
#define TICKWELL_HPP

#include <chrono>
#include <functional>
#include <list>
#include <string_view>
#include <utility>

#include "tickwell.h"

namespace tickwell {

using Seconds = std::chrono::duration<double>;

// The default options, with a command line. Set other fields on the result.
inline tw_options options(int argc = 0, char *const *argv = nullptr) {
    tw_options result{};
    result.size = sizeof result;
    result.argc = argc;
    result.argv = argv;
    return result;
}

// Why this thread's latest failed call failed.
inline std::string_view error() { return tw_error(); }

class Loop {
public:
    explicit Loop(const tw_options &given = options()) : loop_(tw_start(&given)) {}
    // Takes over a loop that an adapter has started, as in Loop(tw_sdl3_start(window, &options)).
    explicit Loop(tw_loop *started) : loop_(started) {}
    Loop(Loop &&other) noexcept : loop_(std::exchange(other.loop_, nullptr)), tasks_(std::move(other.tasks_)) {}
    Loop &operator=(Loop other) noexcept {
        std::swap(loop_, other.loop_);
        tasks_.swap(other.tasks_);
        return *this;
    }
    ~Loop() {
        if (loop_) end();
    }

    operator tw_loop *() const { return loop_; }

    bool frame() { return tw_frame(loop_); }
    bool tick() { return tw_tick(loop_); }
    // Ends the loop sooner than the destructor would, and returns the exit status.
    int end() { return tw_end(std::exchange(loop_, nullptr)); }

    Seconds dt() const { return Seconds(tw_dt(loop_)); }
    Seconds time() const { return Seconds(tw_time(loop_)); }
    float blend() const { return tw_blend(loop_); }

    bool down(tw_button button) const { return tw_down(loop_, button); }
    int pressed(tw_button button) const { return tw_pressed(loop_, button); }
    int released(tw_button button) const { return tw_released(loop_, button); }
    float value(tw_button button) const { return tw_value(loop_, button); }

    bool start_timer(int32_t id, Seconds delay, Seconds period = {}) {
        return tw_timer_start(loop_, id, delay.count(), period.count());
    }
    bool stop_timer(int32_t id) { return tw_timer_stop(loop_, id); }
    int timer_fired(int32_t id) const { return tw_timer_fired(loop_, id); }
    Seconds timer_left(int32_t id) const { return Seconds(tw_timer_left(loop_, id)); }

    // As tw_add_task. `work` is given the game time since its last run.
    bool add_task(const char *name, int32_t priority, Seconds longest_wait, std::function<void(Seconds)> work) {
        auto call = [](void *task, double elapsed) noexcept { (*static_cast<Task *>(task))(Seconds(elapsed)); };
        return tw_add_task(loop_, name, priority, longest_wait.count(), call, &tasks_.emplace_back(std::move(work)));
    }

private:
    using Task = std::function<void(Seconds)>;

    tw_loop *loop_;
    std::list<Task> tasks_;
};

} // namespace tickwell

#endif
