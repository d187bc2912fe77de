// Cost per task in oneTBB, for the graphs that Cerium's benchmark mirrors.
// Each graph is built and run anew every frame, as a game's is. A task adds one to its own cache line,
// after STEPS dependent multiplications.
//
//   apt-get install libtbb-dev && g++ -O2 -std=c++17 tbb_tasks.cpp -ltbb && ./a.out GRAPH THREADS FRAMES STEPS
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <string>

#include <tbb/flow_graph.h>
#include <tbb/global_control.h>
#include <tbb/task_group.h>

namespace flow = tbb::flow;
using Node = flow::continue_node<flow::continue_msg>;

constexpr int kTasks = 256;
struct alignas(64) Cell { long count; unsigned long state; };
static Cell cells[kTasks];
static int steps;

// The same work as line.churn in graphs.go.
static void churn(Cell& cell) {
  unsigned long x = cell.state;
  for (int i = 0; i < steps; i++) x = x * x + 1;
  cell.state = x;
  cell.count++;
}

static Node& add(std::deque<Node>& nodes, flow::graph& g) {
  Cell* cell = &cells[nodes.size()];
  return nodes.emplace_back(g, [cell](const flow::continue_msg&) { cell->count++; });
}

// No task waits for another.
static void independent() {
  tbb::task_group group;
  for (Cell& cell : cells) group.run([&cell] { cell.count++; });
  group.wait();
}

// Eight tasks do the work of 32 each, as Cerium's task arrays do.
static void batched() {
  constexpr int length = kTasks / 8;
  tbb::task_group group;
  for (int first = 0; first < kTasks; first += length)
    group.run([first] { for (int i = first; i < first + length; i++) cells[i].count++; });
  group.wait();
}

// No task waits for another, and each has real work.
static void busy() {
  tbb::task_group group;
  for (Cell& cell : cells) group.run([&cell] { churn(cell); });
  group.wait();
}

// Each task waits for the one before it.
static void chain() {
  flow::graph g;
  std::deque<Node> nodes;
  for (int i = 0; i < kTasks; i++) {
    Node& node = add(nodes, g);
    if (i > 0) flow::make_edge(nodes[i - 1], node);
  }
  nodes[0].try_put({});
  g.wait_for_all();
}

// Half are independent moves; each collision waits for its move and for the collision before it.
static void frame() {
  constexpr int half = kTasks / 2;
  flow::graph g;
  std::deque<Node> nodes;
  for (int i = 0; i < half; i++) add(nodes, g);
  for (int i = 0; i < half; i++) {
    Node& node = add(nodes, g);
    flow::make_edge(nodes[i], node);
    if (i > 0) flow::make_edge(nodes[half + i - 1], node);
  }
  for (int i = 0; i < half; i++) nodes[i].try_put({});
  g.wait_for_all();
}

// Prints nanoseconds per task, after a warm-up of a quarter as many frames.
int main(int argc, char** argv) {
  if (argc != 5) return 2;
  const std::string name = argv[1];
  void (*graph)() = name == "independent" ? independent : name == "batched" ? batched : name == "busy" ? busy : name == "chain" ? chain : frame;
  tbb::global_control threads(tbb::global_control::max_allowed_parallelism, std::atoi(argv[2]));
  const int frames = std::atoi(argv[3]), warmUp = frames / 4;
  steps = std::atoi(argv[4]);

  for (int f = 0; f < warmUp; f++) graph();
  auto start = std::chrono::steady_clock::now();
  for (int f = 0; f < frames; f++) graph();
  std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;

  for (Cell& cell : cells)
    if (cell.count != warmUp + frames) std::abort();
  std::printf("%f\n", took.count() / frames / kTasks);
}
