// Each argument names a part, which gives one object its value in each frame.
package main

import (
	crand "crypto/rand"
	"fmt"
	"maps"
	"math"
	"math/rand"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

func inGoroutines(n int, work func(int)) {
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { work(i) })
	}
	group.Wait()
}

func army() map[int]int {
	units := map[int]int{}
	for i := range 20 {
		units[i] = i * i
	}
	return units
}

var (
	dice *rand.Rand
	last = time.Now()
	kept []*int

	loaded atomic.Int32
)

func rollDice(frame int) any {
	if frame == 0 {
		dice = rand.New(rand.NewSource(time.Now().UnixNano())) // the clock that matters
	}
	return dice.Intn(1000)
}

// loadBeside takes a frame's time, and returns how far a loader has got meanwhile.
func loadBeside(frame int) int32 {
	if frame == 0 {
		go func() {
			for range 5 {
				time.Sleep(25 * time.Millisecond)
				loaded.Add(1)
			}
		}()
	}
	time.Sleep(16 * time.Millisecond)
	return loaded.Load()
}

var parts = map[string]func(frame int) any{
	// With a cause.
	"dice": rollDice,
	"delta_time": func(int) any {
		time.Sleep(time.Millisecond)
		dt := time.Since(last)
		last = time.Now()
		return int64(dt)
	},
	"timed_work": func(int) any {
		began := time.Now()
		inGoroutines(4, func(int) { time.Sleep(3 * time.Millisecond) })
		return time.Since(began).Microseconds()
	},
	"time_budget": func(int) any {
		steps := 0
		for began := time.Now(); time.Since(began) < 500*time.Microsecond; {
			steps++
		}
		return steps
	},
	"late_arrival": func(int) any {
		arrived := make(chan int, 3)
		inGoroutines(3, func(i int) {
			time.Sleep(time.Millisecond)
			arrived <- i
		})
		return []int{<-arrived, <-arrived, <-arrived}
	},
	// Whole milliseconds, which a slightly slower clock leaves alone, and another order does not.
	"coarse_delta": func(int) any {
		inGoroutines(3, func(int) { time.Sleep(2 * time.Millisecond) })
		dt := time.Since(last)
		last = time.Now()
		return dt.Milliseconds()
	},
	"polled_loader": func(frame int) any { return loadBeside(frame) },
	"map_order":     func(int) any { return slices.Collect(maps.Keys(army())) },
	// One choice between two outcomes, which SALT changes.
	"coin": func(frame int) any {
		salt, _ := strconv.Atoi(os.Getenv("SALT"))
		return frame == 3 && rand.Int()>>salt&1 == 0
	},
	"token": func(int) any { return crand.Text() },
	"pid":   func(int) any { return os.Getpid() % 97 },
	"arrival": func(int) any {
		arrived := make(chan int, 4)
		inGoroutines(4, func(i int) { arrived <- i })
		return []int{<-arrived, <-arrived, <-arrived, <-arrived}
	},
	"chunks": func(frame int) any {
		sums := make([]float32, runtime.NumCPU())
		inGoroutines(len(sums), func(c int) {
			for i := c; i < 1000; i += len(sums) {
				sums[c] += 1 / float32(i+frame+1)
			}
		})
		var total float32
		for _, sum := range sums {
			total += sum
		}
		return total
	},
	"exp": func(frame int) any {
		var h uint64
		for i := range 3000 {
			h = h*31 + math.Float64bits(math.Exp(float64(i+frame)/997))
		}
		return h
	},
	"listing": func(int) any {
		folder, _ := os.Open("levels")
		defer folder.Close()
		names, _ := folder.Readdirnames(0)
		return names
	},
	"local_hour": func(int) any { return time.Unix(1700000000, 0).Hour() },

	// Correct.
	"sorted_map": func(int) any { return slices.Sorted(maps.Keys(army())) },
	"own_slots": func(frame int) any {
		slots := make([]int, 8)
		inGoroutines(len(slots), func(i int) { slots[i] = i * frame })
		return slots
	},
	"unread_loader": func(frame int) any { return min(loadBeside(frame), 0) },
	"pool": func(frame int) any {
		jobs, total := make(chan int, 100), 0
		for i := range cap(jobs) {
			jobs <- i + frame
		}
		close(jobs)
		var lock sync.Mutex
		inGoroutines(runtime.NumCPU(), func(int) {
			for job := range jobs {
				lock.Lock()
				total += job
				lock.Unlock()
			}
		})
		return total
	},
	"ticker": func(frame int) any {
		select {
		case <-time.After(2 * time.Millisecond):
			fmt.Fprintln(os.Stderr, time.Since(last))
			return frame
		case <-make(chan int):
			return -1
		}
	},
	"garbage": func(int) any {
		for i := range 20000 {
			kept = append(kept[max(0, len(kept)-100):], &make([]int, 20)[i%20])
		}
		return len(kept)
	},
	"sorted_listing": func(int) any {
		entries, _ := os.ReadDir("levels")
		return entries[0].Name()
	},
	"child": func(frame int) any {
		out, err := exec.Command("expr", fmt.Sprint(frame), "+", "1").Output()
		return fmt.Sprint(out, err)
	},
	"compute": func(frame int) any {
		x := float64(frame)
		for i := range 1_500_000 {
			x = math.Sin(x) + math.Sqrt(float64(i))
		}
		return int(x)
	},
	"seeded": func(frame int) any { return rand.New(rand.NewSource(int64(frame))).Int() },
}

func main() {
	for frame := range 12 {
		for _, name := range os.Args[1:] {
			fmt.Printf("{\"frame\":%d,\"object\":%q,\"value\":\"v%v\"}\n", frame, name, parts[name](frame))
		}
	}
}
