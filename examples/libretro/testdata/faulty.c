/* A core with the fault that its ROM names. Its RAM has the time, and a count of frames. */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static bool (*environment)(unsigned, void *);
static void (*say)(int, const char *, ...);
static char fault[32];
static struct { uint32_t time, frames; } ram;

static bool has(const char *name) { return !strcmp(fault, name); }

struct game { const char *path, *data; size_t size; };
struct info { const char *name, *version, *extensions; bool needs_path; };
struct av { unsigned size[4]; float aspect; double fps; };

unsigned retro_api_version(void) { return 1; }
void retro_get_system_info(struct info *info) { *info = (struct info){"faulty", "1", "fault", false}; }
void retro_get_system_av_info(struct av *av) { *av = (struct av){{8, 8, 8, 8}, 1, 10}; }
void retro_set_environment(bool (*callback)(unsigned, void *)) { environment = callback; }
void retro_init(void) { environment(27, &say); }

bool retro_load_game(const struct game *game) {
  memcpy(fault, game->data, game->size < sizeof fault ? game->size : sizeof fault - 1);
  say(1, "chatter\n");
  say(2, "%s %d %.1f %04x %lu %c %*d 100%%\n", "mixed", -7, 2.5, 0xbeef, 1UL << 40, 'z', 3, 9);
  if (has("crash") || has("refuse")) say(3, "no %s\n", "bios.bin");
  if (has("crash")) abort();
  return !has("refuse");
}

void retro_run(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  ram.time = has("random") ? now.tv_nsec : time(NULL);
  ram.frames++;
}

size_t retro_serialize_size(void) { return sizeof ram; }

bool retro_serialize(void *state, size_t size) {
  if (has("crash in save")) abort();
  return memcpy(state, &ram, size);
}

bool retro_unserialize(const void *state, size_t size) { return has("inexact") || memcpy(&ram, state, size); }
void *retro_get_memory_data(unsigned id) { return &ram; }
size_t retro_get_memory_size(unsigned id) { return sizeof ram; }

void retro_deinit(void) {}
void retro_unload_game(void) {}
void retro_set_controller_port_device(unsigned port, unsigned device) {}
void retro_set_video_refresh(void *callback) {}
void retro_set_input_poll(void *callback) {}
void retro_set_input_state(void *callback) {}
void retro_set_audio_sample(void *callback) {}
void retro_set_audio_sample_batch(void *callback) {}
