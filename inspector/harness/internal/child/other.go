//go:build !unix && !js

package child

import (
	"os"
	"os/exec"
)

// Without process groups only the command itself is stopped, and it may be gone already.

func start(cmd *exec.Cmd) error { return cmd.Start() }
func kill(p *os.Process)        { _ = p.Kill() }
func quit(p *os.Process)        { kill(p) }
