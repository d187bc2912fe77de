//go:build unix

package repeat

import (
	"os/exec"
	"syscall"
)

// isolate gives the command a process group, so that stopping it also stops what it started.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
