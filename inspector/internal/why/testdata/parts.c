// Each argument names a part, which gives one object its value in each frame.
// With "hash" first, only a checksum of them all is logged. With "noisy" first, threads
// log them as plain text, in whatever order they come, with a timestamp and an address.
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <locale.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <x86intrin.h>

typedef uint64_t u64;
enum { FRAMES = 12, WORKERS = 4 };

static u64 mix(u64 h, u64 v) { return (h ^ v) * 1099511628211u + 1; }
static u64 bits(double x) { u64 b; memcpy(&b, &x, 8); return b; }
static double seconds(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + t.tv_nsec / 1e9;
}
static void in_threads(long n, void *(*work)(void *)) {
  pthread_t threads[64];
  for (long i = 0; i < n; i++) pthread_create(&threads[i], 0, work, (void *)i);
  for (long i = 0; i < n; i++) pthread_join(threads[i], 0);
}

// Parts with a cause.

static void seed_dice(void) {
  srand(time(0)); // the clock that matters
}
static u64 dice(int frame) {
  seconds();
  if (frame == 0) seed_dice();
  return frame < 5 ? 0 : rand() % 1000;
}
static u64 slow_frame(int frame) {
  double began = seconds();
  return seconds() - began > 1.0 / 30;
}
static u64 cpu_time(int frame) { return clock(); }
static u64 cycles(int frame) { return __rdtsc() % 1000; }
static u64 urandom(int frame) {
  u64 seed = 0;
  FILE *f = fopen("/dev/urandom", "r");
  if (fread(&seed, 8, 1, f) != 1) exit(3); // the entropy that matters
  fclose(f);
  return seed;
}
static u64 pid(int frame) { return getpid() % 97; }
static u64 pointer(int frame) { return (uintptr_t)malloc(24) / 16 % 1021; }
static u64 function_pointer(int frame) { return (uintptr_t)function_pointer; }
static u64 unset(int frame) {
  struct { long x, y, hp; } volatile *knight = malloc(sizeof *knight);
  u64 hp = frame < 7 ? 0 : knight->hp;
  free((void *)knight);
  return hp;
}
// Only a pinned process has such a number, so plain runs agree whenever they are made.
static u64 rare_second(int frame) { return frame == 0 && time(0) % 16 == 9 && getpid() > 1 << 22; }
static u64 grown(int frame) {
  static volatile int *hp;
  hp = realloc((void *)hp, (frame + 1) * 2 * sizeof *hp);
  return hp[2 * frame];
}
// It grows into the top of the heap, over the size that stood there.
static u64 grown_in_place(int frame) {
  volatile long *hp = malloc(24);
  hp = realloc((void *)hp, 64);
  return hp[3];
}
// It grows into memory that is fresh from the kernel, and so is zero in every plain run.
static u64 grown_far(int frame) {
  volatile char *tiles = calloc(1, 100);
  tiles = realloc((void *)tiles, 9000);
  return frame == 0 ? tiles[8000] : 0;
}
static u64 reuse(int frame) {
  char *volatile a = malloc(500), *volatile b = malloc(500), *volatile c;
  free(a), free(b), c = malloc(500);
  return c == a;
}
static u64 stack(int frame) { return (uintptr_t)__builtin_frame_address(0); }
static u64 variables(int frame) {
  u64 h = 0;
  for (char **entry = environ; *entry; entry++)
    for (char *c = *entry; *c != '='; c++) h = mix(h, *c);
  return h;
}
static u64 zeros(int frame) {
  volatile char *block = calloc(1, 100), *own = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  block = realloc((void *)block, 9000);
  return block[99] + own[4000];
}
static u64 unset_crash(int frame) {
  struct { long x, y, *target; } volatile *knight = malloc(sizeof *knight);
  return knight->target ? *knight->target : 0;
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static u64 arrivals;
static void *arrive(void *id) {
  pthread_mutex_lock(&lock);
  arrivals = mix(arrivals, (u64)id);
  pthread_mutex_unlock(&lock);
  return 0;
}
static u64 arrival(int frame) { in_threads(WORKERS, arrive); return arrivals; }

static volatile long score;
static void *add_unlocked(void *id) { for (int i = 0; i < 500; i++) score++; return 0; }
static u64 lost_update(int frame) { in_threads(2, add_unlocked); return score; }

static u64 slow_load(int frame) {
  if (frame != 2) return 0;
  double began = seconds();
  return seconds() - began > 0.03;
}
// Fixed steps, as many as the timer has rung.
static u64 catch_up(int frame) {
  static int timer;
  static u64 steps;
  struct itimerspec pace = {{0, 16000000}, {0, 16000000}};
  if (frame == 0) timerfd_settime(timer = timerfd_create(CLOCK_MONOTONIC, 0), 0, &pace, 0);
  u64 rings;
  return frame < 12 && read(timer, &rings, sizeof rings) > 0 ? steps += rings : 0;
}
// A loader with a pace of its own, beside frames that end at fixed times.
static atomic_long loaded;
static void *load(void *unused) { for (int i = 0; i < 5; i++) usleep(25000), loaded++; return 0; }
static pthread_t loader;
static u64 polled_loader(int frame) {
  static struct timespec due;
  if (frame == 0) pthread_create(&loader, 0, load, 0), clock_gettime(CLOCK_MONOTONIC, &due);
  if ((due.tv_nsec += 16000000) >= 1000000000) due.tv_nsec -= 1000000000, due.tv_sec++;
  clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, 0);
  return loaded;
}
// Their sleeps end too far apart for any order to swap them, but a hitch before one begins does.
static void *load_long(void *id) {
  for (int i = 0; i < 9 * (long)id; i++) seconds();
  usleep(id ? 120000 : 160000);
  return arrive(id);
}
static u64 long_loads(int frame) { if (frame % 3 == 2) in_threads(2, load_long); return arrivals; }

