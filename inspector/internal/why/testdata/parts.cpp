// Each argument names a part, which gives one object its value in each frame.
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <random>
#include <set>
#include <string>
#include <thread>
#include <unordered_map>
#include <unordered_set>
#include <vector>

using namespace std::chrono;
using u64 = unsigned long long;

static u64 mix(u64 h, u64 v) { return (h ^ v) * 1099511628211u + 1; }

struct Unit {
  explicit Unit(int id) : id(id) {}
  int id;
  long padding[3];
  volatile int armour;
};

template <class Set> static u64 walk() {
  Set units;
  for (int i = 0; i < 20; i++) units.insert(new Unit(i));
  u64 h = 0;
  for (Unit *u : units) h = mix(h, u->id);
  return h;
}

static void inThreads(unsigned n, std::function<void(unsigned)> work) {
  std::vector<std::thread> threads;
  for (unsigned i = 0; i < n; i++) threads.emplace_back(work, i);
  for (auto &t : threads) t.join();
}

static u64 rollDevice(int) {
  static std::mt19937 dice{std::random_device{}()}; // the entropy that matters
  return dice();
}

static u64 deltaTime(int) {
  static auto last = steady_clock::now();
  std::this_thread::sleep_for(1ms);
  auto now = steady_clock::now();
  auto dt = now - last;
  last = now;
  return dt.count();
}

static const std::map<std::string, u64 (*)(int)> parts = {
    // With a cause.
    {"device", rollDevice},
    {"delta_time", deltaTime},
    {"pointer_set", [](int) { return walk<std::set<Unit *>>(); }},
    {"pointer_hash", [](int) { return walk<std::unordered_set<Unit *>>(); }},
    {"unset", [](int) -> u64 { return (new Unit(1))->armour; }},
    {"thread_id", [](int) -> u64 { return std::async(std::launch::async, gettid).get() % 13; }},
    {"float_sum", [](int frame) -> u64 {
       std::mutex lock;
       float sum = 0;
       inThreads(4, [&](unsigned i) { std::lock_guard held(lock); sum += i % 2 ? 1e7f / (i + frame + 2) : 0.3f * (i + frame); });
       return sum * 64;
     }},
    {"streams", [](int frame) {
       std::vector<u64> drawn(std::thread::hardware_concurrency());
       inThreads(drawn.size(), [&](unsigned i) { drawn[i] = std::mt19937(i + frame)(); });
       return std::accumulate(drawn.begin(), drawn.end(), 0ull);
     }},
    {"listing", [](int) {
       u64 h = 0;
       for (auto &entry : std::filesystem::directory_iterator("levels")) h = mix(h, entry.path().filename().string()[0]);
       return h;
     }},

    // Correct.
    {"int_map", [](int frame) {
       std::unordered_map<int, int> cells;
       for (int i = 0; i < 50; i++) cells[i * 31 + frame] = i;
       u64 h = 0;
       for (auto [key, value] : cells) h = mix(h, value);
       return h;
     }},
    {"pointer_lookup", [](int) {
       std::unordered_set<Unit *> units;
       for (int i = 0; i < 20; i++) units.insert(new Unit(i));
       u64 sum = 0;
       for (Unit *u : units) sum += u->id;
       return sum;
     }},
    {"futures", [](int frame) {
       std::vector<std::future<u64>> results;
       for (int i = 0; i < 4; i++) results.push_back(std::async(std::launch::async, [=] { return mix(i, frame); }));
       u64 h = 0;
       for (auto &r : results) h = mix(h, r.wait_for(60s) == std::future_status::ready ? r.get() : 0);
       return h;
     }},
    {"queue", [](int frame) {
       std::mutex lock;
       std::condition_variable changed;
       std::vector<u64> done;
       inThreads(3, [&](unsigned i) {
         std::unique_lock held(lock);
         while (done.size() != 2 - i) changed.wait_for(held, 1ms);
         done.push_back(i + frame);
         changed.notify_all();
       });
       return std::accumulate(done.begin(), done.end(), 0ull, mix);
     }},
    {"sleep_until", [](int frame) -> u64 {
       static auto due = system_clock::now();
       std::this_thread::sleep_until(due += 2ms);
       return frame;
     }},
    {"unused_device", [](int frame) -> u64 {
       fprintf(stderr, "session %u\n", std::random_device{}());
       return std::mt19937(frame)();
     }},
};

int main(int argc, char **argv) {
  for (int frame = 0; frame < 12; frame++)
    for (int a = 1; a < argc; a++) printf("{\"frame\":%d,\"object\":\"%s\",\"value\":\"v%llu\"}\n", frame, argv[a], parts.at(argv[a])(frame));
}
