/* Retake: record a game's input, and replay it into a video, a bug report or a test.
 *
 * Fill in a retake_setup, call retake_join once, and call retake_frame from your loop. It calls
 * your step and draw. With no tool around the game that is one step of the time that passed and
 * one draw. Under `rec` and `play` the steps are fixed, and the input comes through the take.
 *
 * Link with -lretake_c. The manual is docs/sdk.md, docs/shipping-replays.md and docs/cutscenes.md.
 *
 * - Text is UTF-8, and is copied. Text that you get lasts as long as the handle that it came from.
 * - Every struct starts with its `size`: set that to its sizeof, in each item of an array too. A
 *   later version may add fields at the end, except to retake_value and retake_named_value, which
 *   are passed by value. A retake_value that a call fills in for you needs no size set.
 * - A field left at 0 takes its default, which its comment gives last. A retake_cue gets its
 *   defaults from retake_cue_of.
 * - Use a handle from one thread at a time. A retake_step, retake_shot or retake_bytes lasts only
 *   for its callback. A callback must return: no longjmp, no C++ exception. It may not call the
 *   functions that take a session or an export.
 * - A function fails by returning NULL or a negative retake_status; retake_error says why. One
 *   that can return neither gives 0, and fails its thread's next retake_frame or
 *   retake_export_advance. No call unwinds into C. */

#ifndef RETAKE_H
#define RETAKE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct retake_session retake_session;
typedef struct retake_step retake_step;
typedef struct retake_shot retake_shot;
typedef struct retake_bytes retake_bytes;
typedef struct retake_take retake_take;
typedef struct retake_list retake_list;
typedef struct retake_export retake_export;
typedef struct retake_scene retake_scene;

/* ---- Errors ---------------------------------------------------------------------------------- */

/* Later versions may add negative ones. */
typedef int32_t retake_status;
enum {
    RETAKE_MORE = 1, /* call again */
    RETAKE_DONE = 0,
    RETAKE_ERROR_MISUSE = -1,
    RETAKE_ERROR_TOOL = -2, /* the connection to rec or play */
    RETAKE_ERROR_FILE = -3,
    RETAKE_ERROR_UNREADABLE = -4, /* no take, damaged, or past a limit */
    RETAKE_ERROR_OTHER_GAME = -5,
    RETAKE_ERROR_OTHER_VERSION = -6,
    RETAKE_ERROR_BAD_STATE = -7, /* your restore refused */
    RETAKE_ERROR_DESYNC = -8,
    RETAKE_ERROR_EXPORT = -9,
    RETAKE_ERROR_INTERNAL = -10
};

/* Why this thread's last failure happened, fit to show to a player. It lasts until the next. */
const char *retake_error(void);

/* ---- Values ---------------------------------------------------------------------------------- */

enum { RETAKE_NONE, RETAKE_BOOL, RETAKE_INT, RETAKE_NUMBER, RETAKE_TEXT };

/* In one that you get, a bool or an int is in `number` as well, and `text` is never NULL. */
typedef struct retake_value {
    size_t size;
    int32_t type;
    int64_t integer; /* 0 or 1 for a bool */
    double number;
    const char *text;
} retake_value;

typedef struct retake_named_value {
    size_t size;
    const char *name;
    retake_value value;
} retake_named_value;

/* These point to the text that you give them, and do not copy it. */
retake_value retake_bool(bool flag);
retake_value retake_int(int64_t integer);
retake_value retake_number(double number);
retake_value retake_text(const char *text);
retake_named_value retake_named(const char *name, retake_value value);

/* An input that is no button or axis, such as a choice in a menu. */
typedef struct retake_action {
    size_t size;
    const char *verb;
    const retake_named_value *arguments;
    size_t argument_count;
} retake_action;

/* ---- Sound ----------------------------------------------------------------------------------- */

/* A WAV, Ogg Vorbis, FLAC or MP3 file, on disk at `path` or else in `bytes`. */
typedef struct retake_sound {
    size_t size;
    const char *name; /* a relative path, by which `mix` finds it */
    const char *path;
    const void *bytes;
    size_t byte_count;
} retake_sound;