static u64 chunks(int frame) {
  long n = sysconf(_SC_NPROCESSORS_ONLN);
  float total = 0;
  for (long c = 0; c < n; c++) {
    float sum = 0;
    for (long i = c; i < 1000; i += n) sum += 1.0f / (i + frame + 1);
    total += sum;
  }
  return bits(total);
}
static u64 sines(int frame) {
  u64 h = 0;
  for (int i = 0; i < 3000; i++) h = mix(h, bits(sin(frame + i * 0.37)) ^ bits(exp(i * 0.001)));
  return h;
}
static u64 listing(int frame) {
  u64 h = 0;
  DIR *folder = opendir("levels");
  for (struct dirent *e; (e = readdir(folder));) if (e->d_name[0] != '.') h = mix(h, e->d_name[0]);
  closedir(folder);
  return h;
}
static u64 local_hour(int frame) { time_t saved = 1700000000; return localtime(&saved)->tm_hour; }
static u64 parse(int frame) { setlocale(LC_ALL, ""); return atof("2.5") * 100; }
// Its value is the next letter of PATTERN in each run.
static u64 pattern(int frame) {
  static long run;
  if (frame == 0) {
    FILE *f = fopen(getenv("COUNTER"), "a");
    run = ftell(f);
    fputc('.', f);
    fclose(f);
  }
  return getenv("PATTERN")[run % strlen(getenv("PATTERN"))];
}

// Correct parts.

static u64 slots[64];
static void *fill_slot(void *id) { slots[(long)id] = mix((u64)id, 7); return 0; }
static u64 own_slots(int frame) {
  in_threads(WORKERS, fill_slot);
  u64 h = frame;
  for (int i = 0; i < WORKERS; i++) h = mix(h, slots[i]);
  return h;
}
static atomic_long next_job, job_sum;
static void *take_jobs(void *id) { for (long j; (j = next_job++) < 200;) job_sum += j * j; return 0; }
static u64 pool(int frame) {
  long n = sysconf(_SC_NPROCESSORS_ONLN);
  next_job = 0;
  in_threads(n > 64 ? 64 : n, take_jobs);
  return job_sum;
}
static atomic_int turn;
static void *spin_for_turn(void *id) {
  while (turn != 1 - (long)id) {}
  arrivals = mix(arrivals, (u64)id);
  turn++;
  return 0;
}
static u64 spin(int frame) { turn = 0; in_threads(2, spin_for_turn); return arrivals; }
static u64 paced(int frame) {
  double due = seconds() + 0.002;
  usleep(1000);
  while (seconds() < due) {}
  fprintf(stderr, "frame took %f\n", seconds() - due);
  return frame;
}
static u64 joined_loader(int frame) {
  polled_loader(frame);
  if (frame == 4) pthread_join(loader, 0);
  return frame < 4 ? 0 : loaded;
}
static u64 vsync(int frame) { return catch_up(frame) > 0; }
static void *nap(void *id) { usleep(1000 + 3000 * (long)id); return 0; }
static u64 naps(int frame) { in_threads(3, nap); return frame; }
static u64 timer(int frame) {
  struct itimerspec due = {0};
  clock_gettime(CLOCK_MONOTONIC, &due.it_value);
  due.it_value.tv_nsec += 2000000;
  if (due.it_value.tv_nsec >= 1000000000) due.it_value.tv_nsec -= 1000000000, due.it_value.tv_sec++;
  struct pollfd p = {timerfd_create(CLOCK_MONOTONIC, 0), POLLIN};
  timerfd_settime(p.fd, TFD_TIMER_ABSTIME, &due, 0);
  int rang = poll(&p, 1, 60000);
  close(p.fd);
  return rang;
}
static u64 child(int frame) {
  int ends[2], status, got = 0;
  if (pipe(ends)) exit(3);
  fflush(stdout);
  pid_t id = fork();
  if (id == 0) {
    int self = getpid();
    if (write(ends[1], &self, sizeof self) > 0) pause();
    _exit(1);
  }
  if (read(ends[0], &got, sizeof got) < 0) exit(3);
  kill(id, SIGTERM);
  return mix(got == id, waitpid(id, &status, 0) == id) + WTERMSIG(status);
}
static void *sleep_long(void *id) { for (;;) sleep(1000); }
static u64 cancel(int frame) {
  pthread_t t;
  void *result;
  pthread_create(&t, 0, sleep_long, 0);
  usleep(100);
  pthread_cancel(t);
  pthread_join(t, &result);
  return result == PTHREAD_CANCELED;
}
static u64 sorted_listing(int frame) {
  struct dirent **names;
  u64 h = 0;
  for (int i = 0, n = scandir("levels", &names, 0, alphasort); i < n; i++) h = mix(h, names[i]->d_name[0]);
  return h;
}
static u64 churn(int frame) {
  u64 h = 0;
  for (int i = 0; i < 20000; i++) {
    long *volatile cell = malloc(40);
    *cell = i;
    h = mix(h, *cell);
    free(cell);
  }
  return h;
}
static u64 seeded(int frame) { if (frame == 0) srandom(42); return random() + bits(sqrt(frame)); }
static u64 utc_hour(int frame) { time_t saved = 1700000000; return gmtime(&saved)->tm_hour; }
static u64 input(int frame) { return getchar(); }

