//go:build !js

// Package tracer runs a command under ptrace, and lets a [Plan] answer its
// system calls, keep its time and choose which of its threads runs.
//
// It follows the threads and processes that the command starts, and no others.
// The kernel kills them all if the tracer dies. It works on Linux on amd64;
// elsewhere [Available] says why not, and plans still compile.
package tracer

import (
	"encoding/binary"
	"errors"
	"os"
	"time"

	"github.com/dandyscope/dandyscope/inspector/internal/symbols"
)

// ErrUnsupported is wrapped by the error for a program or a machine that cannot be traced.
var ErrUnsupported = errors.New("cannot be traced")

// A Command is a program to start, with all that it inherits.
type Command struct {
	Path  string
	Args  []string
	Env   []string
	Files [3]*os.File // standard input, output and error
	// Grace is how long its other processes may go on after it has ended.
	Grace time.Duration
}

// A Plan says how the command's world differs from the real one. Its functions
// are called from one goroutine, with the thread concerned stopped.
type Plan struct {
	FixedAddresses bool // no address randomisation
	// HidesProcessors says that the plan answers when the command asks which it may use, so that it can be bound to one.
	HidesProcessors bool

	// Clock keeps the time by which waits end. Without one they end by the real clock.
	Clock Clock
	// Order lets one thread run at a time. Without one they run as the kernel pleases.
	Order Order
	// Patience is the processor time for which a thread may keep the others waiting
	// without a system call. It is then stopped at a point that no other run repeats.
	Patience time.Duration

	// RandomInstruction gives the result of RDRAND and RDSEED.
	RandomInstruction func(Thread) uint64

	// Sender gives the process id that a signal seems to come from.
	Sender func(id int32) int32

	OnBirth []func(Thread)
	OnExec  []func(Image)
	// OnEvery sees each call that stops a thread, before its handlers do.
	OnEvery  func(Call)
	handlers map[Number][]func(Call)
}

// Handle has f called when a thread enters one of those calls, unless an earlier handler has answered it.
func (p *Plan) Handle(f func(Call), numbers ...Number) {
	if p.handlers == nil {
		p.handlers = map[Number][]func(Call){}
	}
	for _, n := range numbers {
		p.handlers[n] = append(p.handlers[n], f)
	}
}

// A Clock is time as the command sees it, counted from its start.
type Clock interface {
	Now() time.Duration
	// AdvanceTo is for the end of a wait. It never turns the clock back.
	AdvanceTo(time.Duration)
	// Pass is for time that goes by while threads run, so that the sleepers get their turn.
	Pass(time.Duration)
	// Deadline returns when a wait ends that was asked to end at that time.
	Deadline(time.Duration) time.Duration
	// Shows returns what a thread takes the clock with that POSIX id to read now.
	Shows(t Thread, id int32) time.Duration
	// Look is a reading that the named call makes in passing. It returns the time since the start.
	Look(t Thread, call string) time.Duration
	// Cycles gives the result of RDTSC.
	Cycles(Thread) uint64
}

// An Order chooses among threads. It must depend on nothing but its arguments and its own past.
type Order interface {
	// Next returns an index into ready, which is in order of birth and never empty.
	// Last ran before, and may be among them unless it has to give way.
	Next(ready []Thread, last Thread) int
	// Steps returns after how many instructions to choose again, or 0 for at the next system call.
	Steps(Thread) int
	// Stall says whether the ready threads are held up for that long, so that a sleeper overtakes them.
	Stall(time.Duration) bool
	// Slack returns how late a wait of that length may end. The sleepers that are due by then wake with it.
	Slack(time.Duration) time.Duration
}

// A Thread is one of the command's threads, in any of its processes.
type Thread interface {
	ID() int      // as the kernel knows it
	Process() int // likewise
	// Birth counts the threads that began before this one.
	Birth() int
	// Lineage names it by descent, whatever order threads ran in: "1.2" is the second that the first started.
	Lineage() string
	Read(address uint64, p []byte) bool
	Write(address uint64, p []byte) bool
	// Stack returns the functions that it is in, the innermost first.
	Stack() []symbols.Frame
	// Returns gives its innermost return addresses, if it keeps frame pointers as Go does. It is far quicker than Stack.
	Returns() [3]uint64
	// Signal sends it the signal with that number.
	Signal(int)
	// Yield has it give way to the others, since it seems to be waiting for them.
	Yield()
}

// An Image is a process that has loaded a program and not yet begun it.
type Image interface {
	Thread
	// Random returns the address of the 16 random bytes that the kernel gives a new program.
	Random() uint64
	// Inject makes a system call in it.
	Inject(n Number, args ...uint64) int64
	// Executable returns a path by which its program can be opened.
	Executable() string
}

// A Call is a system call that a thread is about to make.
type Call interface {
	Thread
	Number() Number
	Arg(i int) uint64
	// SetArg changes an argument for the kernel; the program does not see the change.
	SetArg(i int, value uint64)
	// Path returns the text that an argument points to.
	Path(i int) string
	SetPath(i int, path string)
	// Descriptor returns a path by which the file that an argument names can be opened.
	Descriptor(i int) string
	// Device returns the number of the character device that an argument names, or 0.
	Device(i int) uint64
	// Entries returns the records of getdents64 for the folder that an argument names, or nil.
	Entries(i int) [][]byte
	// Caller returns the word on top of the stack, which is where a plain wrapper returns to.
	Caller() uint64
	// Return answers the call in the kernel's place. An error is its negative number.
	Return(result int64)
	// After has f see the kernel's result, and give the program's.
	After(f func(result int64) int64)
}

// A Result is how a traced command ended.
type Result struct {
	Failure string // such as "exit status 3"; empty if it succeeded
	// Schedule is a digest of which thread ran after which, and whose wait ran out between them.
	Schedule uint64
	// Forced says that a thread was stopped for want of patience.
	Forced bool
	// Timers says that it set a timer of the kernel's, which rings by the real clock.
	Timers bool
}

// ReadWords reads n words of 64 bits, or returns nil.
func ReadWords(t Thread, address uint64, n int) []uint64 {
	raw := make([]byte, 8*n)
	if !t.Read(address, raw) {
		return nil
	}
	words := make([]uint64, n)
	for i := range words {
		words[i] = binary.LittleEndian.Uint64(raw[8*i:])
	}
	return words
}

// WriteWords writes words of 64 bits, and returns what a system call would: 0 or [BadAddress].
func WriteWords(t Thread, address uint64, words ...uint64) int64 {
	var raw []byte
	for _, w := range words {
		raw = binary.LittleEndian.AppendUint64(raw, w)
	}
	if !t.Write(address, raw) {
		return BadAddress
	}
	return 0
}

// WriteTime writes a timespec if the unit is a nanosecond, and a timeval if it is a microsecond.
func WriteTime(t Thread, address uint64, d, unit time.Duration) int64 {
	return WriteWords(t, address, uint64(d/time.Second), uint64(d%time.Second/unit))
}

// Mix adds a value to a digest.
func Mix(digest, value uint64) uint64 {
	digest = (digest ^ value ^ 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
	return digest ^ digest>>31
}