/* A sound, and how to play it. Start from retake_cue_of. */
typedef struct retake_cue {
    size_t size;
    const char *sound;
    const char *bus;    /* the group that it is mixed in; "fx" */
    uint32_t voice;     /* your number for it, from 1, to change or stop it by; or 0 */
    float gain;         /* linear; 1 */
    float pan;          /* from -1 (left) to 1 (right) */
    float pitch;        /* 2 is an octave up; 1 */
    uint32_t offset_ms; /* where in the file it starts */
    uint32_t fade_ms;   /* how long the start, change or stop takes */
    bool looped;        /* until it is stopped, so it needs a voice */
} retake_cue;

static inline retake_cue retake_cue_of(const char *sound) {
    retake_cue cue = {sizeof(retake_cue), sound, NULL, 0, 1, 0, 1, 0, 0, false};
    return cue;
}

enum { RETAKE_SOUND_START, RETAKE_SOUND_CHANGE, RETAKE_SOUND_STOP };

/* ---- The game's loop ------------------------------------------------------------------------- */

typedef struct retake_setup {
    size_t size;
    const char *name;
    const char *version; /* change it whenever old takes would no longer replay */

    /* Names, with spaces between them. Options change only what is drawn. */
    const char *buttons;
    const char *axes;
    const char *options;
    const retake_named_value *tweaks; /* with their defaults */
    size_t tweak_count;
    const retake_sound *sounds;
    size_t sound_count;

    void *game; /* for the callbacks, of which only step is required */
    /* Advances the simulation, which may depend only on its own state and on `step`. */
    void (*step)(void *game, retake_step *step);
    /* Draws. It is called any number of times between steps, and must not change the simulation. */
    void (*draw)(void *game, retake_shot *shot);
    /* Submits the pictures that are still on their way from the GPU. */
    void (*flush)(void *game, retake_shot *shot);
    /* Writes the whole state with retake_write. Seeking and replays in the game need this. */
    void (*save)(void *game, retake_bytes *out);
    /* Goes back to a saved state. The bytes may be a stranger's and unaligned: check them. */
    bool (*restore)(void *game, const void *saved, size_t count);
    /* Starts, changes or stops a sound on the speakers. Only a start has `sound` and `bus`. */
    void (*hear)(void *game, int32_t what, const retake_cue *cue);

    const char *rate;     /* of takes that the game records itself, as "30000/1001"; "60" */
    const uint64_t *seed; /* for when no tool gives one; a new one each time */
    bool fixed_step;      /* step at `rate` even when nothing records */
} retake_setup;

/* Joins the tool that started this process, or else runs alone. Call it once. */
retake_session *retake_join(const retake_setup *setup);
/* Ends any recording, waits until it is saved, and frees the session. Call it before you exit. */
retake_status retake_close(retake_session *session);

/* What to make the game's first state from, if that is random. */
uint64_t retake_seed(retake_session *session);
/* Whether someone is playing. If not, show no window and make no sound. */
bool retake_is_live(retake_session *session);
/* Whether a tool runs the game. It then cannot watch takes, and records none by itself. */
bool retake_is_hosted(retake_session *session);

/* The player's input, which a replay ignores. An axis runs from -1 to 1. */
void retake_set_button(retake_session *session, const char *name, bool down);
void retake_set_axis(retake_session *session, const char *name, float position);
void retake_send(retake_session *session, const retake_action *action);

/* Steps and draws, so many seconds after the frame before. RETAKE_DONE means exit. An error ends
 * the take that is being recorded or watched, and you may play on. */
retake_status retake_frame(retake_session *session, double elapsed);

/* ---- In step --------------------------------------------------------------------------------- */

