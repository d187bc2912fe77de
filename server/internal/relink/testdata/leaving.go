// This program leaves functions and comes back to them in every way that Go has.
package main

import (
	"iter"
	"runtime"
)

func main() {
	go func() {
		for {
			runtime.Gosched()
		}
	}()
	for _, maze := range mazes {
		println("maze", maze(1), maze(77))
	}
	println("deep", deep(20_000))
	for _, fail := range []func(){divide, follow, index, func() { panic("plain") }} {
		println("recovered", recovered(fail), recoveredInLoop(fail))
	}
	neverReturns()
	println("called by", caller())
	next, stop := iter.Pull(squares)
	for n, ok := next(); ok && n < 50; n, ok = next() {
		println("square", n)
	}
	stop()
	done := make(chan string)
	go func() {
		defer func() { done <- "exited" }()
		runtime.Goexit()
	}()
	println(<-done)
}

// pause lets another goroutine run, and now and then the collector, which may move this one's stack.
//
//go:noinline
func pause(n uint32) uint32 {
	if runtime.Gosched(); n%512 == 0 {
		runtime.GC()
	}
	return n*31 + 7
}

func deep(n int) int {
	if n == 0 {
		return int(pause(512))
	}
	return deep(n-1) + n%3
}

var (
	zero    int
	nothing *int
)

func divide() { println(1 / zero) }
func follow() { println(*nothing) }
func index()  { println([]int{}[zero]) }

func recovered(fail func()) (caught bool) {
	defer func() { caught = recover() != nil }()
	fail()
	return false
}

func recoveredInLoop(fail func()) (deferred int) {
	for range 3 {
		defer func() {
			recover()
			deferred += int(pause(1))
		}()
	}
	fail()
	return -1
}

func neverReturns() {
	defer func() { println("only by recovering", recover() != nil) }()
	panic("always")
}

//go:noinline
func caller() string {
	callers := make([]uintptr, 1)
	runtime.Callers(2, callers)
	frame, _ := runtime.CallersFrames(callers).Next()
	return frame.Function
}

func squares(yield func(int) bool) {
	for n := 0; yield(n * n); n++ {
	}
}
