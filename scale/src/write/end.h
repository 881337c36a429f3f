static inline const char *retake_scale_baked_form(const char *name) {
    for (size_t i = 0; name && retake_scale_forms[i][0]; i++) {
        if (strcmp(retake_scale_forms[i][0], name) == 0) return retake_scale_forms[i][1];
    }
    return name;
}

/* A track in a scenario, or else as it was baked with no scenario, or else NULL. This is a
   search: do it when the track is loaded. */
static inline const retake_scale_track *retake_scale_find(const char *name, const char *scenario) {
    const retake_scale_track *found = NULL;
    name = retake_scale_baked_form(name);
    scenario = retake_scale_baked_form(scenario);
    for (size_t i = 0; i < sizeof retake_scale_tracks / sizeof retake_scale_tracks[0]; i++) {
        const retake_scale_track *track = &retake_scale_tracks[i];
        if (strcmp(track->name, name) != 0) continue;
        if (scenario && strcmp(track->scenario, scenario) == 0) return track;
        if (track->scenario[0] == '\0') found = track;
    }
    return found;
}

static inline size_t retake_scale_piece_at(const retake_scale_track *track, float position) {
    const float piece = position / track->piece_length;
    if (piece >= (float)track->piece_count) return track->piece_count - 1;
    return piece > 0.0f ? (size_t)piece : 0;
}

/* The percentage to draw at, along one axis, in constant time. It is never 0. A position off
   either end counts as the piece at that end, and with no track the answer is 100. */
static inline int retake_scale_percent_at(const retake_scale_track *track, float position) {
    return track ? track->percents[retake_scale_piece_at(track, position)] : 100;
}

/* Lowers a table's percentages for as long as frames take longer than it expects. It never
   allocates, and no call takes longer for a longer track. */
typedef struct retake_scale_guard {
    float budget_ms;
    const unsigned char *levels;
    size_t level_count;
    /* How many times longer recent frames took than the table says. */
    float slowdown;
} retake_scale_guard;

/* The resolution for one frame. Keep it until that frame's time is known. */
typedef struct retake_scale_choice {
    int percent;
    float baked_ms;
} retake_scale_choice;

/* A guard that keeps frames within so many milliseconds, by dropping to these percentages. They
   must outlive it. */
static inline retake_scale_guard retake_scale_guard_new(float budget_ms, const unsigned char *levels,
                                                        size_t level_count) {
    const retake_scale_guard guard = {budget_ms, levels, level_count, 1.0f};
    return guard;
}

static inline float retake_scale_cost(int percent) {
    const float side = (float)percent / 100.0f;
    return RETAKE_SCALE_FIXED_SHARE + (1.0f - RETAKE_SCALE_FIXED_SHARE) * side * side;
}

/* A piece's time at 100%, or 0 if that is not known. */
static inline float retake_scale_full_ms(const retake_scale_track *track, size_t piece) {
    return piece < track->piece_count ? track->gpu_ms[piece] / retake_scale_cost(track->percents[piece]) : 0.0f;
}

/* The same at a position. It runs evenly from the middle of one piece to that of the next, unless it jumps. */
static inline float retake_scale_expected_ms(const retake_scale_track *track, float position) {
    const size_t piece = retake_scale_piece_at(track, position);
    const float offset = position / track->piece_length - (float)piece - 0.5f;
    const float own = retake_scale_full_ms(track, piece), away = offset > 0.0f ? offset : -offset;
    const float neighbour = retake_scale_full_ms(track, offset > 0.0f ? piece + 1 : piece - 1);
    if (neighbour >= own * RETAKE_SCALE_JUMP || own >= neighbour * RETAKE_SCALE_JUMP) return own;
    return own + (neighbour - own) * (away < 0.5f ? away : 0.5f);
}

/* The table's percentage at a position or, if that would be late, the highest lower level that
   would not. If all would be late, it is the lowest. */
static inline retake_scale_choice retake_scale_choose(const retake_scale_guard *guard,
                                                      const retake_scale_track *track, float position) {
    const int percent = retake_scale_percent_at(track, position);
    const float known_ms = track ? retake_scale_expected_ms(track, position) * retake_scale_cost(percent) : 0.0f;
    const float aim_ms = guard->budget_ms * RETAKE_SCALE_AIM;
    const float baked_ms = known_ms > 0.0f ? known_ms : aim_ms;
    retake_scale_choice choice = {percent, baked_ms};
    while (choice.baked_ms * guard->slowdown > aim_ms) {
        int lower = 0;
        for (size_t i = 0; i < guard->level_count; i++) {
            if (guard->levels[i] > lower && guard->levels[i] < choice.percent) lower = guard->levels[i];
        }
        if (lower == 0) break;
        choice.percent = lower;
        choice.baked_ms = baked_ms * retake_scale_cost(lower) / retake_scale_cost(percent);
    }
    return choice;
}

/* Takes the GPU's time for a frame, which may come some frames late or not at all. */
static inline void retake_scale_observe(retake_scale_guard *guard, retake_scale_choice choice, float gpu_ms) {
    const float slowdown = gpu_ms / choice.baked_ms, most = guard->slowdown * RETAKE_SCALE_MOST_SURPRISE;
    if (slowdown > 0.0f) {
        const float surprise = (slowdown < most ? slowdown : most) - guard->slowdown;
        guard->slowdown += surprise * (surprise > 0.0f ? RETAKE_SCALE_RISE : RETAKE_SCALE_FALL);
    }
}