float retake_dt(retake_step *step); /* in seconds */
bool retake_button(retake_step *step, const char *name);
bool retake_pressed(retake_step *step, const char *name); /* down, and was not a step ago */
float retake_axis(retake_step *step, const char *name);
retake_value retake_tweak(retake_step *step, const char *name);
/* This step's actions from 0, then NULL. Each lasts until the next call. */
const retake_action *retake_action_at(retake_step *step, size_t index);
uint32_t retake_random(retake_step *step);   /* 32 bits, for the simulation */
uint32_t retake_cosmetic(retake_step *step); /* 32 bits, for what is only for show */

/* Names a part of the state after this step. Every replay is checked against it. */
void retake_state(retake_step *step, const char *name, retake_value value);
/* The same for a large part, by its hash. Leave out padding and pointers. */
void retake_state_bytes(retake_step *step, const char *name, const void *bytes, size_t count);
/* Logs a value for retake_take_value. Only changes are stored. */
void retake_log(retake_step *step, const char *name, retake_value value);
/* Sets a statistic. A take ends with the last value of each. */
void retake_statistic(retake_step *step, const char *name, retake_value value);
void retake_marker(retake_step *step, const char *name);
/* Makes this the last step of the game, or of the take that is being watched. */
void retake_quit(retake_step *step);
/* Makes this the last step of the take that the game is recording by itself, if any. */
void retake_stop_recording_here(retake_step *step);

/* Whether the player should hear this step. The simulation must not depend on it. */
bool retake_is_audible(retake_step *step);
void retake_play(retake_step *step, const retake_cue *cue);
/* Gives the cue's voice its gain, pan and pitch, over its fade. */
void retake_change(retake_step *step, const retake_cue *cue);
void retake_stop(retake_step *step, uint32_t voice, uint32_t fade_ms);
/* For your own mixer: `*count` floats of silence to add this step's sound to, left and right in
 * turn. Ask in every step, at one rate from 1 to 384 kHz. */
float *retake_samples(retake_step *step, uint32_t rate, size_t *count);

/* ---- In draw, flush and save ----------------------------------------------------------------- */

enum { RETAKE_RGBA, RETAKE_BGRA, RETAKE_ARGB, RETAKE_ABGR, RETAKE_RGB, RETAKE_BGR };

/* Pixels in sRGB, a byte a channel. Alpha is ignored. */
typedef struct retake_picture {
    size_t size;
    const void *pixels;
    uint32_t width, height;
    size_t stride;    /* bytes from one row to the next; no gap */
    int32_t channels; /* the order of the bytes in memory */
    bool bottom_up;   /* as from OpenGL */
} retake_picture;

/* Where the game was in a frame and what the frame cost, for `play --profile`. */
typedef struct retake_cost {
    size_t size;
    const char *track;
    const char *scenario;
    float distance; /* in metres along the track */
    float percent;  /* the resolution along one axis; 100 */
    float cpu_ms, gpu_ms;
} retake_cost;

/* How far the picture is from the state before the last step (0) to the state after it (1). */
float retake_blend(retake_shot *shot);
/* Sets the size to draw at. If that is the game's own choice, it leaves the two as they are. */
void retake_size(retake_shot *shot, uint32_t *width, uint32_t *height);
const char *retake_option(retake_shot *shot, const char *name); /* NULL if it has no value */
bool retake_is_shown(retake_shot *shot);  /* for the player's screen */
bool retake_is_wanted(retake_shot *shot); /* for a video, so it must be submitted */
/* Hands over the oldest picture still wanted, if any: this draw's, or one of the 16 before. */
void retake_submit(retake_shot *shot, const retake_picture *picture);
/* The same with no copy: `paint` sets every pixel where the tool reads it, as RGBA with no gaps and
 * the top row first. It is called at once if a picture is wanted, and may not use the shot. */
void retake_submit_in_place(retake_shot *shot, uint32_t width, uint32_t height,
                            void (*paint)(void *context, uint8_t *pixels), void *context);
void retake_profile(retake_shot *shot, const retake_cost *cost);

void retake_write(retake_bytes *out, const void *bytes, size_t count);

/* ---- Replays in the game --------------------------------------------------------------------- */

