/* A cutscene in a C game, which draws straight into the memory that the tools read.
 *
 * A rider comes to a gate, the guard speaks until "next" is pressed, and the gate rises. To stay
 * short it has no window: glide.c shows that part.
 *
 *     cc gate.c -o gate -lretake_c
 *     printf '2s tap next\n' | rec -o gate.take --headless --script - -- ./gate
 *     retake render gate.take --size 1280x720 -o gate.mp4 -- ./gate
 */
#include <retake.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 320, HEIGHT = 180, SIDE = 20 };

static const char STAGE[] =
    "<stage width='320' height='180'>"
    "  <entity ID='gate' x='220' y='120'/>"
    "  <entity ID='guard' x='190' y='120'/>"
    "</stage>";

static const char SCENE[] =
    "<cutscene>"
    "  <step type='move_to' x='150' y='120' duration='1000'><entity ID='rider'/>"
    "    <step type='dialogue' duration='-1' line='Who goes there?'>"
    "      <step type='marker' name='opening'/>"
    "      <step type='move' y='-60' duration='500' ease='out'><entity ID='gate'/></step>"
    "    </step>"
    "  </step>"
    "</cutscene>";

typedef struct Game {
    retake_scene *scene;
    bool is_talking;
    size_t dialogue;
    /* Of the picture that is being painted. */
    uint32_t width, height;
    float blend;
} Game;

static void step(void *context, retake_step *now) {
    Game *game = context;
    if (game->is_talking && retake_pressed(now, "next")) retake_scene_finish(game->scene, game->dialogue);
    retake_status status = retake_pressed(now, "skip") ? retake_scene_skip(game->scene)
                                                       : retake_scene_advance(game->scene);
    const retake_scene_event *event;
    for (size_t index = 0; (event = retake_scene_event_at(game->scene, index)); index++) {
        bool starts = event->what == RETAKE_STEP_STARTED;
        if (starts && event->marker) retake_marker(now, event->marker);
        if (strcmp(event->kind, "dialogue") != 0) continue;
        game->is_talking = starts;
        game->dialogue = event->step;
        if (starts) puts(retake_scene_attribute(game->scene, event->step, "line"));
    }
    retake_actor gate = {.size = sizeof gate};
    retake_scene_actor(game->scene, RETAKE_ENTITY, "gate", 1, &gate);
    retake_state(now, "gate.y", retake_number(gate.y));
    if (status != RETAKE_MORE) retake_quit(now);
}

static void fill(const Game *game, uint8_t *pixels, double left, double top, const uint8_t *colour) {
    double across = (double)game->width / WIDTH, down = (double)game->height / HEIGHT;
    for (uint32_t y = top * down; y < (top + SIDE) * down && y < game->height; y++)
        for (uint32_t x = left * across; x < (left + SIDE) * across && x < game->width; x++)
            memcpy(pixels + ((size_t)y * game->width + x) * 4, colour, 4);
}

static void paint(void *context, uint8_t *pixels) {
    static const uint8_t RIDER[] = {255, 128, 0, 255}, OTHERS[] = {255, 255, 255, 255};
    Game *game = context;
    memset(pixels, 40, (size_t)game->width * game->height * 4);
    retake_actor actor = {.size = sizeof actor};
    for (size_t index = 0; retake_scene_actor_at(game->scene, index, game->blend, &actor); index++)
        if (actor.role == RETAKE_ENTITY && actor.active)
            fill(game, pixels, actor.x, actor.y, strcmp(actor.id, "rider") == 0 ? RIDER : OTHERS);
}

static void draw(void *context, retake_shot *shot) {
    Game *game = context;
    game->width = WIDTH;
    game->height = HEIGHT;
    retake_size(shot, &game->width, &game->height);
    game->blend = retake_blend(shot);
    retake_submit_in_place(shot, game->width, game->height, paint, game);
}

int main(void) {
    /* The scene starts with the rider where the game has them. */
    retake_actor rider = retake_actor_of(RETAKE_ENTITY, "rider");
    rider.x = 30;
    rider.y = 120;
    Game game = {.scene = retake_scene_open(&(retake_scene_setup){
        .size = sizeof(retake_scene_setup), .xml = SCENE, .stage_xml = STAGE, .kinds = "dialogue",
        .cast = &rider, .cast_count = 1})};
    retake_session *session = !game.scene ? NULL : retake_join(&(retake_setup){
        .size = sizeof(retake_setup), .name = "gate", .version = "1", .buttons = "next skip",
        .game = &game, .step = step, .draw = draw, .fixed_step = true});
    retake_status status = session ? RETAKE_MORE : RETAKE_ERROR_MISUSE;
    while (status == RETAKE_MORE) {
        retake_set_button(session, "next", game.is_talking);
        status = retake_frame(session, 1.0 / 60);
    }
    if (status < 0) fprintf(stderr, "%s\n", retake_error());
    retake_scene_close(game.scene);
    return retake_close(session) < 0 || status < 0;
}