// For the benchmarks and single tests.

static u64 compute(int frame) {
  double x = frame;
  for (int i = 0; i < 1500000; i++) x = sin(x) + sqrt(i);
  return x;
}
static u64 allocate(int frame) {
  u64 h = 0;
  for (int i = 0; i < 80; i++) h += churn(frame);
  return h;
}
static u64 read_clock(int frame) {
  for (int i = 0; i < 2000; i++) seconds();
  return 0;
}
// Another thread times its work, as a compiler's does, while the game looks at the clock.
static void *time_work(void *id) { for (int i = 0; i < 1600; i++) seconds(); return 0; }
static u64 beside_timer(int frame) {
  pthread_t other;
  if (frame > 0) return 0;
  pthread_create(&other, 0, time_work, 0);
  u64 h = 0;
  for (int i = 0; i < 1600; i++) h = mix(h, seconds() * 1000);
  pthread_join(other, 0);
  return h;
}
static u64 hang(int frame) { for (;;) {} }

#define PART(name) {#name, name}
static const struct { const char *name; u64 (*value)(int); } parts[] = {
  PART(dice), PART(slow_frame), PART(cpu_time), PART(cycles), PART(urandom), PART(pid), PART(pointer), PART(function_pointer),
  PART(unset), PART(unset_crash), PART(arrival), PART(lost_update), PART(chunks), PART(sines), PART(listing), PART(local_hour),
  PART(parse), PART(pattern), PART(own_slots), PART(pool), PART(spin), PART(paced), PART(timer), PART(child), PART(cancel),
  PART(sorted_listing), PART(churn), PART(seeded), PART(utc_hour), PART(input), PART(hang), PART(compute),
  PART(allocate), PART(read_clock), PART(beside_timer), PART(grown), PART(rare_second),
  PART(grown_in_place), PART(grown_far), PART(zeros), PART(reuse), PART(stack), PART(variables),
  PART(polled_loader), PART(long_loads), PART(joined_loader), PART(naps), PART(catch_up), PART(vsync), PART(slow_load),
};

static int now;
static char **names;
static u64 values[64];
static void *say(void *id) {
  struct timespec t;
  struct tm day;
  char stamp[32];
  clock_gettime(CLOCK_REALTIME, &t);
  strftime(stamp, sizeof stamp, "%Y-%m-%d %H:%M:%S", localtime_r(&t.tv_sec, &day));
  printf("[%s.%03ld] frame=%d object=%s value=%llu at %p\n", stamp, t.tv_nsec / 1000000, now, names[(long)id], (unsigned long long)values[(long)id], (void *)&t);
  return 0;
}

int main(int argc, char **argv) {
  int hashed = !strcmp(argv[1], "hash"), noisy = !strcmp(argv[1], "noisy");
  names = argv + 2;
  for (int frame = 0; frame < FRAMES; frame++) {
    u64 h = 0;
    for (int a = 1 + hashed + noisy; a < argc; a++) {
      size_t p = 0;
      while (strcmp(parts[p].name, argv[a])) if (++p == sizeof parts / sizeof *parts) return 2;
      u64 value = parts[p].value(frame);
      h = mix(h, value);
      if (noisy) values[a - 2] = value;
      else if (!hashed) printf("{\"frame\":%d,\"object\":\"%s\",\"value\":\"v%llu\"}\n", frame, argv[a], (unsigned long long)value);
    }
    now = frame;
    if (noisy) in_threads(argc - 2, say);
    if (hashed) printf("{\"frame\":%d,\"hash\":\"%016llx\"}\n", frame, (unsigned long long)h);
  }
}
