//go:build unix

package child

import (
	"os"
	"syscall"
)

// Each process leads a group, which may be gone already.

func kill(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
func quit(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGQUIT) }
