/* Puts the code that runs in every frame side by side.
 *
 * A live game sleeps between frames, and the processor forgets where its pages of code are. Finding
 * a page again takes longer than most of these functions do.
 *
 * A pattern has parts of a function's path, in order. One that no longer matches costs only time,
 * which `make bench ONLY=hook` shows. */
SECTIONS {
    .text.frame_loop : {
        /* libc's memory, clocks, locks and files, which every library calls. */
        *(.text.malloc* .text.calloc .text.realloc .text.free .text.clock_gettime .text.*sleep)
        *(.text.pthread_* .text.poll .text.send .text.writev)
        *(.text.*os4heap* .text.*os6clocks* .text.*os7threads* .text.*os5stack*)
        *(.text.*process7is_game* .text.*is_games_wait* .text.*RawVec*grow*)

        /* The core's clock and frames. */
        *(.text.*core9scheduler* .text.*scheduler..Waiter* .text.*core5waits* .text.*core6timers*)
        *(.text.*core7session* .text.*core8pictures* .text.*Outbox6report* .text.*Workers3any*)
        *(.text.*profile*end_picture* .text.*own_stopwatch* .text.*Targets*end_picture*)
        *(.text.*note_window* .text.*Input4pump* .text.*xxh64* .text.__udivti3 .text.__umodti3)

        /* The host. */
        *(.text.*process..Connected* .text.*children_have_run* .text.*take_lines*)
        *(.text.*own_values6gather* .text.*pass_on_clock* .text.*Link5flush* .text.*Link7receive*)
        *(.text.*Report*3put* .text.*drop_in_place*..Report$* .text.*drop_in_place*..Event$*)
        *(.text.*Link6commit* .text.*Link10next_frame* .text.*Order*3get* .text.*Spool4keep*)
        *(.text.*HandOver5admit* .text.*Pacer4pace* .text.*BufReader* .text.*Timespec*)

        /* Input. */
        *(.text.*poll_player* .text.*poll_desktop* .text.*poll_pads* .text.*queue4pump*)
        *(.text.*queue4take* .text.*SDL_PollEvent* .text.*SDL_PumpEvents* .text.*SDL_GetKeyboardState*)
        *(.text.*SDL_GetMouseState* .text.*SDL_GetTicks* .text.*SDL_GetPerformance* .text.*SDL_Delay*)

        /* Sound. */
        *(.text.*audio5Graph* .text.*format6Format* .text.*Converter3put* .text.*SDL_AudioStream*)
        *(.text.*conversion24take* .text.*ockAudio* .text.*devices24open*closure* .text.*speaker*play*)
        *(.text.*speaker5start* .text.*_mixing* .text.*end_silent_by* .text.*State5level*)
        *(.text.*Track7advance* .text.round*)

        /* Pictures. */
        *(.text.*windows4main* .text.*gamma4show* .text.*images*hash* .text.*hash_bytes* .text.*sdl8surfaces*)
        *(.text.*SDL_RenderPresent* .text.*SDL_GL_SwapWindow* .text.XShmPutImage)
    }
} INSERT BEFORE .text;
