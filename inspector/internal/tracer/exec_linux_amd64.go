package tracer

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// The entries of the auxiliary vector that matter here.
const (
	auxEnd    = 0
	auxIgnore = 1
	auxRandom = 25
	auxVDSO   = 33
)

// codeSegment64 is the selector under which 64-bit code runs.
const codeSegment64 = 0x33

// A newImage is a thread at the first instruction of a program.
type newImage struct {
	*thread
	s *session
}

// begin prepares a program before its first instruction. What the first sets up, the others inherit.
func (s *session) begin(t *thread, first bool) {
	t.state = ready
	if !t.load() {
		return
	}
	if t.regs.Cs != codeSegment64 {
		program, _ := os.Readlink(t.Executable())
		s.fail(fmt.Errorf("%s is a 32-bit program, which %w", filepath.Base(program), ErrUnsupported))
		return
	}
	img := newImage{t, s}
	scratch := img.Inject(Mmap, 0, slots*slotSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS, noCall, 0)
	t.process.image = image{scratch: uint64(scratch)}
	if first {
		if err := img.confine(); err != nil {
			s.fail(fmt.Errorf("the command %w: %w", ErrUnsupported, err))
			return
		}
	}
	t.editAuxiliaryVector()
	s.patchProgram(t)
	for _, f := range s.plan.OnExec {
		f(img)
	}
}

// editAuxiliaryVector hides the vDSO, in which clocks and entropy are read without a system call.
func (t *thread) editAuxiliaryVector() {
	at := t.regs.Rsp + 8 // past argc
	next := func() uint64 {
		word := ReadWords(t, at, 1)
		if at += 8; word == nil {
			return 0
		}
		return word[0]
	}
	for ends := 0; ends < 2; { // of the arguments, and of the environment
		if next() == 0 {
			ends++
		}
	}
	for kind := next(); kind != auxEnd; kind = next() {
		switch value := next(); kind {
		case auxVDSO:
			WriteWords(t, at-16, auxIgnore, 0)
		case auxRandom:
			t.random = value
		}
	}
}

// passes says that a call does not stop the thread that makes it.
func (s *session) passes(n Number) bool {
	return isQuiet[n] && s.plan.handlers[n] == nil && (n != Mmap || s.plan.RandomInstruction == nil)
}

// confine has every call but the quiet ones stop the thread that makes it.
func (img newImage) confine() error {
	const (
		load, jumpIfEqual, give = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, unix.BPF_RET | unix.BPF_K
		numberAt, machineAt     = 0, 4
	)
	plan := img.s.plan
	allow := unix.SockFilter{Code: give, K: unix.SECCOMP_RET_ALLOW}
	filter := []unix.SockFilter{
		{Code: load, K: machineAt}, {Code: jumpIfEqual, K: unix.AUDIT_ARCH_X86_64, Jt: 1}, allow, {Code: load, K: numberAt},
	}
	for _, n := range quiet {
		if img.s.passes(n) {
			filter = append(filter, unix.SockFilter{Code: jumpIfEqual, K: uint32(n), Jf: 1}, allow)
		}
	}
	filter = append(filter, unix.SockFilter{Code: give, K: unix.SECCOMP_RET_TRACE})
	code, _ := binary.Append(nil, binary.LittleEndian, filter)
	program := img.process.scratch
	if WriteWords(img, program, uint64(len(filter)), program+16) != 0 || !img.Write(program+16, code) {
		return fmt.Errorf("its memory cannot be written")
	}
	img.Inject(unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1)
	// Without SPEC_ALLOW, some kernels slow a filtered program with defences against speculation.
	if result := img.Inject(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, program); result != 0 {
		return fmt.Errorf("seccomp: %w", unix.Errno(-result))
	}
	if plan.Clock != nil {
		img.Inject(unix.SYS_PRCTL, unix.PR_SET_TSC, unix.PR_TSC_SIGSEGV)
	}
	return nil
}

func (img newImage) Inject(n Number, args ...uint64) int64 {
	t, saved := img.thread, img.regs
	var code [syscallSize]byte
	if _, err := unix.PtracePeekData(t.id, uintptr(saved.Rip), code[:]); err != nil || t.state == gone {
		return -int64(unix.ESRCH)
	}
	_, _ = unix.PtracePokeData(t.id, uintptr(saved.Rip), syscallCode)
	t.regs.Rax, t.regs.Orig_rax = uint64(n), noCall
	for i := range 6 {
		if *argument(&t.regs, i) = 0; i < len(args) {
			*argument(&t.regs, i) = args[i]
		}
	}
	t.store()
	var held []unix.Signal
	for stops := 0; stops < 2; { // its entry and its exit
		_ = unix.PtraceSyscall(t.id, 0)
		switch id, status := wait(t.id, 0); {
		case id < 0 || !status.Stopped():
			img.s.remove(t, status)
			return -int64(unix.ESRCH)
		case status.StopSignal() == exitStop:
			stops++
		case status>>16 == 0:
			held = append(held, status.StopSignal())
		}
	}
	t.load()
	result := int64(t.regs.Rax)
	t.regs = saved
	t.store()
	_, _ = unix.PtracePokeData(t.id, uintptr(saved.Rip), code[:])
	for _, signal := range held {
		_ = unix.Tgkill(t.process.id, t.id, signal)
	}
	return result
}
