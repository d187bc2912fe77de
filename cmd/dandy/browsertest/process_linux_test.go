package browsertest

import "syscall"

func init() { endsWithTests = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