/* Records from the next step into a new file. Under a tool it does nothing. */
retake_status retake_start_recording(retake_session *session, const char *path);
bool retake_is_recording(retake_session *session);
/* Does not wait for the disk. A failure to save is an error of a later frame, or of the wait. */
void retake_stop_recording(retake_session *session);
retake_status retake_wait_until_saved(retake_session *session);

typedef struct retake_take_info {
    size_t size;
    const char *path, *game, *version;
    uint64_t frames;
    double fps;
    const retake_named_value *statistics;
    size_t statistic_count;
    bool complete; /* one that was cut short can be watched, but has no statistics */
} retake_take_info;

/* Reads a take's header and statistics, without decoding its events. */
retake_take *retake_take_open(const char *path);
void retake_take_close(retake_take *take);
const retake_take_info *retake_take_describe(const retake_take *take);
retake_value retake_take_statistic(const retake_take *take, const char *name);
/* The logged value that held after a frame, with no simulation. The first call reads the take. */
retake_status retake_take_value(const retake_take *take, const char *name, uint64_t frame,
                                retake_value *value);

/* The .take files in a folder that open, in order of name. */
retake_list *retake_list_open(const char *folder);
void retake_list_close(retake_list *list);
const retake_take *retake_list_at(const retake_list *list, size_t index); /* NULL past the end */

typedef struct retake_playback {
    size_t size;
    uint64_t position, frames;
    float speed;
    bool paused, seeking, over;
} retake_playback;

/* Makes retake_frame show a take until you stop it. Then the game is put back as it was. */
retake_status retake_watch(retake_session *session, const retake_take *take);
/* The same, but it stops by itself at the take's end or at any button or axis. */
retake_status retake_attract(retake_session *session, const retake_take *take);
retake_status retake_stop_watching(retake_session *session);
/* Whether a take is being watched. If so, and `playback` is not NULL, it fills that in. */
bool retake_is_watching(retake_session *session, retake_playback *playback);
void retake_seek(retake_session *session, uint64_t position);
void retake_set_paused(retake_session *session, bool paused);
void retake_set_speed(retake_session *session, float speed); /* from 0.01 to 100 */

/* Later versions may add more bits. */
enum { RETAKE_ASPECT_STATE = 1, RETAKE_ASPECT_SOUND = 2, RETAKE_ASPECT_EXIT = 4 };

/* Where a replay first differs from its take. */
typedef struct retake_desync {
    size_t size;
    uint64_t frame, by; /* the first frame that may differ, and the one by which it does */
    uint32_t aspects;   /* what differs, as bits; the exit, if the game quit early */
    const char *name;   /* the first value of the state that differs; NULL if none is known */
    uint64_t values_at; /* the frame after which that was compared */
    retake_value recorded, now;
} retake_desync;

/* This thread's last failure, if that was RETAKE_ERROR_DESYNC, or NULL. It lasts until the next. */
const retake_desync *retake_error_desync(void);

/* ---- Video export (left out of a library built without the feature `export`) ----------------- */

typedef struct retake_export_options {
    size_t size;
    uint32_t width, height;
    const char *ffmpeg; /* the game's own copy; the one on the PATH */
    const retake_named_value *options;
    size_t option_count;
} retake_export_options;

/* The extension of `path` gives the kind of video, such as .mp4.
 * The game acts out the take until the export ends, so do not call retake_frame meanwhile.
 * On Unix the process ignores SIGPIPE from here on, unless it has a handler. */
retake_export *retake_export_start(retake_session *session, const retake_take *take,
                                   const char *path, const retake_export_options *options);
/* Works for about so many seconds. RETAKE_DONE means that the file is there. */
retake_status retake_export_advance(retake_export *job, double seconds);
float retake_export_progress(retake_export *job); /* from 0 to 1 */
/* Cancels it unless it is done, and frees it. The game is then as it was before the export. */
retake_status retake_export_close(retake_export *job);

/* ---- Cutscenes (left out of a library built without the feature `cutscene`) ------------------ */

