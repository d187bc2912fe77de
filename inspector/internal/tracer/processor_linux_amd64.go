package tracer

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Under an order, the tracer and the command never run at once. Waking each other
// takes less than half as long if they share a processor, which is then never idle.

// taken holds the processors that runs of this process are bound to.
var taken sync.Map

// shareProcessor binds the calling thread, and so the command that it starts, to one processor. It takes
// the one that the kernel has put it on, or the next that no other run has. If there is none, it binds nothing.
func shareProcessor() (restore func()) {
	var allowed unix.CPUSet
	var current uint32
	if _, _, errno := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&current)), 0, 0); errno != 0 || unix.SchedGetaffinity(0, &allowed) != nil {
		return func() {}
	}
	const most = 8 * int(unsafe.Sizeof(allowed))
	for i := range most {
		processor := (int(current) + i) % most
		if !allowed.IsSet(processor) {
			continue
		}
		if _, busy := taken.LoadOrStore(processor, true); !busy {
			var one unix.CPUSet
			one.Set(processor)
			_ = unix.SchedSetaffinity(0, &one)
			return func() {
				_ = unix.SchedSetaffinity(0, &allowed)
				taken.Delete(processor)
			}
		}
	}
	return func() {}
}
