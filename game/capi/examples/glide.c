/* Steer a kite with the arrow keys: SDL2 and OpenGL, with pictures read back a draw late so that
 * the CPU never waits for the GPU.
 *
 *   cc glide.c -o glide -I../include -lretake_c $(pkg-config --cflags --libs sdl2 gl)
 *   rec -o glide.take -- ./glide
 *   retake render glide.take -o glide.mp4 --size 1280x720 -- ./glide */

#define GL_GLEXT_PROTOTYPES
#include <SDL.h>
#include <SDL_opengl.h>
#include <retake.h>
#include <stdio.h>

enum { WINDOW_WIDTH = 640, WINDOW_HEIGHT = 360 };

typedef struct {
    float x, x_before, speed;
    GLuint framebuffer, colours, readback;
    uint32_t width, height;
    bool picture_is_on_its_way;
} Glide;

static void step(void *game, retake_step *now) {
    Glide *glide = game;
    float gust = (float)retake_random(now) / 4294967296.0f - 0.5f;
    glide->speed += (retake_axis(now, "steer") * 2 + gust * 4 - glide->speed) * retake_dt(now);
    glide->x_before = glide->x;
    glide->x = SDL_clamp(glide->x + glide->speed * retake_dt(now), -0.8f, 0.8f);
    retake_state(now, "x", retake_number(glide->x));
    retake_state(now, "speed", retake_number(glide->speed));
}

static void flush(void *game, retake_shot *shot) {
    Glide *glide = game;
    if (!glide->picture_is_on_its_way) return;
    retake_picture picture = {.size = sizeof picture, .bottom_up = true};
    picture.width = glide->width, picture.height = glide->height;
    picture.pixels = glMapBuffer(GL_PIXEL_PACK_BUFFER, GL_READ_ONLY);
    retake_submit(shot, &picture);
    glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    glide->picture_is_on_its_way = false;
}

/* The picture may be larger than the window, so it is drawn off the screen. */
static void resize(Glide *glide, uint32_t width, uint32_t height) {
    glBindFramebuffer(GL_FRAMEBUFFER, glide->framebuffer);
    if (width == glide->width && height == glide->height) return;
    glide->width = width, glide->height = height;
    glBindRenderbuffer(GL_RENDERBUFFER, glide->colours);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, glide->colours);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, glide->readback);
    glBufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)width * height * 4, NULL, GL_STREAM_READ);
    glViewport(0, 0, width, height);
}

static void draw(void *game, retake_shot *shot) {
    Glide *glide = game;
    flush(glide, shot);
    uint32_t width = WINDOW_WIDTH, height = WINDOW_HEIGHT;
    retake_size(shot, &width, &height);
    resize(glide, width, height);

    float x = glide->x_before + (glide->x - glide->x_before) * retake_blend(shot);
    glClearColor(0.4f, 0.6f, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glColor3f(0.2f, 0.6f, 0.2f);
    glRectf(-1, -1, 1, -0.6f);
    glColor3f(1, 0.2f, 0);
    glBegin(GL_QUADS);
    glVertex2f(x, 0.6f), glVertex2f(x - 0.15f, 0.3f), glVertex2f(x, -0.2f), glVertex2f(x + 0.15f, 0.3f);
    glEnd();

    if (retake_is_wanted(shot)) {
        glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glide->picture_is_on_its_way = true;
    }
    if (retake_is_shown(shot)) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        glBlitFramebuffer(0, 0, width, height, 0, 0, WINDOW_WIDTH, WINDOW_HEIGHT,
                          GL_COLOR_BUFFER_BIT, GL_LINEAR);
    }
}

static int fail(const char *reason) {
    fprintf(stderr, "glide: %s\n", reason);
    return 1;
}

int main(void) {
    Glide glide = {0};
    retake_session *session = retake_join(&(retake_setup){
        .size = sizeof(retake_setup), .name = "glide", .version = "1", .axes = "steer",
        .game = &glide, .step = step, .draw = draw, .flush = flush});
    if (!session) return fail(retake_error());

    /* With nobody playing there may be no display, but OpenGL still needs a context. */
    if (!retake_is_live(session)) SDL_SetHint(SDL_HINT_VIDEODRIVER, "offscreen");
    SDL_Window *window = SDL_CreateWindow("Glide", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          WINDOW_WIDTH, WINDOW_HEIGHT, SDL_WINDOW_OPENGL);
    if (!window || !SDL_GL_CreateContext(window)) return fail(SDL_GetError());
    SDL_GL_SetSwapInterval(retake_is_live(session));
    glGenFramebuffers(1, &glide.framebuffer);
    glGenRenderbuffers(1, &glide.colours);
    glGenBuffers(1, &glide.readback);

    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    retake_status status = RETAKE_MORE;
    for (Uint64 last = SDL_GetTicks64(), now; status == RETAKE_MORE; last = now) {
        if (SDL_QuitRequested() || keys[SDL_SCANCODE_ESCAPE]) break;
        SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
        retake_set_axis(session, "steer", keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT]);
        now = SDL_GetTicks64();
        status = retake_frame(session, (now - last) / 1000.0);
        if (retake_is_live(session)) SDL_GL_SwapWindow(window);
    }
    if (status < 0 || retake_close(session) < 0) return fail(retake_error());
    SDL_Quit();
    return 0;
}