/* The tags of a scene's targets. 0 is a step with none. */
enum { RETAKE_CAMERA = 1, RETAKE_ENTITY, RETAKE_UI, RETAKE_MUSIC, RETAKE_FX };

/* A member of the cast, at one instant. */
typedef struct retake_actor {
    size_t size;
    int32_t role;
    const char *id;
    const char *file; /* its image or sound, from the stage's folder; NULL if it has none */
    bool active;      /* shown or, for music, playing */
    double x, y;      /* in pixels, y down; for the camera, the middle of the view */
    double speed;     /* pixels a second, for a move with no duration */
    double zoom, turn;
    double level;       /* opacity, volume or the camera's brightness, from 0 to 1 */
    const char *text;   /* all of it */
    size_t typed_bytes; /* how much of that has been typed out */
} retake_actor;

/* As a stage declares it with nothing but an ID. */
static inline retake_actor retake_actor_of(int32_t role, const char *id) {
    retake_actor actor = {sizeof(retake_actor), role, id, NULL, role < RETAKE_MUSIC, 0, 0, 150, 1, 0, 1, "", 0};
    return actor;
}

typedef struct retake_scene_setup {
    size_t size;
    const char *path, *xml;             /* the file is read unless `xml` is given */
    const char *stage_path, *stage_xml; /* the same for the stage; none */
    const retake_actor *cast; /* in place of the stage's, such as where the game has the player */
    size_t cast_count;
    const char *kinds; /* the step types that the game carries out itself, with spaces between */
    const char *rate;  /* how often a second the game advances it; "60" */
} retake_scene_setup;

/* Later versions may add more. */
enum { RETAKE_STEP_STARTED, RETAKE_STEP_ENDED, RETAKE_SCENE_PLAY, RETAKE_SCENE_FADE, RETAKE_SCENE_STOP };

/* A step that started or ended, or something for the game's mixer to do. Music plays in a loop. */
typedef struct retake_scene_event {
    size_t size;
    int32_t what;
    int32_t role; /* of the step's target, or of the sound */
    const char *id, *file;
    size_t step;        /* its place among the file's steps, from 0 */
    const char *kind;   /* the step's type; "" for a sound */
    const char *marker; /* the name of a step that is a marker, or NULL */
    float volume;       /* to play at, or to fade to */
    uint32_t fade_ms;
} retake_scene_event;

/* A scene before its first frame. retake_error has each fault of the XML, with its line. */
retake_scene *retake_scene_open(const retake_scene_setup *setup);
/* One that carries on by itself, which serves as a snapshot. */
retake_scene *retake_scene_copy(retake_scene *scene);
void retake_scene_close(retake_scene *scene);

/* Runs the next frame. RETAKE_DONE means that every step has ended. The events, actors and text
 * that the scene gave before one of these three calls are gone after it. */
retake_status retake_scene_advance(retake_scene *scene);
/* Runs all frames up to and including one, which rebuilds a scene from a saved frame number. */
retake_status retake_scene_advance_to(retake_scene *scene, uint64_t frame);
/* Runs the rest at once. The events have every step, but no sound except the music that remains. */
retake_status retake_scene_skip(retake_scene *scene);

/* The events of that call from 0, then NULL. */
const retake_scene_event *retake_scene_event_at(retake_scene *scene, size_t index);
/* Of a step of your own kind that is active or among the events; NULL if it has no such one. */
const char *retake_scene_attribute(retake_scene *scene, size_t step, const char *name);
/* Ends a step now, if it is active. That is among the next frame's events. */
void retake_scene_finish(retake_scene *scene, size_t step);
/* Fills in the cast from 0, in the order to draw it, at a blend as from retake_blend. It gives
 * false past the end. */
bool retake_scene_actor_at(retake_scene *scene, size_t index, float blend, retake_actor *actor);
/* The same for one member, by its role and ID. */
void retake_scene_actor(retake_scene *scene, int32_t role, const char *id, float blend,
                        retake_actor *actor);

#ifdef __cplusplus
}
#endif

#endif
