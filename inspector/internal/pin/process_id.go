//go:build !js

package pin

import (
	"encoding/binary"
	"os"
	"strconv"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/tracer"
)

// ProcessID is the ids of processes and threads.
var ProcessID = &Class{
	Name:        "process-id",
	Cure:        "Keep process and thread ids out of seeds, names and sort keys; number your workers yourself.",
	when:        func(Level) string { return "the process has another id" },
	unavailable: tracer.Available,
	apply:       applyIDs,
}

const (
	// firstID is past the largest that Linux gives, so that one which escapes translation names no process at all.
	firstID = 5_000_000
	// idSpacing leaves room for a process's threads, so that its id does not depend on those of others.
	idSpacing = 101
)

// ids translates between the kernel's ids and those that the program is shown.
type ids struct {
	shown, real map[int32]int32
	isProcess   map[int32]bool
}

func applyIDs(w *World, level Level) {
	m := ids{map[int32]int32{}, map[int32]int32{}, map[int32]bool{}}
	next := int32(firstID + int(level%1000)*1237)
	m.add(int32(os.Getpid()), next)
	plan := w.plan()
	plan.Sender = m.show
	plan.OnBirth = append(plan.OnBirth, func(t tracer.Thread) {
		id, from := int32(t.ID()), m.shown[int32(t.Process())]
		if m.isProcess[id] = t.ID() == t.Process(); m.isProcess[id] {
			next += idSpacing
			from = next
		}
		m.add(id, from)
	})

	plan.Handle(func(c tracer.Call) { c.Return(int64(m.show(int32(c.Process())))) }, tracer.Getpid)
	plan.Handle(func(c tracer.Call) { c.Return(int64(m.show(int32(c.ID())))) }, tracer.Gettid)
	plan.Handle(m.argument(0),
		tracer.Kill, tracer.Tkill, tracer.Tgkill, tracer.Wait4, tracer.Setpgid, tracer.Getpgid, tracer.Getsid,
		tracer.RtSigqueueinfo, tracer.RtTgsigqueueinfo, tracer.PidfdOpen, tracer.Prlimit64, tracer.ProcessVMReadv,
		tracer.SchedGetaffinity, tracer.SchedSetaffinity, tracer.SchedGetparam, tracer.SchedSetparam,
		tracer.SchedGetscheduler, tracer.SchedSetscheduler)
	plan.Handle(m.argument(1), tracer.Tgkill, tracer.RtTgsigqueueinfo, tracer.Setpgid, tracer.Waitid, tracer.Getpriority, tracer.Setpriority)
	plan.Handle(func(c tracer.Call) {
		c.After(func(result int64) int64 {
			// A new thread's id stays the kernel's, as the C library keeps that one.
			if result > 0 && (m.isProcess[int32(result)] || c.Number() == tracer.Getppid) {
				return int64(m.show(int32(result)))
			}
			return result
		})
	}, tracer.Clone, tracer.Clone3, tracer.Fork, tracer.Vfork, tracer.Wait4, tracer.Getppid, tracer.Getpgid, tracer.Getpgrp, tracer.Getsid, tracer.Setsid)
	plan.Handle(func(c tracer.Call) {
		const senderAt = 16 // in a siginfo
		c.After(func(result int64) int64 {
			translateField(c, c.Arg(2)+senderAt, m.show)
			return result
		})
	}, tracer.Waitid)
	plan.Handle(func(c tracer.Call) {
		const threadAt = 16 // in a sigevent
		translateField(c, c.Arg(1)+threadAt, m.restore)
	}, tracer.TimerCreate)
	w.onOpen(m.path)
	plan.Handle(func(c tracer.Call) { m.path(c, 0) }, tracer.Readlink)
	plan.Handle(func(c tracer.Call) { m.path(c, 1) }, tracer.Readlinkat)
}

// add shows a real id as the first that is free.
func (m ids) add(real, from int32) {
	for m.real[from] != 0 {
		from++
	}
	m.shown[real], m.real[from] = from, real
}

func (m ids) show(id int32) int32    { return translate(m.shown, id) }
func (m ids) restore(id int32) int32 { return translate(m.real, id) }

// translate takes an id below -1 for a group, as calls do.
func translate(table map[int32]int32, id int32) int32 {
	switch {
	case table[id] != 0:
		return table[id]
	case id < -1 && table[-id] != 0:
		return -table[-id]
	}
	return id
}

func translateField(t tracer.Thread, address uint64, f func(int32) int32) {
	var raw [4]byte
	if t.Read(address, raw[:]) {
		t.Write(address, binary.LittleEndian.AppendUint32(nil, uint32(f(int32(binary.LittleEndian.Uint32(raw[:]))))))
	}
}

func (m ids) argument(i int) func(tracer.Call) {
	return func(c tracer.Call) {
		if id := int32(c.Arg(i)); m.restore(id) != id {
			c.SetArg(i, uint64(m.restore(id)))
		}
	}
}

// path translates the ids in a path such as /proc/5000101/task/5000102/comm.
func (m ids) path(c tracer.Call, i int) {
	path := c.Path(i)
	if !strings.HasPrefix(path, "/proc/") {
		return
	}
	parts := strings.Split(path, "/")
	for i, part := range parts {
		if id, err := strconv.ParseInt(part, 10, 32); err == nil {
			parts[i] = strconv.Itoa(int(m.restore(int32(id))))
		}
	}
	if real := strings.Join(parts, "/"); real != path {
		c.SetPath(i, real)
	}
}
