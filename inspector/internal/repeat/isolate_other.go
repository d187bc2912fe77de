//go:build !unix && !js

package repeat

import "os/exec"

// isolate does nothing here: only the command itself is stopped.
func isolate(*exec.Cmd) {}
